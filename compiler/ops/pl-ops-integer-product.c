/* Products of quantized tensors. Each is a MatMul or a Conv in i32, on operands less their zero points. */
#include "compiler/ops/pl-compose.h"
#include "compiler/ops/pl-families.h"

/* How many axes follow the one along which a vector of scales or zero points runs. */
#define PER_COLUMN 0
#define PER_ROW 1

/* A scale or a zero point, shaped to broadcast to @target without making that larger. */
static const PlNode *
parameter (PlGraph *graph, const PlNode *node, guint operand, const PlType *target, int axes_after)
{
  const PlNode *given = pl_graph_operand (graph, node, operand);
  const PlType *type;

  if (pl_type_count (given->type) == 1)
    return pl_make_reshape (graph, given, 0, NULL);
  if (given->type->rank == 1)
    given = pl_make_along_axis (graph, given, 0, MAX (axes_after, 0) + 1);
  type = given->type;
  for (int i = 1; i <= type->rank; i++)
    if (i > target->rank
        || (type->dims[type->rank - i] != 1
            && pl_dims_clash (type->dims[type->rank - i], target->dims[target->rank - i])))
      return pl_compose_rejected (graph, node, operand);
  return given;
}

static const PlNode *
scale_for (PlGraph *graph, const PlNode *node, guint operand, const PlNode *sums, int axes_after)
{
  return pl_make_cast (graph, parameter (graph, node, operand, sums->type, axes_after), PL_F32);
}

/* An operand as i32, less its zero point if it has one. */
static const PlNode *
centred (PlGraph *graph, const PlNode *node, guint operand, guint zero_point, int axes_after)
{
  const PlNode *x = pl_graph_operand (graph, node, operand);

  if (!pl_dtype_is_integer (x->type->dtype) || !pl_check_same_dtype (graph, node, operand, zero_point))
    return pl_compose_rejected (graph, node, operand);
  x = pl_make_cast (graph, x, PL_I32);
  if (!pl_graph_operand (graph, node, zero_point))
    return x;
  return PL_MAKE (graph, "Sub", x,
                  pl_make_cast (graph, parameter (graph, node, zero_point, x->type, axes_after), PL_I32));
}

/* Bytes less their zero points fit in 16 bits, which lets a later pass multiply them in pairs. */
static const PlNode *
marked_if_narrow (PlGraph *graph, const PlNode *node, guint right_operand, const PlNode *product)
{
  gboolean narrow = pl_dtype_size (pl_operand_type (graph, node, 0)->dtype) == 1
                    && pl_dtype_size (pl_operand_type (graph, node, right_operand)->dtype) == 1;

  return narrow ? pl_with_attr (graph, product, PL_INT ("narrow", 1)) : product;
}

static const PlNode *
integer_matmul (PlGraph *graph, const PlNode *node, guint right_operand, const PlNode *left,
                const PlNode *right)
{
  return marked_if_narrow (graph, node, right_operand, PL_MAKE (graph, "MatMul", left, right));
}

/* The left factor is operand 0. */
static const PlNode *
multiply (PlGraph *graph, const PlNode *node, guint left_zero, guint right, guint right_zero)
{
  const PlNode *left = centred (graph, node, 0, left_zero, PER_ROW);

  return integer_matmul (graph, node, right, left, centred (graph, node, right, right_zero, PER_COLUMN));
}

static const PlNode *
rescaled (PlGraph *graph, const PlNode *sums, const PlNode *scale)
{
  return PL_MAKE (graph, "Mul", pl_make_cast (graph, sums, PL_F32), scale);
}

/* The scales become one factor first, as in other runtimes, so that ties round the same way. The result's
 * zero point is the operand after @result_scale. */
static const PlNode *
requantized (PlGraph *graph, const PlNode *node, const PlNode *sums, const PlNode *scale, guint result_scale)
{
  const PlNode *factor = PL_MAKE (graph, "Div", scale, scale_for (graph, node, result_scale, sums, PER_ROW));
  const PlNode *steps = rescaled (graph, sums, factor);

  return PL_MAKE_WITH (graph, "QuantizeLinear", PL_ATTRS (PL_INT ("axis", -2)), steps,
                       pl_make_scalar (graph, PL_F32, 1), pl_graph_operand (graph, node, result_scale + 1));
}

static const PlNode *
matmul_integer_expand (PlGraph *graph, const PlNode *node)
{
  return multiply (graph, node, 2, 1, 3);
}

/* The operands of QLinearMatMul and QLinearConv, and the first six of QGemm. */
enum
{
  LEFT,
  LEFT_SCALE,
  LEFT_ZERO,
  RIGHT,
  RIGHT_SCALE,
  RIGHT_ZERO,
  RESULT_SCALE,
  RESULT_ZERO,
  CONV_BIAS
};

static const PlNode *
joint_scale (PlGraph *graph, const PlNode *node, const PlNode *sums, int right_axes_after)
{
  const PlNode *left = scale_for (graph, node, LEFT_SCALE, sums, PER_ROW);

  return PL_MAKE (graph, "Mul", left, scale_for (graph, node, RIGHT_SCALE, sums, right_axes_after));
}

static const PlNode *
qlinear_matmul_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *sums = multiply (graph, node, LEFT_ZERO, RIGHT, RIGHT_ZERO);

  return requantized (graph, node, sums, joint_scale (graph, node, sums, PER_COLUMN), RESULT_SCALE);
}

static const PlNode *
centred_filters (PlGraph *graph, const PlNode *node, guint operand, guint zero_point)
{
  return centred (graph, node, operand, zero_point, pl_operand_type (graph, node, operand)->rank - 1);
}

/* Padding is added after the zero point is taken away, so it stands for a real 0. */
static const PlNode *
conv_integer_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *x = pl_check_vector (graph, node, 2, 1) ? centred (graph, node, 0, 2, 0) : NULL;

  return x ? marked_if_narrow (
                 graph, node, 1,
                 pl_compose_windowed (graph, "Conv", node, PL_NODES (x, centred_filters (graph, node, 1, 3))))
           : NULL;
}

static double
conv_integer_flops (PlGraph *graph, const PlNode *node)
{
  return pl_composed_conv_flops (graph, node, 1);
}

static const PlNode *
qlinear_conv_expand (PlGraph *graph, const PlNode *node)
{
  static const guint scalars[] = { LEFT_SCALE, LEFT_ZERO, RESULT_SCALE, RESULT_ZERO };
  int channel_axis = pl_node_get_int (node, "channels_last", 0) ? -1 : 1;
  const PlNode *x, *filters, *sums, *y;

  for (gsize i = 0; i < G_N_ELEMENTS (scalars); i++)
    if (!pl_check_vector (graph, node, scalars[i], 1))
      return NULL;
  x = pl_compose_move_axis (graph, centred (graph, node, LEFT, LEFT_ZERO, 0), channel_axis, 1);
  filters = centred_filters (graph, node, RIGHT, RIGHT_ZERO);
  sums = pl_compose_windowed (graph, "Conv", node,
                              PL_NODES (x, filters, pl_graph_operand (graph, node, CONV_BIAS)));
  sums = marked_if_narrow (graph, node, RIGHT, sums);
  y = requantized (graph, node, sums, joint_scale (graph, node, sums, sums->type->rank - 2), RESULT_SCALE);
  return pl_compose_move_axis (graph, y, 1, channel_axis);
}

static double
qlinear_conv_flops (PlGraph *graph, const PlNode *node)
{
  return pl_composed_conv_flops (graph, node, RIGHT);
}

static const PlNode *
qgemm_expand (PlGraph *graph, const PlNode *node)
{
  const guint addend = 6, result_scale = 7;
  int flip_left = pl_node_get_int (node, "transA", 0) != 0,
      flip_right = pl_node_get_int (node, "transB", 0) != 0;
  const PlNode *left, *right, *sums, *scale;

  if (!pl_check_rank (graph, node, LEFT, 2, 2) || !pl_check_rank (graph, node, RIGHT, 2, 2))
    return NULL;
  left = pl_compose_move_axis (
      graph, centred (graph, node, LEFT, LEFT_ZERO, flip_left ? PER_COLUMN : PER_ROW), 0, flip_left);
  right = pl_compose_move_axis (
      graph, centred (graph, node, RIGHT, RIGHT_ZERO, flip_right ? PER_ROW : PER_COLUMN), 0, flip_right);
  sums = pl_compose_plus (graph, integer_matmul (graph, node, RIGHT, left, right), node, addend);
  scale = pl_compose_times (graph, joint_scale (graph, node, sums, PER_COLUMN),
                            pl_node_get_float (node, "alpha", 1));
  return pl_graph_operand (graph, node, result_scale) ? requantized (graph, node, sums, scale, result_scale)
                                                      : rescaled (graph, sums, scale);
}

/* Operands: A, B, their scales, their zero points, a bias. */
static const PlNode *
matmul_to_float_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *sums = multiply (graph, node, 4, 1, 5);
  const PlNode *left_scale = scale_for (graph, node, 2, sums, PER_COLUMN);
  const PlNode *scale = PL_MAKE (graph, "Mul", left_scale, scale_for (graph, node, 3, sums, PER_COLUMN));

  return pl_make_cast (graph, pl_compose_plus (graph, rescaled (graph, sums, scale), node, 6),
                       pl_operand_type (graph, node, 2)->dtype);
}

/* Operands: A as floats, B, its scale, its zero point, a bias. */
static const PlNode *
dynamic_matmul_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *quantized = PL_MAKE_WITH (graph, "DynamicQuantizeLinear", PL_ATTRS (PL_INT ("results", 3)),
                                          pl_graph_operand (graph, node, 0));
  const PlNode *left[3];

  for (int i = 0; i < 3; i++)
    left[i] = pl_make_result (graph, quantized, i);
  return PL_MAKE (graph, "com.microsoft.MatMulIntegerToFloat", left[0], pl_graph_operand (graph, node, 1),
                  left[1], pl_graph_operand (graph, node, 2), left[2], pl_graph_operand (graph, node, 3),
                  pl_graph_operand (graph, node, 4));
}

/* clang-format off */
#define PRODUCT(name, text, least, most, function) { name, text, least, most, PL_WHOLE, PL_SYMBOLIC, .expand = (function), .flops = pl_composed_product_flops }
/* clang-format on */
#define CONVOLVES N_ ("A convolution of quantized tensors, with a quantized result.")

const PlOpDef pl_integer_product_ops[] = {
  PRODUCT ("MatMulInteger", N_ ("Multiplies matrices of bytes, less their zero points, into 32-bit sums."), 2,
           4, matmul_integer_expand),
  PRODUCT ("QLinearMatMul", N_ ("Multiplies quantized matrices, with a quantized result."), 8, 8,
           qlinear_matmul_expand),
  { "ConvInteger", N_ ("A convolution of bytes, less their zero points, into 32-bit sums."), 2, 4, PL_WHOLE,
    PL_SYMBOLIC, .expand = conv_integer_expand, .flops = conv_integer_flops },
  { "QLinearConv", CONVOLVES, 8, 9, PL_WHOLE, PL_SYMBOLIC, .expand = qlinear_conv_expand,
    .flops = qlinear_conv_flops },
  { "com.microsoft.QLinearConv", CONVOLVES, 8, 9, PL_WHOLE, PL_SYMBOLIC, .expand = qlinear_conv_expand,
    .flops = qlinear_conv_flops },
  PRODUCT ("com.microsoft.QGemm", N_ ("A dense layer on quantized matrices."), 6, 9, qgemm_expand),
  PRODUCT ("com.microsoft.MatMulIntegerToFloat",
           N_ ("Multiplies quantized matrices, with a result of floats."), 4, 7, matmul_to_float_expand),
  PRODUCT ("com.microsoft.DynamicQuantizeMatMul",
           N_ ("Quantizes a matrix to fit its range, and multiplies it by quantized weights."), 3, 5,
           dynamic_matmul_expand),
  { NULL },
};
