/* A residual image classifier. It shows constant folding, BatchNorm folding and fusion. */
#include "data/samples/pl-sample.h"

#include <math.h>

static const char *
conv (PlModule self, const char *x, int n_in, int n_out, int kernel, int stride)
{
  const char *type = pl_onnx_builder_format (self.builder, "f32[%d,%d,%d,%d]", n_out, n_in, kernel, kernel);
  float bound = sqrtf (3.0f / (float) (n_in * kernel * kernel));
  int pad = kernel / 2;

  return pl_module_op (
      self, "Conv", PL_ONNX_NAMES (x, pl_module_weight (self, "weight", type, -bound, bound)),
      PL_ONNX_ATTRS (PL_ONNX_INTS ("kernel_shape", kernel, kernel), PL_ONNX_INTS ("pads", pad, pad, pad, pad),
                     PL_ONNX_INTS ("strides", stride, stride)));
}

static const char *
batch_norm (PlModule self, const char *x, int channels)
{
  const char *type = pl_onnx_builder_format (self.builder, "f32[%d]", channels);
  const char *scale = pl_module_weight (self, "weight", type, 0.8f, 1.2f);
  const char *bias = pl_module_weight (self, "bias", type, -0.2f, 0.2f);
  const char *mean = pl_module_weight (self, "running_mean", type, -0.2f, 0.2f);
  const char *variance = pl_module_weight (self, "running_var", type, 0.5f, 1.5f);

  return pl_module_op (self, "BatchNormalization", PL_ONNX_NAMES (x, scale, bias, mean, variance),
                       PL_ONNX_ATTRS (PL_FLOAT ("epsilon", 1e-5)));
}

static const char *
linear (PlModule self, const char *x, int n_in, int n_out)
{
  float bound = sqrtf (3.0f / (float) n_in);
  const char *weight = pl_module_weight (
      self, "weight", pl_onnx_builder_format (self.builder, "f32[%d,%d]", n_out, n_in), -bound, bound);
  const char *bias =
      pl_module_weight (self, "bias", pl_onnx_builder_format (self.builder, "f32[%d]", n_out), -0.1f, 0.1f);

  return pl_module_op (self, "Gemm", PL_ONNX_NAMES (x, weight, bias), PL_ONNX_ATTRS (PL_INT ("transB", 1)));
}

/* (x - 255 mean) / (255 std), where both products are left for the compiler to fold. */
static const char *
normalize (PlModule self, const char *x)
{
  const char *mean = pl_module_weight (self, "mean", "f32[1,3,1,1]", 0.4f, 0.5f);
  const char *deviation = pl_module_weight (self, "std", "f32[1,3,1,1]", 0.2f, 0.3f);

  x = pl_module_binary (self, "Sub", x, pl_module_binary (self, "Mul", mean, pl_module_float (self, 255)));
  return pl_module_binary (self, "Div", x,
                           pl_module_binary (self, "Mul", deviation, pl_module_float (self, 255)));
}

static const char *
stem (PlModule self, const char *x, int channels)
{
  x = conv (pl_module_child (self, "conv"), x, 3, channels, 3, 1);
  x = batch_norm (pl_module_child (self, "bn"), x, channels);
  x = pl_module_unary (pl_module_child (self, "relu"), "Relu", x);
  return pl_module_op (pl_module_child (self, "pool"), "MaxPool", PL_ONNX_NAMES (x),
                       PL_ONNX_ATTRS (PL_ONNX_INTS ("kernel_shape", 2, 2), PL_ONNX_INTS ("strides", 2, 2)));
}

/* A block that widens its input also halves its height and width. */
static const char *
residual_block (PlModule self, const char *x, int n_in, int n_out)
{
  const char *y = conv (pl_module_child (self, "conv1"), x, n_in, n_out, 3, n_in == n_out ? 1 : 2);

  y = batch_norm (pl_module_child (self, "bn1"), y, n_out);
  y = pl_module_unary (self, "Relu", y);
  y = conv (pl_module_child (self, "conv2"), y, n_out, n_out, 3, 1);
  y = batch_norm (pl_module_child (self, "bn2"), y, n_out);
  if (n_in != n_out)
    x = conv (pl_module_child (self, "shortcut"), x, n_in, n_out, 1, 2);
  return pl_module_unary (self, "Relu", pl_module_binary (self, "Add", y, x));
}

static const char *
head (PlModule self, const char *x, int channels, int classes)
{
  const char *batch;

  x = pl_module_unary (pl_module_child (self, "pool"), "GlobalAveragePool", x);
  batch = pl_module_size_of (self, x, 0);
  x = pl_module_view (self, x, PL_ONNX_NAMES (batch, pl_module_size (self, -1)));
  x = linear (pl_module_child (self, "fc"), x, channels, classes);
  return pl_module_op (self, "Softmax", PL_ONNX_NAMES (x), PL_ONNX_ATTRS (PL_INT ("axis", 1)));
}

void
pl_sample_cnn (PlModule model)
{
  const char *x = pl_onnx_builder_input (model.builder, "image", "f32[1,3,64,64]");

  x = normalize (pl_module_child (model, "normalize"), x);
  x = stem (pl_module_child (model, "stem"), x, 32);
  x = residual_block (pl_module_child (model, "block.0"), x, 32, 32);
  x = residual_block (pl_module_child (model, "block.1"), x, 32, 48);
  x = residual_block (pl_module_child (model, "block.2"), x, 48, 64);
  head (pl_module_child (model, "head"), x, 64, 10);
  pl_onnx_builder_output (model.builder, pl_onnx_builder_rename (model.builder, "probabilities"),
                          "f32[1,10]");
}
