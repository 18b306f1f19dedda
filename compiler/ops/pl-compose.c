#include "compiler/ops/pl-compose.h"

#include "compiler/ops/pl-infer.h"

const PlNode *
pl_compose_rejected (PlGraph *graph, const PlNode *node, guint operand)
{
  pl_reject_operand (graph, node, operand);
  return PL_MAKE (graph, "Identity", pl_graph_operand (graph, node, 0));
}

const PlNode *
pl_compose_results (PlGraph *graph, const PlNode *node, guint n_results, const PlNode *const *results)
{
  guint used = MIN (n_results, (guint) pl_count_results (node));

  return used > 1 ? pl_make (graph, "Tuple", used, results, 0, NULL) : results[0];
}

const PlNode *
pl_compose_windowed (PlGraph *graph, const char *op, const PlNode *node, guint n_operands,
                     const PlNode *const *operands)
{
  static const char *const names[] = { "auto_pad",  "ceil_mode", "count_include_pad",
                                       "dilations", "group",     "kernel_shape",
                                       "pads",      "strides" };
  PlAttr attrs[G_N_ELEMENTS (names)];
  guint n_attrs = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (pl_node_find_attr (node, names[i]))
      attrs[n_attrs++] = *pl_node_find_attr (node, names[i]);
  return pl_make (graph, op, n_operands, operands, n_attrs, attrs);
}

const PlNode *
pl_compose_widened (PlGraph *graph, const PlNode *node, guint operand)
{
  const PlNode *x = pl_graph_operand (graph, node, operand);

  return x ? pl_make_cast (graph, x, pl_compute_dtype (x->type->dtype)) : NULL;
}

const PlNode *
pl_compose_plus (PlGraph *graph, const PlNode *x, const PlNode *node, guint operand)
{
  const PlNode *addend = pl_graph_operand (graph, node, operand);

  if (!addend || pl_graph_has_failed (graph))
    return x;
  pl_check_broadcast (graph, node, operand, x->type);
  return PL_MAKE (graph, "Add", x, pl_make_cast (graph, addend, x->type->dtype));
}

const PlNode *
pl_compose_times (PlGraph *graph, const PlNode *x, double factor)
{
  return factor == 1 ? x : PL_MAKE (graph, "Mul", x, pl_make_scalar (graph, x->type->dtype, factor));
}

const PlNode *
pl_compose_move_axis (PlGraph *graph, const PlNode *x, int from, int to)
{
  int rank = x->type->rank, next = 0;
  gint64 perm[PL_MAX_RANK] = { 0 };

  if (rank < 2)
    return x;
  from += from < 0 ? rank : 0;
  to += to < 0 ? rank : 0;
  for (int i = 0; i < rank; i++)
    {
      next += i != to && next == from;
      perm[i] = i == to ? from : next++;
    }
  return pl_make_transpose (graph, x, perm);
}

const PlNode *
pl_compose_positions (PlGraph *graph, PlDim count)
{
  const PlNode *zero = pl_make_scalar (graph, PL_I64, 0);
  const PlNode *end;

  if (count < 0)
    return PL_MAKE (graph, "Expand", zero, pl_make_ints (graph, 1, &(PlDim) { pl_element_from_dim (count) }));
  end = pl_make_scalar (graph, PL_I64, (double) count);
  return PL_MAKE (graph, "Range", zero, end, pl_make_scalar (graph, PL_I64, 1));
}

const PlType *
pl_first_result_type (const PlNode *node)
{
  return node->type->kind == PL_KIND_TUPLE ? node->type->items[0] : node->type;
}

double
pl_composed_product_flops (PlGraph *graph, const PlNode *node)
{
  const PlType *left = pl_operand_type (graph, node, 0);
  int axis = left->rank - 1 - (pl_node_get_int (node, "transA", 0) != 0);

  if (pl_node_get_int (node, "transA", 0) && pl_node_get_int (node, "transBatchA", 0))
    axis = 0;
  return 2.0 * (double) pl_type_count (node->type) * (double) left->dims[MAX (axis, 0)];
}

double
pl_composed_conv_flops (PlGraph *graph, const PlNode *node, guint operand)
{
  const PlType *weights = pl_operand_type (graph, node, operand);

  return 2.0 * (double) pl_type_count (node->type)
         * (double) pl_dim_product (weights->dims + 1, weights->rank - 1);
}
