#include "core/document/pl-snapshot.h"

#include "core/document/pl-record.h"
#include "core/export/pl-output.h"
#include "core/pl-error.h"
#include "core/pl-string.h"
#include "pl-config.h"

#include <glib/gi18n.h>

#define MAGIC "PASSLENS"
#define MAGIC_SIZE 8

/* The same in every version, so that an older Passlens can say which one it needs. */
typedef struct
{
  char magic[MAGIC_SIZE];
  guint32 version;
  char writer[20];
} Header;

typedef struct
{
  guint64 index_offset;
  char magic[MAGIC_SIZE];
} Trailer;

G_STATIC_ASSERT (sizeof (Header) == 32 && sizeof (Trailer) == 16 && sizeof (PlSnapshotEntry) == 24);

struct PlSnapshotWriter
{
  PlOutput *output;
  guint64 offset;
  GArray *entries;
};

struct PlSnapshot
{
  char *name;
  GBytes *contents;
  PlSnapshotEntry *entries;
  guint n_entries;
};

/* To or from little-endian. */
static PlSnapshotEntry
swap_entry (PlSnapshotEntry entry)
{
  return (PlSnapshotEntry) { GUINT32_TO_LE (entry.kind), GUINT32_TO_LE (entry.stage),
                             GUINT64_TO_LE (entry.offset), GUINT64_TO_LE (entry.size) };
}

static void
write_bytes (PlSnapshotWriter *self, gconstpointer data, gsize size)
{
  g_string_append_len (pl_output_get_buffer (self->output), data, (gssize) size);
  self->offset += size;
}

static void
write_frame (PlSnapshotWriter *self, GBytes *contents)
{
  g_autoptr (GBytes) frame = pl_record_compress (contents);

  write_bytes (self, g_bytes_get_data (frame, NULL), g_bytes_get_size (frame));
}

PlSnapshotWriter *
pl_snapshot_writer_new (const char *path, GError **error)
{
  Header header = { .version = GUINT32_TO_LE (PL_SNAPSHOT_VERSION), .writer = PL_VERSION };
  PlOutput *output = pl_output_new_for_path (path, error);
  PlSnapshotWriter *self;

  if (!output)
    return NULL;
  self = g_new0 (PlSnapshotWriter, 1);
  self->output = output;
  self->entries = g_array_new (FALSE, FALSE, sizeof (PlSnapshotEntry));
  memcpy (header.magic, MAGIC, sizeof header.magic);
  write_bytes (self, &header, sizeof header);
  return self;
}

void
pl_snapshot_writer_add (PlSnapshotWriter *self, guint stage, GBytes *packed)
{
  PlSnapshotEntry entry = { pl_record_peek_kind (packed), stage, self->offset };

  write_frame (self, packed);
  entry.size = self->offset - entry.offset;
  entry = swap_entry (entry);
  g_array_append_val (self->entries, entry);
}

gboolean
pl_snapshot_writer_finish (PlSnapshotWriter *self, GError **error)
{
  g_autoptr (GBytes) index =
      g_bytes_new_static (self->entries->data, self->entries->len * sizeof (PlSnapshotEntry));
  Trailer trailer = { GUINT64_TO_LE (self->offset) };

  memcpy (trailer.magic, MAGIC, sizeof trailer.magic);
  write_frame (self, index);
  write_bytes (self, &trailer, sizeof trailer);
  return pl_output_finish (self->output, error);
}

void
pl_snapshot_writer_free (PlSnapshotWriter *self)
{
  pl_output_free (self->output);
  g_array_unref (self->entries);
  g_free (self);
}

gboolean
pl_snapshot_has_magic (const char *head, gsize size)
{
  return size >= MAGIC_SIZE && memcmp (head, MAGIC, MAGIC_SIZE) == 0;
}

static gboolean
fail_damaged (const PlSnapshot *self, const char *cause, GError **error)
{
  /* Translators: file name, and a sentence that says what is wrong. */
  g_set_error (error, PL_ERROR, PL_ERROR_INPUT,
               _ ("%s: The snapshot is damaged. %s Copy or export it again."), self->name, cause);
  return FALSE;
}

static gboolean
check_header (const PlSnapshot *self, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (self->contents, &size);
  g_autofree char *writer = NULL;
  Header header;

  if (size < sizeof (Header) + sizeof (Trailer) || !pl_snapshot_has_magic (data, size))
    return fail_damaged (self, _ ("It is cut short."), error);
  memcpy (&header, data, sizeof header);
  header.version = GUINT32_FROM_LE (header.version);
  if (header.version == 0)
    return fail_damaged (self, _ ("It has no version."), error);
  if (header.version <= PL_SNAPSHOT_VERSION)
    return TRUE;

  header.writer[sizeof header.writer - 1] = '\0';
  writer = pl_string_printable (header.writer);
  g_set_error (error, PL_ERROR, PL_ERROR_INPUT,
               _ ("%s: The snapshot was written by Passlens %s in format version %u, and Passlens %s reads "
                  "only up to version %d. Open it with a newer Passlens."),
               self->name, writer, header.version, PL_VERSION, PL_SNAPSHOT_VERSION);
  return FALSE;
}

static GBytes *
read_frame (const PlSnapshot *self, guint64 offset, guint64 size)
{
  gsize end = g_bytes_get_size (self->contents);
  g_autoptr (GBytes) frame =
      offset <= end && size <= end - offset ? g_bytes_new_from_bytes (self->contents, offset, size) : NULL;

  return frame ? pl_record_decompress (frame) : NULL;
}

static gboolean
read_index (PlSnapshot *self, GError **error)
{
  gsize end = g_bytes_get_size (self->contents) - sizeof (Trailer), size;
  GBytes *index;
  Trailer trailer;

  memcpy (&trailer, (const char *) g_bytes_get_data (self->contents, NULL) + end, sizeof trailer);
  if (!pl_snapshot_has_magic (trailer.magic, sizeof trailer.magic))
    return fail_damaged (self, _ ("It is cut short."), error);
  trailer.index_offset = GUINT64_FROM_LE (trailer.index_offset);
  index = read_frame (self, trailer.index_offset, end - trailer.index_offset);
  if (!index)
    return fail_damaged (self, _ ("Its index cannot be read."), error);

  self->entries = g_bytes_unref_to_data (index, &size);
  self->n_entries = (guint) (size / sizeof (PlSnapshotEntry));
  for (guint i = 0; i < self->n_entries; i++)
    self->entries[i] = swap_entry (self->entries[i]);
  return TRUE;
}

PlSnapshot *
pl_snapshot_open (const char *path, GError **error)
{
  g_autoptr (PlSnapshot) self = g_new0 (PlSnapshot, 1);
  char *data;
  gsize size;

  /* Read, not mapped: a file that shrinks under a mapping would end the process. */
  if (!g_file_get_contents (path, &data, &size, error))
    return NULL;
  self->name = g_filename_display_name (path);
  self->contents = g_bytes_new_take (data, size);
  return check_header (self, error) && read_index (self, error) ? g_steal_pointer (&self) : NULL;
}

void
pl_snapshot_free (PlSnapshot *self)
{
  g_clear_pointer (&self->contents, g_bytes_unref);
  g_free (self->entries);
  g_free (self->name);
  g_free (self);
}

const PlSnapshotEntry *
pl_snapshot_get_entries (const PlSnapshot *self, guint *n_entries)
{
  *n_entries = self->n_entries;
  return self->entries;
}

GBytes *
pl_snapshot_read (const PlSnapshot *self, const PlSnapshotEntry *entry, GError **error)
{
  g_autoptr (GBytes) packed = read_frame (self, entry->offset, entry->size);
  g_autofree char *cause = NULL;

  if (packed && pl_record_peek_kind (packed) == entry->kind)
    return g_steal_pointer (&packed);
  if (entry->kind == PL__RECORD__KIND_DELTA)
    cause = g_strdup_printf (_ ("Stage %u fails its checksum; the stages before it can still be read."),
                             entry->stage);
  fail_damaged (self, cause ? cause : _ ("A record fails its checksum."), error);
  return NULL;
}
