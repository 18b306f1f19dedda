/* The names under which a model's nodes are shown. */
#pragma once

#include "compiler/onnx/onnx-schema.pb-c.h"

#include <glib.h>

/* The dotted path of the module that holds @node, from exporter metadata or from its name; may be empty. */
char *pl_onnx_node_module (const Onnx__Node *node);
