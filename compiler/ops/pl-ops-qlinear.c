/* ONNX Runtime's QLinear family: dequantize, apply the operator on floats, and quantize.
 * A quantized operand is three in a row: the tensor, its scale and its zero point. */
#include "compiler/ops/pl-compose.h"
#include "compiler/ops/pl-families.h"

#include <string.h>

#define TRIPLE 3

static gboolean
check_parameters (PlGraph *graph, const PlNode *node, guint scale)
{
  if (!pl_graph_operand (graph, node, scale))
    return pl_reject_operand (graph, node, scale) != NULL;
  return pl_check_vector (graph, node, scale, 1) && pl_check_vector (graph, node, scale + 1, 1);
}

static const PlNode *
dequantized (PlGraph *graph, const PlNode *node, guint first)
{
  check_parameters (graph, node, first + 1);
  return PL_MAKE (graph, "DequantizeLinear", pl_graph_operand (graph, node, first),
                  pl_graph_operand (graph, node, first + 1), pl_graph_operand (graph, node, first + 2));
}

/* The result has the element type of the operand @like. */
static const PlNode *
quantized (PlGraph *graph, const PlNode *node, const PlNode *y, guint scale, guint like)
{
  if (pl_graph_has_failed (graph) || !check_parameters (graph, node, scale))
    return NULL;
  return PL_MAKE_WITH (graph, "QuantizeLinear",
                       PL_ATTRS (PL_INT ("output_dtype", pl_operand_type (graph, node, like)->dtype)), y,
                       pl_graph_operand (graph, node, scale), pl_graph_operand (graph, node, scale + 1));
}

static const char *
float_operator (const PlNode *node)
{
  return node->op->name + strlen ("com.microsoft.QLinear");
}

static const PlNode *
binary_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *left = dequantized (graph, node, 0);

  return quantized (graph, node,
                    PL_MAKE (graph, float_operator (node), left, dequantized (graph, node, TRIPLE)),
                    2 * TRIPLE, 0);
}

static const PlNode *
activation_expand (PlGraph *graph, const PlNode *node)
{
  const PlAttr *alpha = pl_node_find_attr (node, "alpha");

  return quantized (
      graph, node,
      pl_make (graph, float_operator (node), PL_NODES (dequantized (graph, node, 0)), alpha ? 1 : 0, alpha),
      TRIPLE, 0);
}

/* The importer renames the model's attribute `opset`, since the compiler has one of its own. */
static const PlNode *
softmax_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *y = PL_MAKE_WITH (graph, "Softmax",
                                  PL_ATTRS (PL_INT ("axis", pl_node_get_int (node, "axis", -1)),
                                            PL_INT ("opset", pl_node_get_int (node, "onnx_opset", 13))),
                                  dequantized (graph, node, 0));

  return quantized (graph, node, y, TRIPLE, 0);
}

static const PlNode *
pool_expand (PlGraph *graph, const PlNode *node)
{
  int channel_axis = pl_node_get_int (node, "channels_last", 0) ? -1 : 1;
  const PlNode *x = pl_compose_move_axis (graph, dequantized (graph, node, 0), channel_axis, 1);
  const PlNode *y = pl_compose_windowed (graph, float_operator (node), node, 1, &x);

  return quantized (graph, node, pl_compose_move_axis (graph, y, 1, channel_axis), TRIPLE, 0);
}

/* The result's scale and zero point come first. */
static const PlNode *
concat_expand (PlGraph *graph, const PlNode *node)
{
  guint n_parts = node->n_operands / TRIPLE;
  g_autofree const PlNode **parts = g_new (const PlNode *, n_parts);

  for (guint i = 0; i < n_parts; i++)
    parts[i] = dequantized (graph, node, 2 + TRIPLE * i);
  return quantized (graph, node,
                    pl_make (graph, "Concat", n_parts, parts,
                             PL_ATTRS (PL_INT ("axis", pl_node_get_int (node, "axis", 0)))),
                    0, 2);
}

static const PlNode *
where_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *yes = dequantized (graph, node, 1);
  const PlNode *y =
      PL_MAKE (graph, "Where", pl_graph_operand (graph, node, 0), yes, dequantized (graph, node, 1 + TRIPLE));

  return quantized (graph, node, y, 1 + 2 * TRIPLE, 1);
}

/* clang-format off */
#define QLINEAR(name, text, least, most, function) { "com.microsoft.QLinear" name, text, least, most, PL_WHOLE, PL_SYMBOLIC, .expand = (function) }
/* clang-format on */

const PlOpDef pl_qlinear_ops[] = {
  QLINEAR ("Add", N_ ("Adds quantized tensors."), 2, 8, binary_expand),
  QLINEAR ("Mul", N_ ("Multiplies quantized tensors, element by element."), 2, 8, binary_expand),
  QLINEAR ("Sigmoid", N_ ("The sigmoid of a quantized tensor."), 2, 5, activation_expand),
  QLINEAR ("LeakyRelu", N_ ("Scales the negative elements of a quantized tensor by “alpha”."), 2, 5,
           activation_expand),
  QLINEAR ("Softmax", N_ ("The softmax of a quantized tensor."), 2, 5, softmax_expand),
  QLINEAR ("AveragePool", N_ ("The mean of each window of a quantized tensor."), 2, 5, pool_expand),
  QLINEAR ("GlobalAveragePool", N_ ("The mean of each channel of a quantized tensor."), 5, 5, pool_expand),
  QLINEAR ("Concat", N_ ("Joins quantized tensors along an axis, under one scale."), 5, PL_VARIADIC,
           concat_expand),
  QLINEAR ("Where", N_ ("Picks each element from one of two quantized tensors."), 9, 9, where_expand),
  { NULL },
};
