/* The sample models. Their nodes and weights are named as PyTorch's exporter names them. */
#pragma once

#include "compiler/onnx/pl-onnx-builder.h"

/* The module that is being written. */
typedef struct
{
  PlOnnxBuilder *builder;
  const char *path;   /* of nodes: /block.0/conv1/ */
  const char *prefix; /* of weights: block.0.conv1. */
  GHashTable *counts; /* how often each node name has been used */
} PlModule;

PlModule pl_module_child (PlModule parent, const char *name);

const char *pl_module_op (PlModule self, const char *op, const char *const *inputs, const PlAttr *attrs);
const char *pl_module_unary (PlModule self, const char *op, const char *x);
const char *pl_module_binary (PlModule self, const char *op, const char *a, const char *b);
const char *pl_module_weight (PlModule self, const char *name, const char *type, float low, float high);
const char *pl_module_float (PlModule self, float value);
/* A list of one integer. */
const char *pl_module_size (PlModule self, gint64 value);
/* What `x.size(axis)` exports as, as a list of one integer. */
const char *pl_module_size_of (PlModule self, const char *x, gint64 axis);
/* What `x.view(…)` exports as. */
const char *pl_module_view (PlModule self, const char *x, const char *const *sizes);

void pl_sample_cnn (PlModule model);
void pl_sample_transformer (PlModule model);
