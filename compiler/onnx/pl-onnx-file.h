#pragma once

#include "compiler/onnx/pl-onnx-decode.h"

/* Decodes an Onnx__Model that has a graph, or says what the file is instead. The error does not name the
 * file. */
PlDecoded *pl_onnx_open (const char *path, GError **error);
