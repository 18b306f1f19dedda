#include "compiler/onnx/pl-onnx-decode.h"

#include "core/pl-error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

enum
{
  WIRE_VARINT = 0,
  WIRE_64_BITS = 1,
  WIRE_DELIMITED = 2,
  WIRE_32_BITS = 5
};

enum
{
  FIELD_RAW = 9,
  FIELD_MAPPED_OFFSET = 2001,
  FIELD_MAPPED_LENGTH = 2002
};

#define LENGTH_BYTES 5
#define BLOCK_SIZE ((gsize) 1 << 20)
#define MAX_DECODED_BYTES ((gsize) 6 << 30)

/* The scan copies the fields that our schema knows into a slim message, leaving raw tensor data behind. */
typedef struct
{
  const guint8 *file;
  GString *slim;
} Scan;

static gboolean
read_varint (const guint8 **at, const guint8 *end, guint64 *number)
{
  *number = 0;
  for (int shift = 0; shift < 70 && *at < end; shift += 7)
    {
      guint8 byte = *(*at)++;

      *number |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return TRUE;
    }
  return FALSE;
}

static void
write_varint (GString *out, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    g_string_append_c (out, (char) (number | 0x80));
  g_string_append_c (out, (char) number);
}

static PlDecodeStatus scan_message (Scan *scan, const ProtobufCMessageDescriptor *descriptor,
                                    const guint8 *at, const guint8 *end, int depth);

static PlDecodeStatus
scan_child (Scan *scan, const ProtobufCFieldDescriptor *field, const guint8 *at, const guint8 *end, int depth)
{
  PlDecodeStatus status;
  gsize start, length;

  write_varint (scan->slim, field->id << 3 | WIRE_DELIMITED);
  start = scan->slim->len;
  g_string_set_size (scan->slim, start + LENGTH_BYTES);
  status = scan_message (scan, field->descriptor, at, end, depth + 1);

  /* A varint padded to a fixed width, so that nothing has to move. */
  length = scan->slim->len - start - LENGTH_BYTES;
  for (int i = 0; i < LENGTH_BYTES; i++)
    scan->slim->str[start + (gsize) i] =
        (char) ((length >> 7 * i & 0x7f) | (i < LENGTH_BYTES - 1 ? 0x80 : 0));
  return status;
}

static void
copy_field (Scan *scan, const ProtobufCFieldDescriptor *field, const guint8 *start, const guint8 *payload,
            const guint8 *end)
{
  g_string_append_len (scan->slim, (const char *) start, end - start);
  /* protobuf-c would end a name at a NUL. */
  if (field->type == PROTOBUF_C_TYPE_STRING)
    for (char *c = scan->slim->str + scan->slim->len - (end - payload); c < scan->slim->str + scan->slim->len;
         c++)
      if (!*c)
        *c = '\x1a';
}

static PlDecodeStatus
scan_message (Scan *scan, const ProtobufCMessageDescriptor *descriptor, const guint8 *at, const guint8 *end,
              int depth)
{
  /* Only the outermost message can run into the end of the file. */
  PlDecodeStatus overrun = depth == 0 ? PL_DECODE_CUT_SHORT : PL_DECODE_MALFORMED;

  if (depth > PL_ONNX_MAX_DEPTH)
    return PL_DECODE_TOO_DEEP;

  while (at < end)
    {
      const guint8 *start = at, *payload;
      const ProtobufCFieldDescriptor *field;
      PlDecodeStatus status = PL_DECODE_OK;
      guint64 tag, length = 0, ignored;
      guint wire;

      if (!read_varint (&at, end, &tag))
        return overrun;
      wire = tag & 7;
      if (tag >> 3 == 0 || tag > G_MAXUINT32 || (wire > WIRE_DELIMITED && wire != WIRE_32_BITS))
        return PL_DECODE_MALFORMED;
      if (wire == WIRE_64_BITS || wire == WIRE_32_BITS)
        length = wire == WIRE_64_BITS ? 8 : 4;
      else if (!read_varint (&at, end, wire == WIRE_VARINT ? &ignored : &length))
        return overrun;

      field = tag >> 3 < FIELD_MAPPED_OFFSET
                  ? protobuf_c_message_descriptor_get_field (descriptor, (guint) (tag >> 3))
                  : NULL;
      if (length > (guint64) (end - at))
        return field ? overrun : PL_DECODE_MALFORMED;
      payload = at;
      at += length;
      if (!field)
        continue;

      if (descriptor == &onnx__tensor__descriptor && field->id == FIELD_RAW)
        {
          write_varint (scan->slim, FIELD_MAPPED_OFFSET << 3);
          write_varint (scan->slim, (guint64) (payload - scan->file));
          write_varint (scan->slim, FIELD_MAPPED_LENGTH << 3);
          write_varint (scan->slim, length);
        }
      else if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        status = wire == WIRE_DELIMITED ? scan_child (scan, field, payload, at, depth) : PL_DECODE_MALFORMED;
      else
        copy_field (scan, field, start, payload, at);

      if (status != PL_DECODE_OK)
        return status;
      if (scan->slim->len > G_MAXINT)
        return PL_DECODE_TOO_LARGE;
    }
  return PL_DECODE_OK;
}

typedef struct
{
  GPtrArray *blocks;
  char *next;
  gsize left;
  gsize total;
} Arena;

static void *
arena_allocate (void *data, size_t size)
{
  Arena *arena = data;

  size = (size + 7) & ~(size_t) 7;
  arena->total += size;
  if (arena->total > MAX_DECODED_BYTES)
    return NULL;
  if (size > arena->left || !arena->next)
    {
      arena->left = MAX (size, BLOCK_SIZE);
      arena->next = g_try_malloc (arena->left);
      if (!arena->next)
        {
          arena->total = MAX_DECODED_BYTES + 1;
          return NULL;
        }
      g_ptr_array_add (arena->blocks, arena->next);
    }
  arena->left -= size;
  arena->next += size;
  return arena->next - size;
}

static void
arena_release (void *data, void *memory)
{
}

PlDecoded *
pl_onnx_decode (GBytes *file, const ProtobufCMessageDescriptor *descriptor, PlDecodeStatus *status)
{
  g_autoptr (GPtrArray) blocks = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) slim = g_string_new (NULL);
  Arena arena = { .blocks = blocks };
  ProtobufCAllocator allocator = { arena_allocate, arena_release, &arena };
  gsize size;
  Scan scan = { g_bytes_get_data (file, &size), slim };
  gpointer message;
  PlDecoded *self;

  *status = size ? scan_message (&scan, descriptor, scan.file, scan.file + size, 0) : PL_DECODE_OK;
  if (*status != PL_DECODE_OK)
    return NULL;

  message = protobuf_c_message_unpack (descriptor, &allocator, slim->len, (const guint8 *) slim->str);
  if (!message)
    {
      *status = arena.total > MAX_DECODED_BYTES ? PL_DECODE_TOO_LARGE : PL_DECODE_MALFORMED;
      return NULL;
    }
  self = g_new (PlDecoded, 1);
  *self = (PlDecoded) { g_bytes_ref (file), message, g_steal_pointer (&blocks) };
  return self;
}

void
pl_decoded_free (PlDecoded *self)
{
  g_bytes_unref (self->file);
  g_ptr_array_unref (self->blocks);
  g_free (self);
}

GBytes *
pl_map_file (const char *path, GError **error)
{
  /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  const char *cause = fd < 0 ? g_strerror (errno) : NULL;
  g_autoptr (GMappedFile) mapped = NULL;
  struct stat status;

  if (fd >= 0 && (fstat (fd, &status) != 0 || !S_ISREG (status.st_mode)))
    cause = _ ("It is not a regular file");
  if (!cause)
    mapped = g_mapped_file_new_from_fd (fd, FALSE, NULL);
  if (!cause && !mapped)
    cause = _ ("It cannot be mapped into memory");
  if (fd >= 0)
    close (fd);
  if (!cause)
    return g_mapped_file_get_bytes (mapped);

  g_set_error_literal (error, PL_ERROR, PL_ERROR_INPUT, cause);
  return NULL;
}
