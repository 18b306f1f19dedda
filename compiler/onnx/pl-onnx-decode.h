/* Decodes a protobuf file without copying its weights, and within limits that protobuf-c lacks. */
#pragma once

#include "compiler/onnx/onnx-schema.pb-c.h"

#include <glib.h>

/* Messages within messages. A subgraph takes three levels. */
#define PL_ONNX_MAX_DEPTH 200

typedef enum
{
  PL_DECODE_OK,
  PL_DECODE_CUT_SHORT,
  PL_DECODE_MALFORMED,
  PL_DECODE_TOO_DEEP,
  PL_DECODE_TOO_LARGE,
} PlDecodeStatus;

typedef struct
{
  GBytes *file; /* what each tensor's mapped_offset counts from */
  gpointer message;
  GPtrArray *blocks;
} PlDecoded;

PlDecoded *pl_onnx_decode (GBytes *file, const ProtobufCMessageDescriptor *descriptor,
                           PlDecodeStatus *status);
void pl_decoded_free (PlDecoded *self);

/* A file's contents, mapped where that is possible. The error gives the cause alone. */
GBytes *pl_map_file (const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlDecoded, pl_decoded_free)
