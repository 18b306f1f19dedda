/* A transformer encoder, with LayerNorm, GELU and attention spelt out in small operators for the compiler
 * to recognise. Its two layers are alike, so they share their kernels. */
#include "data/samples/pl-sample.h"

#include <math.h>

enum
{
  WIDTH = 128,
  HEADS = 4
};

static const char *
vector (PlModule self, const char *name, int length, float low, float high)
{
  return pl_module_weight (self, name, pl_onnx_builder_format (self.builder, "f32[%d]", length), low, high);
}

static const char *
linear (PlModule self, const char *x, int n_in, int n_out)
{
  const char *type = pl_onnx_builder_format (self.builder, "f32[%d,%d]", n_in, n_out);
  float bound = sqrtf (3.0f / (float) n_in);

  x = pl_module_binary (self, "MatMul", x, pl_module_weight (self, "weight", type, -bound, bound));
  return pl_module_binary (self, "Add", vector (self, "bias", n_out, -0.1f, 0.1f), x);
}

static const char *
row_mean (PlModule self, const char *x)
{
  return pl_module_op (self, "ReduceMean", PL_ONNX_NAMES (x), PL_ONNX_ATTRS (PL_ONNX_INTS ("axes", -1)));
}

static const char *
layer_norm (PlModule self, const char *x)
{
  const char *centred = pl_module_binary (self, "Sub", x, row_mean (self, x));
  const char *variance = row_mean (self, pl_module_binary (self, "Pow", centred, pl_module_float (self, 2)));
  const char *padded = pl_module_binary (self, "Add", variance, pl_module_float (self, 1e-5f));

  x = pl_module_binary (self, "Div", centred, pl_module_unary (self, "Sqrt", padded));
  x = pl_module_binary (self, "Mul", x, vector (self, "weight", WIDTH, 0.8f, 1.2f));
  return pl_module_binary (self, "Add", x, vector (self, "bias", WIDTH, -0.1f, 0.1f));
}

/* x (1 + erf (x / √2)) / 2 */
static const char *
gelu (PlModule self, const char *x)
{
  const char *y = pl_module_binary (self, "Div", x, pl_module_float (self, (float) G_SQRT2));

  y = pl_module_unary (self, "Erf", y);
  y = pl_module_binary (self, "Add", y, pl_module_float (self, 1));
  y = pl_module_binary (self, "Mul", x, y);
  return pl_module_binary (self, "Mul", y, pl_module_float (self, 0.5f));
}

static const char *
transpose (PlModule self, const char *x, int second, int third, int fourth)
{
  return pl_module_op (self, "Transpose", PL_ONNX_NAMES (x),
                       PL_ONNX_ATTRS (PL_ONNX_INTS ("perm", 0, second, third, fourth)));
}

static const char *
project (PlModule self, const char *name, const char *x, const char *const *sizes)
{
  return pl_module_view (self, linear (pl_module_child (self, name), x, WIDTH, WIDTH), sizes);
}

static const char *
attention (PlModule self, const char *x)
{
  const int head_width = WIDTH / HEADS;
  const char *batch = pl_module_size_of (self, x, 0);
  const char *tokens = pl_module_size_of (self, x, 1);
  const char *heads = pl_module_size (self, HEADS);
  const char *const *split = PL_ONNX_NAMES (batch, tokens, heads, pl_module_size (self, head_width));
  const char *query = transpose (self, project (self, "query", x, split), 2, 1, 3);
  const char *key = transpose (self, project (self, "key", x, split), 2, 3, 1);
  const char *value = transpose (self, project (self, "value", x, split), 2, 1, 3);
  const char *scale = pl_module_unary (self, "Sqrt", pl_module_float (self, (float) head_width));

  x = pl_module_binary (self, "Div", pl_module_binary (self, "MatMul", query, key), scale);
  x = pl_module_op (self, "Softmax", PL_ONNX_NAMES (x), PL_ONNX_ATTRS (PL_INT ("axis", -1)));
  x = transpose (self, pl_module_binary (self, "MatMul", x, value), 2, 1, 3);
  x = pl_module_view (self, x, PL_ONNX_NAMES (batch, tokens, pl_module_size (self, WIDTH)));
  return linear (pl_module_child (self, "output"), x, WIDTH, WIDTH);
}

static const char *
feed_forward (PlModule self, const char *x)
{
  x = linear (pl_module_child (self, "up"), x, WIDTH, 4 * WIDTH);
  x = gelu (pl_module_child (self, "gelu"), x);
  return linear (pl_module_child (self, "down"), x, 4 * WIDTH, WIDTH);
}

static const char *
layer (PlModule self, const char *x)
{
  x = pl_module_binary (self, "Add", x, attention (pl_module_child (self, "attention"), x));
  x = layer_norm (pl_module_child (self, "norm1"), x);
  x = pl_module_binary (self, "Add", x, feed_forward (pl_module_child (self, "mlp"), x));
  return layer_norm (pl_module_child (self, "norm2"), x);
}

void
pl_sample_transformer (PlModule model)
{
  const char *x = pl_onnx_builder_input (model.builder, "embeddings", "f32[1,64,128]");

  x = pl_module_binary (model, "Add", x, pl_module_weight (model, "positions", "f32[1,64,128]", -0.5f, 0.5f));
  x = layer (pl_module_child (model, "layer.0"), x);
  layer (pl_module_child (model, "layer.1"), x);
  pl_onnx_builder_output (model.builder, pl_onnx_builder_rename (model.builder, "hidden"), "f32[1,64,128]");
}
