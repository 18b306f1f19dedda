/* Activation functions. */
#include "compiler/ops/pl-families.h"

typedef const PlNode *(*Activation) (PlBuilder *b, const PlNode *node, const PlNode *x);

static const PlNode *
times (PlBuilder *b, const PlNode *x, double factor)
{
  return pl_with_number (b, PL_MUL, x, factor);
}

static const PlNode *
plus (PlBuilder *b, const PlNode *x, double addend)
{
  return pl_with_number (b, PL_ADD, x, addend);
}

static const PlNode *
if_negative (PlBuilder *b, const PlNode *x, const PlNode *instead)
{
  return pl_select (b, pl_with_number (b, PL_LT, x, 0), instead, x);
}

static const PlNode *
relu (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  return pl_with_number (b, PL_MAX, x, 0);
}

static const PlNode *
leaky_relu (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  return if_negative (b, x, times (b, x, pl_node_get_float (node, "alpha", 0.01)));
}

static const PlNode *
thresholded_relu (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  return pl_select (b, pl_with_number (b, PL_LE, x, pl_node_get_float (node, "alpha", 1)),
                    pl_number (b, x, 0), x);
}

static const PlNode *
sigmoid (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  const PlNode *denominator = plus (b, pl_unary (b, PL_EXP, pl_unary (b, PL_NEG, x)), 1);

  return pl_div (b, pl_number (b, denominator, 1), denominator);
}

static const PlNode *
swish (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  return pl_mul (b, x, sigmoid (b, node, times (b, x, pl_node_get_float (node, "alpha", 1))));
}

static const PlNode *
hard_sigmoid (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  return pl_clamp (
      b,
      plus (b, times (b, x, pl_node_get_float (node, "alpha", 0.2)), pl_node_get_float (node, "beta", 0.5)),
      0, 1);
}

static const PlNode *
hard_swish (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  return pl_mul (b, x, pl_clamp (b, plus (b, times (b, x, 1.0 / 6), 0.5), 0, 1));
}

static const PlNode *
exp_minus_one (PlBuilder *b, const PlNode *x)
{
  return plus (b, pl_unary (b, PL_EXP, x), -1);
}

static const PlNode *
elu (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  return if_negative (b, x, times (b, exp_minus_one (b, x), pl_node_get_float (node, "alpha", 1)));
}

static const PlNode *
selu (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  const PlNode *unscaled = if_negative (
      b, x, times (b, exp_minus_one (b, x), pl_node_get_float (node, "alpha", 1.67326319217681884765625)));

  return times (b, unscaled, pl_node_get_float (node, "gamma", 1.05070102214813232421875));
}

static const PlNode *
celu (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  double alpha = pl_node_get_float (node, "alpha", 1);

  return if_negative (b, x, times (b, exp_minus_one (b, pl_with_number (b, PL_DIV, x, alpha)), alpha));
}

/* max (x, 0) + log (1 + exp (−|x|)), which cannot overflow; in f64, so that 1 + a small number keeps its
 * digits. */
static const PlNode *
softplus (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  const PlNode *small = pl_unary (b, PL_EXP, pl_unary (b, PL_NEG, pl_unary (b, PL_ABS, x)));

  return pl_add (b, relu (b, node, x), pl_unary (b, PL_LOG, plus (b, pl_cast (b, small, PL_F64), 1)));
}

static const PlNode *
softsign (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  return pl_div (b, x, plus (b, pl_unary (b, PL_ABS, x), 1));
}

static const PlNode *
mish (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  return pl_mul (b, x, pl_unary (b, PL_TANH, softplus (b, node, x)));
}

static const PlNode *
shrink (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  double bias = pl_node_get_float (node, "bias", 0), lambda = pl_node_get_float (node, "lambd", 0.5);
  const PlNode *real = pl_dtype_is_float (pl_dtype_of (x)) ? x : pl_cast (b, x, PL_F64);
  const PlNode *upper =
      pl_select (b, pl_with_number (b, PL_LE, real, lambda), pl_number (b, real, 0), plus (b, real, -bias));

  return pl_select (b, pl_with_number (b, PL_LT, real, -lambda), plus (b, real, bias), upper);
}

static const PlNode *
gelu (PlBuilder *b, const PlNode *node, const PlNode *x)
{
  const PlNode *curve;

  if (g_str_equal (pl_node_get_string (node, "approximate", ""), "tanh"))
    curve = pl_unary (
        b, PL_TANH,
        times (b, pl_mul (b, x, plus (b, times (b, pl_mul (b, x, x), 0.044715), 1)), sqrt (2 / G_PI)));
  else
    curve = pl_unary (b, PL_ERF, times (b, x, 1 / G_SQRT2));
  return pl_mul (b, times (b, x, 0.5), plus (b, curve, 1));
}

enum
{
  RELU,
  LEAKY_RELU,
  THRESHOLDED_RELU,
  SIGMOID,
  SWISH,
  HARD_SIGMOID,
  HARD_SWISH,
  ELU,
  SELU,
  CELU,
  SOFTPLUS,
  SOFTSIGN,
  MISH,
  SHRINK,
  GELU
};

static const PlNode *
activation_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  static const Activation functions[] = {
    [RELU] = relu,
    [LEAKY_RELU] = leaky_relu,
    [THRESHOLDED_RELU] = thresholded_relu,
    [SIGMOID] = sigmoid,
    [SWISH] = swish,
    [HARD_SIGMOID] = hard_sigmoid,
    [HARD_SWISH] = hard_swish,
    [ELU] = elu,
    [SELU] = selu,
    [CELU] = celu,
    [SOFTPLUS] = softplus,
    [SOFTSIGN] = softsign,
    [MISH] = mish,
    [SHRINK] = shrink,
    [GELU] = gelu,
  };

  return functions[pl_variant (node)](b, node, pl_read (b, node, 0, index));
}

static const PlType *
prelu_infer (PlGraph *graph, const PlNode *node)
{
  return pl_check_broadcast (graph, node, 1, pl_operand_type (graph, node, 0))
             ? pl_infer_broadcast (graph, node)
             : NULL;
}

static const PlNode *
prelu_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlNode *x = pl_read (b, node, 0, index);

  return if_negative (b, x, pl_mul (b, x, pl_read_broadcast (b, node, 1, index)));
}

static const PlType *
clip_infer (PlGraph *graph, const PlNode *node)
{
  return pl_check_vector (graph, node, 1, 1) && pl_check_vector (graph, node, 2, 1)
             ? pl_infer_same (graph, node)
             : NULL;
}

/* Before opset 11 the bounds are attributes. */
static const PlNode *
clip_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlNode *x = pl_read (b, node, 0, index);

  for (guint bound = 1; bound <= 2; bound++)
    {
      const char *name = bound == 1 ? "min" : "max";
      PlLoopOp code = bound == 1 ? PL_MAX : PL_MIN;

      if (pl_read_type (b, node, bound))
        x = pl_binary (b, code, x, pl_read_flat (b, node, bound, pl_int (b, 0)));
      else if (pl_node_find_attr (node, name))
        x = pl_with_number (b, code, x, pl_node_get_float (node, name, 0));
    }
  return x;
}

/* clang-format off */
#define ACTIVATION(name, text, function) { name, text, 1, 1, PL_POINTWISE, PL_SYMBOLIC, pl_infer_same, activation_element, .variant = (function) }
/* clang-format on */

const PlOpDef pl_activation_ops[] = {
  ACTIVATION ("Relu", N_ ("Sets negative elements to zero."), RELU),
  ACTIVATION ("LeakyRelu", N_ ("Scales negative elements by “alpha”."), LEAKY_RELU),
  ACTIVATION ("ThresholdedRelu", N_ ("Sets elements up to “alpha” to zero."), THRESHOLDED_RELU),
  ACTIVATION ("Sigmoid", N_ ("1 / (1 + exp(−x))."), SIGMOID),
  ACTIVATION ("Swish", N_ ("x × sigmoid(alpha × x)."), SWISH),
  ACTIVATION ("HardSigmoid", N_ ("A straight line, clipped to the range from 0 to 1."), HARD_SIGMOID),
  ACTIVATION ("HardSwish", N_ ("x times its hard sigmoid."), HARD_SWISH),
  ACTIVATION ("Elu", N_ ("alpha × (exp(x) − 1) for negative x, else x."), ELU),
  ACTIVATION ("Selu", N_ ("A scaled exponential linear unit."), SELU),
  ACTIVATION ("Celu", N_ ("alpha × (exp(x / alpha) − 1) for negative x, else x."), CELU),
  ACTIVATION ("Softplus", N_ ("log(1 + exp(x))."), SOFTPLUS),
  ACTIVATION ("Softsign", N_ ("x / (1 + |x|)."), SOFTSIGN),
  ACTIVATION ("Mish", N_ ("x × tanh(softplus(x))."), MISH),
  ACTIVATION ("Shrink", N_ ("Sets small elements to zero, and moves the others toward it."), SHRINK),
  ACTIVATION ("Gelu", N_ ("x times the normal distribution function of x."), GELU),
  { "PRelu", N_ ("Scales negative elements by a learned slope."), 2, 2, PL_POINTWISE, PL_SYMBOLIC,
    prelu_infer, prelu_element },
  { "Clip", N_ ("Limits each element to a range."), 1, 3, PL_POINTWISE, PL_SYMBOLIC, clip_infer,
    clip_element },
  { NULL },
};
