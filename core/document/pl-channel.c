#include "core/document/pl-channel.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/socket.h>
#include <unistd.h>

static gboolean
fail_with_errno (GError **error)
{
  int code = errno;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
  return FALSE;
}

static gboolean
write_all (int fd, const guint8 *data, gsize size, GError **error)
{
  while (size)
    {
      gssize written = send (fd, data, size, MSG_NOSIGNAL);

      if (written < 0 && errno == ENOTSOCK)
        written = write (fd, data, size);
      if (written < 0 && errno == EINTR)
        continue;
      if (written < 0)
        return fail_with_errno (error);
      data += written;
      size -= (gsize) written;
    }
  return TRUE;
}

static gboolean
check_size (gsize size, GError **error)
{
  if (size <= PL_MESSAGE_LIMIT)
    return TRUE;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE, _ ("A message is larger than 2 GB."));
  return FALSE;
}

gboolean
pl_channel_write (int fd, const ProtobufCMessage *message, GError **error)
{
  gsize size = protobuf_c_message_get_packed_size (message);
  guint32 prefix = GUINT32_TO_LE ((guint32) size);
  g_autofree guint8 *buffer = NULL;

  if (!check_size (size, error))
    return FALSE;
  buffer = g_malloc (sizeof prefix + size);
  memcpy (buffer, &prefix, sizeof prefix);
  protobuf_c_message_pack (message, buffer + sizeof prefix);
  return write_all (fd, buffer, sizeof prefix + size, error);
}

static gboolean
wait_for_data (int fd, gint64 deadline, GCancellable *cancellable, GError **error)
{
  GPollFD fds[2] = { { .fd = fd, .events = G_IO_IN } };
  gboolean can_cancel = g_cancellable_make_pollfd (cancellable, &fds[1]);
  gint64 left = 1;
  int ready = 0;

  while (ready <= 0 && (!deadline || (left = deadline - g_get_monotonic_time ()) > 0))
    ready = g_poll (fds, can_cancel ? 2 : 1, deadline ? (int) MIN (left / 1000 + 1, G_MAXINT) : -1);
  if (can_cancel)
    g_cancellable_release_fd (cancellable);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (left <= 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, _ ("No message came in time."));
  return left > 0;
}

/* The number of bytes read, which is below @size at end of file; -1 on error. */
static gssize
read_all (int fd, gpointer data, gsize size, gint64 deadline, GCancellable *cancellable, GError **error)
{
  gsize done = 0;

  while (done < size)
    {
      gssize got;

      if ((deadline || cancellable) && !wait_for_data (fd, deadline, cancellable, error))
        return -1;
      got = read (fd, (char *) data + done, size - done);
      if (got == 0 || (got < 0 && errno == ECONNRESET))
        break;
      if (got > 0)
        done += (gsize) got;
      else if (errno != EINTR)
        {
          fail_with_errno (error);
          return -1;
        }
    }
  return (gssize) done;
}

static GBytes *
fail_cut_short (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, _ ("A message was cut short."));
  return NULL;
}

GBytes *
pl_channel_read_packed (int fd, gint64 deadline, GCancellable *cancellable, GError **error)
{
  guint32 prefix = 0;
  gssize got = read_all (fd, &prefix, sizeof prefix, deadline, cancellable, error);
  gsize size = GUINT32_FROM_LE (prefix);
  g_autofree guint8 *data = NULL;

  if (got <= 0)
    return NULL;
  if ((gsize) got < sizeof prefix)
    return fail_cut_short (error);
  if (!check_size (size, error))
    return NULL;
  data = g_try_malloc (size + 1);
  if (!data)
    {
      fail_with_errno (error);
      return NULL;
    }
  got = read_all (fd, data, size, deadline, cancellable, error);
  if (got < 0)
    return NULL;
  return (gsize) got < size ? fail_cut_short (error) : g_bytes_new_take (g_steal_pointer (&data), size);
}

ProtobufCMessage *
pl_channel_read (int fd, const ProtobufCMessageDescriptor *descriptor, GError **error)
{
  g_autoptr (GBytes) packed = pl_channel_read_packed (fd, 0, NULL, error);
  ProtobufCMessage *message;

  if (!packed)
    return NULL;
  message = protobuf_c_message_unpack (descriptor, NULL, g_bytes_get_size (packed),
                                       g_bytes_get_data (packed, NULL));
  if (!message)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("A message could not be decoded."));
  return message;
}

GBytes *
pl_message_pack (const ProtobufCMessage *message)
{
  gsize size = protobuf_c_message_get_packed_size (message);
  guint8 *data = g_malloc (size + 1);

  protobuf_c_message_pack (message, data);
  return g_bytes_new_take (data, size);
}
