/* Normalizations over groups of channels, neighbouring channels, or any axes. */
#include "compiler/ops/pl-families.h"

/* Before opset 21, scale and bias have an element for each group; since then, for each channel. */
static gboolean
scales_groups (const PlNode *node)
{
  return pl_opset (node) < 21;
}

static const PlType *
group_norm_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_infer_same (graph, node);
  gint64 groups = pl_node_get_int (node, "num_groups", 0);

  if (!pl_check_rank (graph, node, 0, 2, PL_MAX_RANK))
    return NULL;
  if (groups < 1 || (input->dims[1] >= 0 && input->dims[1] % groups))
    return pl_reject_attribute (graph, "num_groups");
  for (guint i = 1; i < 3; i++)
    if (!pl_check_vector (graph, node, i, scales_groups (node) ? groups : input->dims[1]))
      return NULL;
  return input;
}

static const PlNode *
group_norm_expand (PlGraph *graph, const PlNode *node)
{
  const PlType *type = node->type;
  PlDtype dtype = pl_compute_dtype (type->dtype);
  gint64 groups = pl_node_get_int (node, "num_groups", 1);
  PlDim grouped[] = { type->dims[0], groups, pl_dim_product (type->dims + 1, type->rank - 1) / groups };
  const PlNode *in[3], *y;

  for (guint i = 0; i < 3; i++)
    in[i] = pl_make_cast (graph, pl_graph_operand (graph, node, i), dtype);
  y = PL_MAKE_WITH (graph, "InstanceNormalization",
                    PL_ATTRS (PL_FLOAT ("epsilon", pl_node_get_float (node, "epsilon", 1e-5))),
                    pl_make_reshape (graph, in[0], 3, grouped),
                    scales_groups (node) ? in[1] : pl_make_scalar (graph, dtype, 1),
                    scales_groups (node) ? in[2] : pl_make_scalar (graph, dtype, 0));
  y = pl_make_reshape (graph, y, type->rank, type->dims);
  if (!scales_groups (node))
    {
      y = PL_MAKE (graph, "Mul", y, pl_make_along_axis (graph, in[1], 1, type->rank));
      y = PL_MAKE (graph, "Add", y, pl_make_along_axis (graph, in[2], 1, type->rank));
    }
  return pl_make_cast (graph, y, type->dtype);
}

static double
standardize_flops (PlGraph *graph, const PlNode *node)
{
  return 5.0 * (double) pl_type_count (node->type);
}

static const PlType *
lrn_infer (PlGraph *graph, const PlNode *node)
{
  gint64 size = pl_node_get_int (node, "size", 0);

  if (size < 1 || size > G_MAXINT32)
    return pl_reject_attribute (graph, "size");
  return pl_check_rank (graph, node, 0, 2, PL_MAX_RANK) ? pl_infer_same (graph, node) : NULL;
}

/* Square roots are instructions, and make the exponents that networks use. */
static const PlNode *
power (PlBuilder *b, const PlNode *x, double exponent)
{
  const PlNode *root;

  if (exponent != 0.5 && exponent != 0.75)
    return pl_with_number (b, PL_POW, x, exponent);
  root = pl_unary (b, PL_SQRT, x);
  return exponent == 0.5 ? root : pl_mul (b, root, pl_unary (b, PL_SQRT, root));
}

static const PlNode *
lrn_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  gint64 size = pl_node_get_int (node, "size", 1), channels = node->type->dims[1];
  gint64 before = MIN ((size - 1) / 2, channels - 1), after = MIN (size / 2, channels - 1);
  const PlNode *tap = pl_range (b, before + 1 + after);
  PlIndex source = pl_index_with (index, 1, pl_add (b, index->at[1], pl_scale (b, tap, 1, -before)));
  const PlNode *x = pl_read_if (b, node, 0, &source, pl_within (b, source.at[1], channels), pl_int (b, 0));
  const PlNode *energy = pl_reduce (b, PL_ADD, pl_mul (b, x, x), 1, &tap);

  energy = pl_with_number (b, PL_MUL, energy, pl_node_get_float (node, "alpha", 1e-4) / (double) size);
  energy = power (b, pl_with_number (b, PL_ADD, energy, pl_node_get_float (node, "bias", 1)),
                  pl_node_get_float (node, "beta", 0.75));
  return pl_div (b, pl_read (b, node, 0, index), energy);
}

static double
lrn_flops (PlGraph *graph, const PlNode *node)
{
  return (2.0 * (double) pl_node_get_int (node, "size", 1) + 4) * (double) pl_type_count (node->type);
}

static const PlType *
lp_norm_infer (PlGraph *graph, const PlNode *node)
{
  gint64 axis = pl_node_get_int (node, "axis", -1), p = pl_node_get_int (node, "p", 2);

  if (p != 1 && p != 2)
    return pl_reject_attribute (graph, "p");
  return pl_check_axis (graph, &axis, pl_operand_type (graph, node, 0)->rank) ? pl_infer_same (graph, node)
                                                                              : NULL;
}

static const PlNode *
lp_norm_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  int axis = pl_axis_of (node, -1, index->rank);
  const PlNode *along = pl_range (b, node->type->dims[axis]);
  PlIndex source = pl_index_with (index, axis, along);
  const PlNode *x = pl_read (b, node, 0, &source);
  const PlNode *norm = pl_node_get_int (node, "p", 2) == 1
                           ? pl_reduce (b, PL_ADD, pl_unary (b, PL_ABS, x), 1, &along)
                           : pl_unary (b, PL_SQRT, pl_reduce (b, PL_ADD, pl_mul (b, x, x), 1, &along));
  const PlNode *scaled = pl_div (b, pl_read (b, node, 0, index), norm);

  return pl_select (b, pl_with_number (b, PL_NE, norm, 0), scaled, pl_int (b, 0));
}

static const PlNode *
mean_variance_norm_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *input = pl_graph_operand (graph, node, 0);
  const PlNode *x = pl_make_cast (graph, input, pl_compute_dtype (input->type->dtype)), *deviation;
  guint n_axes;
  const gint64 *axes = pl_node_get_ints (node, "axes", &n_axes);
  static const gint64 all_but_channels[] = { 0, 2, 3 };
  PlAttr along = n_axes ? PL_INTS ("axes", axes, n_axes) : PL_INTS ("axes", all_but_channels, 3);

  x = PL_MAKE (graph, "Sub", x, PL_MAKE_WITH (graph, "ReduceMean", PL_ATTRS (along), x));
  deviation = PL_MAKE (graph, "Sqrt",
                       PL_MAKE_WITH (graph, "ReduceMean", PL_ATTRS (along), PL_MAKE (graph, "Mul", x, x)));
  deviation = PL_MAKE (graph, "Add", deviation, pl_make_scalar (graph, x->type->dtype, 1e-9));
  return pl_make_cast (graph, PL_MAKE (graph, "Div", x, deviation), input->type->dtype);
}

const PlOpDef pl_standardize_ops[] = {
  { "GroupNormalization", N_ ("Normalizes each group of channels of each sample by its own statistics."), 3,
    3, PL_WHOLE, PL_SYMBOLIC | PL_VERSIONED, group_norm_infer, .expand = group_norm_expand,
    .flops = standardize_flops },
  { "LRN", N_ ("Damps each element by the squares of its neighbours in other channels."), 1, 1, PL_HEAVY,
    PL_SYMBOLIC | PL_KEEPS_AXES, lrn_infer, lrn_element, .flops = lrn_flops },
  { "LpNormalization", N_ ("Gives each row along an axis a norm of 1."), 1, 1, PL_HEAVY,
    PL_SYMBOLIC | PL_KEEPS_AXES, lp_norm_infer, lp_norm_element, .flops = standardize_flops },
  { "MeanVarianceNormalization", N_ ("Gives the elements along some axes a mean of 0 and a variance of 1."),
    1, 1, PL_WHOLE, PL_SYMBOLIC, .expand = mean_variance_norm_expand, .flops = standardize_flops },
  { NULL },
};
