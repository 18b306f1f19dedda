#include "tests/bench/pl-bench-models.h"

#include "compiler/onnx/pl-onnx-builder.h"

#define NODES_PER_BLOCK 10
#define BLOCKS_PER_GROUP 50
#define ROWS_PER_SUM 4

static void
save (PlOnnxBuilder *builder, const char *output, const char *path)
{
  g_autoptr (GError) error = NULL;

  pl_onnx_builder_output (builder, output, NULL);
  if (!pl_onnx_builder_save (builder, path, &error))
    g_error ("%s", error->message);
}

static const char *
add_op (PlOnnxBuilder *builder, guint block, const char *name, const char *op, const char *const *inputs)
{
  const char *path = pl_onnx_builder_format (builder, "/group.%u/block.%u/%s", block / BLOCKS_PER_GROUP,
                                             block % BLOCKS_PER_GROUP, name);

  return pl_onnx_builder_op (builder, path, op, inputs, NULL);
}

/* The identity is removed, the two sigmoids merge, and the rest fuses. */
static const char *
add_block (PlOnnxBuilder *builder, guint block, const char *x, const char *weight, const char *bias)
{
  const char *y = add_op (builder, block, "up", "MatMul", PL_ONNX_NAMES (x, weight)), *gate, *twin;

  y = add_op (builder, block, "bias", "Add", PL_ONNX_NAMES (y, bias));
  y = add_op (builder, block, "dropout", "Identity", PL_ONNX_NAMES (y));
  gate = add_op (builder, block, "gate", "Sigmoid", PL_ONNX_NAMES (y));
  twin = add_op (builder, block, "twin", "Sigmoid", PL_ONNX_NAMES (y));
  y = add_op (builder, block, "scale", "Mul", PL_ONNX_NAMES (y, gate));
  y = add_op (builder, block, "shift", "Sub", PL_ONNX_NAMES (y, twin));
  y = add_op (builder, block, "down", "MatMul", PL_ONNX_NAMES (y, weight));
  y = add_op (builder, block, "act", "Relu", PL_ONNX_NAMES (y));
  return add_op (builder, block, "residual", "Add", PL_ONNX_NAMES (y, x));
}

void
pl_bench_write_blocks (const char *path, guint n_nodes)
{
  g_autoptr (PlOnnxBuilder) builder = pl_onnx_builder_new (17);
  const char *x = pl_onnx_builder_input (builder, "x", "f32[4,16]");
  const char *weight = pl_onnx_builder_seeded (builder, "weight", "f32[16,16]", -1, 1);
  const char *bias = pl_onnx_builder_seeded (builder, "bias", "f32[16]", -1, 1);

  for (guint block = 0; block * NODES_PER_BLOCK < n_nodes; block++)
    x = add_block (builder, block, x, weight, bias);
  save (builder, x, path);
}

void
pl_bench_write_chain (const char *path, guint n_rows)
{
  g_autoptr (PlOnnxBuilder) builder = pl_onnx_builder_new (17);
  const char *x = pl_onnx_builder_input (builder, "x", "f32[16]");
  const char *a = pl_onnx_builder_seeded (builder, "a", "f32[16]", -1, 1);
  const char *b = pl_onnx_builder_seeded (builder, "b", "f32[16]", -1, 1);
  const char *c = pl_onnx_builder_seeded (builder, "c", "f32[16]", -1, 1);

  for (guint i = 0; i * ROWS_PER_SUM < n_rows; i++)
    x = pl_onnx_builder_op (builder, pl_onnx_builder_format (builder, "sum%u", i), "Sum",
                            PL_ONNX_NAMES (x, a, b, c), NULL);
  save (builder, x, path);
}
