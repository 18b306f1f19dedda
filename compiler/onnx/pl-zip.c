#include "compiler/onnx/pl-zip.h"

#include "core/pl-error.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

/* Signatures, and the sizes of the records' fixed parts. */
enum
{
  LOCAL = 0x04034b50,
  LOCAL_SIZE = 30,
  ENTRY = 0x02014b50,
  ENTRY_SIZE = 46,
  END = 0x06054b50,
  END_SIZE = 22,
  END64 = 0x06064b50,
  LOCATOR = 0x07064b50,
  LOCATOR_SIZE = 20,
};

enum
{
  STORED = 0,
  DEFLATED = 8
};

#define MAX_DEFLATE_RATIO 1032
#define INFLATE_STEP ((gsize) 1 << 30)

typedef struct
{
  GBytes *bytes;
  const guint8 *data;
  gsize size;
  gsize unclaimed; /* members that overlap would let a small file ask for any amount of memory */
  const char *path;
} Archive;

typedef struct
{
  gboolean encrypted;
  guint64 method;
  guint64 checksum;
  guint64 size;
  guint64 packed_size;
  guint64 offset;
} Entry;

static gboolean
holds (const Archive *self, guint64 offset, guint64 length)
{
  return offset <= self->size && length <= self->size - offset;
}

/* A little-endian number; 0 beyond the end. */
static guint64
number_at (const Archive *self, guint64 offset, guint width)
{
  guint64 number = 0;

  for (guint i = holds (self, offset, width) ? width : 0; i-- > 0;)
    number = number << 8 | self->data[offset + i];
  return number;
}

static gpointer
fail_damaged (const Archive *self, GError **error)
{
  g_set_error (error, PL_ERROR, PL_ERROR_INPUT,
               _ ("%s: the archive is damaged or cut short. Save or copy it again."), self->path);
  return NULL;
}

static guint32
compute_crc32 (GBytes *bytes)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  guint32 table[256], crc = G_MAXUINT32;

  for (guint32 i = 0; i < G_N_ELEMENTS (table); i++)
    {
      table[i] = i;
      for (int bit = 0; bit < 8; bit++)
        table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
    }
  for (gsize i = 0; i < size; i++)
    crc = table[(crc ^ data[i]) & 0xff] ^ crc >> 8;
  return ~crc;
}

static gboolean
find_directory (const Archive *self, guint64 *offset, guint64 *n_entries)
{
  gsize end = self->size - MIN (self->size, END_SIZE);

  /* A comment may follow the last record. */
  while (end > 0 && self->size - end < END_SIZE + G_MAXUINT16 && number_at (self, end, 4) != END)
    end--;
  if (number_at (self, end, 4) != END || !holds (self, end, END_SIZE))
    return FALSE;
  if (end >= LOCATOR_SIZE && number_at (self, end - LOCATOR_SIZE, 4) == LOCATOR)
    {
      end = number_at (self, end - LOCATOR_SIZE + 8, 8);
      *n_entries = number_at (self, end + 32, 8);
      *offset = number_at (self, end + 48, 8);
      return number_at (self, end, 4) == END64;
    }
  *n_entries = number_at (self, end + 10, 2);
  *offset = number_at (self, end + 16, 4);
  return TRUE;
}

/* Numbers too large for their fields are in the extra field whose tag is 1. */
static void
read_large_numbers (const Archive *self, guint64 at, guint64 end, Entry *entry)
{
  guint64 *numbers[] = { &entry->size, &entry->packed_size, &entry->offset };

  while (at < end && number_at (self, at, 2) != 1)
    at += 4 + number_at (self, at + 2, 2);
  at += 4;
  for (guint i = 0; i < G_N_ELEMENTS (numbers) && at + 8 <= end; i++)
    if (*numbers[i] == G_MAXUINT32)
      {
        *numbers[i] = number_at (self, at, 8);
        at += 8;
      }
}

/* Gives the name, or NULL, and moves @at to the next entry. */
static char *
read_entry (const Archive *self, guint64 *at, Entry *entry)
{
  guint64 start = *at, name_length = number_at (self, start + 28, 2);
  guint64 extra = start + ENTRY_SIZE + name_length, extra_end = extra + number_at (self, start + 30, 2);

  if (number_at (self, start, 4) != ENTRY || !holds (self, start, extra_end - start))
    return NULL;
  *entry = (Entry) {
    .encrypted = (number_at (self, start + 8, 2) & 1) != 0,
    .method = number_at (self, start + 10, 2),
    .checksum = number_at (self, start + 16, 4),
    .packed_size = number_at (self, start + 20, 4),
    .size = number_at (self, start + 24, 4),
    .offset = number_at (self, start + 42, 4),
  };
  read_large_numbers (self, extra, extra_end, entry);
  *at = extra_end + number_at (self, start + 32, 2);
  return g_utf8_make_valid ((const char *) self->data + start + ENTRY_SIZE, (gssize) name_length);
}

/* @out has a byte to spare, which shows a stream that is longer than it should be. */
static gboolean
inflate_exactly (const guint8 *in, gsize in_size, guint8 *out, gsize size)
{
  g_autoptr (GZlibDecompressor) zlib = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_RAW);
  GConverterResult result = G_CONVERTER_CONVERTED;
  gsize consumed = 0, produced = 0;

  while (result == G_CONVERTER_CONVERTED && produced <= size)
    {
      gsize read = 0, written = 0;

      result = g_converter_convert (G_CONVERTER (zlib), in + consumed, MIN (in_size - consumed, INFLATE_STEP),
                                    out + produced, MIN (size + 1 - produced, INFLATE_STEP),
                                    G_CONVERTER_NO_FLAGS, &read, &written, NULL);
      consumed += read;
      produced += written;
    }
  return result == G_CONVERTER_FINISHED && produced == size;
}

static GBytes *
inflate_member (const Archive *self, const Entry *entry, guint64 start, GError **error)
{
  g_autofree guint8 *data = NULL;

  if (entry->size / MAX_DEFLATE_RATIO > entry->packed_size)
    return fail_damaged (self, error);
  data = g_try_malloc (entry->size + 1);
  if (!data)
    {
      g_set_error (error, PL_ERROR, PL_ERROR_INPUT,
                   _ ("%s: there is not enough memory to unpack the archive. Save it without compression."),
                   self->path);
      return NULL;
    }
  if (!inflate_exactly (self->data + start, entry->packed_size, data, entry->size))
    return fail_damaged (self, error);
  return g_bytes_new_take (g_steal_pointer (&data), entry->size);
}

static GBytes *
extract (Archive *self, const Entry *entry, GError **error)
{
  guint64 start = entry->offset + LOCAL_SIZE + number_at (self, entry->offset + 26, 2)
                  + number_at (self, entry->offset + 28, 2);
  g_autoptr (GBytes) contents = NULL;

  if (entry->encrypted || (entry->method != STORED && entry->method != DEFLATED))
    {
      g_set_error (error, PL_ERROR, PL_ERROR_INPUT,
                   _ ("%s: the archive is encrypted, or compressed in a way that Passlens cannot read. Save "
                      "it with numpy.savez() or numpy.savez_compressed()."),
                   self->path);
      return NULL;
    }
  if (number_at (self, entry->offset, 4) != LOCAL || !holds (self, start, entry->packed_size)
      || entry->packed_size > self->unclaimed)
    return fail_damaged (self, error);

  self->unclaimed -= entry->packed_size;
  contents = entry->method == STORED ? g_bytes_new_from_bytes (self->bytes, start, entry->packed_size)
                                     : inflate_member (self, entry, start, error);
  if (contents && compute_crc32 (contents) != entry->checksum)
    return fail_damaged (self, error);
  return g_steal_pointer (&contents);
}

static void
clear_member (gpointer data)
{
  PlZipMember *member = data;

  g_free (member->name);
  g_bytes_unref (member->contents);
}

static Archive
open_archive (GBytes *bytes, const char *path)
{
  return (Archive) { bytes, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                     g_bytes_get_size (bytes), path };
}

gboolean
pl_zip_sniff (GBytes *archive)
{
  Archive self = open_archive (archive, NULL);

  return number_at (&self, 0, 4) == LOCAL || number_at (&self, 0, 4) == END;
}

GArray *
pl_zip_read (GBytes *archive, const char *path, GError **error)
{
  Archive self = open_archive (archive, path);
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (PlZipMember));
  guint64 at, n_entries;

  g_array_set_clear_func (members, clear_member);
  if (!find_directory (&self, &at, &n_entries))
    return fail_damaged (&self, error);
  for (guint64 i = 0; i < n_entries; i++)
    {
      Entry entry;
      PlZipMember member = { .name = read_entry (&self, &at, &entry) };

      member.contents = member.name ? extract (&self, &entry, error) : fail_damaged (&self, error);
      g_array_append_val (members, member);
      if (!member.contents)
        return NULL;
    }
  return g_steal_pointer (&members);
}
