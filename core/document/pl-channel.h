/* Messages on a descriptor: each is its length, as four little-endian bytes, then its protobuf encoding. */
#pragma once

#include <gio/gio.h>
#include <protobuf-c/protobuf-c.h>

/* Protobuf's own limit. */
#define PL_MESSAGE_LIMIT ((gsize) G_MAXINT32)

/* Writing to a socket that nobody reads is an error, never a SIGPIPE. */
gboolean pl_channel_write (int fd, const ProtobufCMessage *message, GError **error);
/* NULL and no error at end of file. Free it with protobuf_c_message_free_unpacked (message, NULL). */
ProtobufCMessage *pl_channel_read (int fd, const ProtobufCMessageDescriptor *descriptor, GError **error);

/* The next message, still encoded; NULL and no error at end of file. Fails with G_IO_ERROR_TIMED_OUT at
 * @deadline, a monotonic time, unless that is 0. After an error the channel is of no more use. */
GBytes *pl_channel_read_packed (int fd, gint64 deadline, GCancellable *cancellable, GError **error);

GBytes *pl_message_pack (const ProtobufCMessage *message);
