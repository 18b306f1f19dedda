#include "compiler/ops/pl-attention.h"

#include "compiler/ops/pl-infer.h"

#include <math.h>

const PlNode *
pl_attention_split_heads (PlGraph *graph, const PlNode *node, const PlNode *x, const char *name)
{
  const PlDim *dims = x->type->dims;
  gint64 n_heads = pl_node_get_int (node, name, 0);

  if (x->type->rank != 3)
    return pl_compose_rejected (graph, node, 0);
  if (n_heads < 1 || n_heads > G_MAXINT32 || (dims[2] >= 0 && dims[2] % n_heads))
    {
      pl_reject_attribute (graph, name);
      return PL_MAKE (graph, "Identity", x);
    }
  x = pl_make_reshape (graph, x, 4, (PlDim[]) { dims[0], dims[1], n_heads, pl_dim_div (dims[2], n_heads) });
  return pl_compose_move_axis (graph, x, 2, 1);
}

const PlNode *
pl_attention_merge_heads (PlGraph *graph, const PlNode *heads)
{
  const PlDim *dims = heads->type->dims;

  return pl_make_reshape (graph, pl_compose_move_axis (graph, heads, 1, 2), 3,
                          (PlDim[]) { dims[0], dims[2], pl_dim_mul (dims[1], dims[3]) });
}

const PlNode *
pl_attention_append (PlGraph *graph, const PlNode *past, const PlNode *recent)
{
  return past ? PL_MAKE_WITH (graph, "Concat", PL_ATTRS (PL_INT ("axis", 2)), past, recent) : recent;
}

static const PlNode *
widened (PlGraph *graph, const PlNode *x)
{
  return pl_make_cast (graph, x, pl_compute_dtype (x->type->dtype));
}

/* Heads of @left that share a head of @right become more rows of one matrix, so @right is never repeated. */
static const PlNode *
multiply_grouped (PlGraph *graph, const PlNode *left, const PlNode *right)
{
  const PlDim *dims = left->type->dims;
  PlDim n_groups = right->type->dims[1];
  const PlNode *product;

  if (n_groups < 1 || dims[1] <= n_groups || dims[1] % n_groups)
    return PL_MAKE (graph, "MatMul", left, right);
  left = pl_make_reshape (graph, left, 4,
                          (PlDim[]) { dims[0], n_groups, pl_dim_mul (dims[1] / n_groups, dims[2]), dims[3] });
  product = PL_MAKE (graph, "MatMul", left, right);
  return pl_make_reshape (graph, product, 4,
                          (PlDim[]) { product->type->dims[0], dims[1], dims[2], right->type->dims[3] });
}

const PlNode *
pl_attention_scores (PlGraph *graph, const PlNode *node, const PlNode *query, const PlNode *key)
{
  const PlDim *dims = query->type->dims;
  double scale = pl_node_get_float (node, "scale", 0);
  const PlNode *scores;

  if (query->type->rank != 4 || key->type->rank != 4 || !pl_dtype_is_float (query->type->dtype)
      || pl_dims_clash (dims[0], key->type->dims[0]) || (dims[1] >= 0 && key->type->dims[1] > dims[1]))
    return pl_compose_rejected (graph, node, 0);
  query = widened (graph, query);
  scores = multiply_grouped (graph, query, pl_compose_move_axis (graph, widened (graph, key), 3, 2));
  return pl_compose_times (graph, scores, scale != 0 ? scale : 1 / sqrt ((double) MAX (dims[3], 1)));
}

const PlNode *
pl_attention_cap (PlGraph *graph, const PlNode *node, const PlNode *scores)
{
  double cap = pl_node_get_float (node, "softcap", 0);

  return cap > 0 ? pl_compose_times (graph,
                                     PL_MAKE (graph, "Tanh", pl_compose_times (graph, scores, 1 / cap)), cap)
                 : scores;
}

const PlNode *
pl_attention_keep_range (PlGraph *graph, const PlNode *scores, const PlNode *first, const PlNode *end,
                         double penalty)
{
  return PL_MAKE_WITH (graph, "KeepKeys", PL_ATTRS (PL_FLOAT ("penalty", penalty)), scores, first, end);
}

const PlNode *
pl_attention_keep_band (PlGraph *graph, const PlNode *scores, const PlNode *first, const PlNode *end)
{
  return PL_MAKE_WITH (graph, "KeepKeys", PL_ATTRS (PL_INT ("band", 1)), scores, first, end);
}

const PlNode *
pl_attention_keep_causal (PlGraph *graph, const PlNode *scores, PlDim n_past)
{
  return pl_attention_keep_band (graph, scores, NULL,
                                 pl_make_scalar (graph, PL_I64, (double) MAX (n_past, 0) + 1));
}

const PlNode *
pl_attention_keep_where (PlGraph *graph, const PlNode *scores, const PlNode *mask, double penalty)
{
  const PlNode *nothing = pl_make_scalar (graph, scores->type->dtype, 0);

  return PL_MAKE (
      graph, "Add", scores,
      PL_MAKE (graph, "Where", mask, nothing, pl_make_scalar (graph, scores->type->dtype, penalty)));
}

const PlNode *
pl_attention_mix (PlGraph *graph, const PlNode *weights, const PlNode *value)
{
  const PlNode *wide = widened (graph, value);

  return pl_make_cast (graph,
                       multiply_grouped (graph, pl_make_cast (graph, weights, wide->type->dtype), wide),
                       value->type->dtype);
}

/* As [batch, sequence, pairs], with an axis of 1 for the heads, and another within an interleaved pair. */
static const PlNode *
spread_angles (PlGraph *graph, const PlNode *table, const PlType *like, int sequence_axis)
{
  PlDim dims[] = { table->type->dims[0], 1, 1, table->type->dims[2], 1 };

  dims[sequence_axis] = table->type->dims[1];
  return pl_make_cast (graph, pl_make_reshape (graph, table, like->rank == 5 ? 5 : 4, dims), like->dtype);
}

/* The first members of the pairs are the first half of @x along its last axis. */
static const PlNode *
turn_halves (PlGraph *graph, const PlNode *x, gint64 half, const PlNode *cos, const PlNode *sin)
{
  int axis = MAX (x->type->rank - 1, 0);
  const PlNode *first = pl_make_slice (graph, x, axis, 0, half);
  const PlNode *second = pl_make_slice (graph, x, axis, half, 2 * half);
  const PlNode *real = PL_MAKE (graph, "Mul", first, cos);
  const PlNode *imaginary = PL_MAKE (graph, "Mul", first, sin);

  real = PL_MAKE (graph, "Sub", real, PL_MAKE (graph, "Mul", second, sin));
  imaginary = PL_MAKE (graph, "Add", imaginary, PL_MAKE (graph, "Mul", second, cos));
  return PL_MAKE_WITH (graph, "Concat", PL_ATTRS (PL_INT ("axis", axis)), real, imaginary);
}

const PlNode *
pl_attention_rotate (PlGraph *graph, const PlNode *x, int sequence_axis, const PlNode *cos, const PlNode *sin,
                     gboolean interleaved)
{
  const PlDim *dims = x->type->dims;
  PlDim n_pairs = cos->type->dims[2];
  const PlNode *turned;

  /* The type is the same either way, and the sizes are known before this runs. */
  if (n_pairs <= 0 || dims[3] < 0)
    return x;
  turned = widened (graph, pl_make_slice (graph, x, 3, 0, 2 * n_pairs));
  if (interleaved)
    turned = pl_make_reshape (graph, turned, 5, (PlDim[]) { dims[0], dims[1], dims[2], n_pairs, 2 });
  cos = spread_angles (graph, cos, turned->type, sequence_axis);
  sin = spread_angles (graph, sin, turned->type, sequence_axis);
  turned = turn_halves (graph, turned, interleaved ? 1 : n_pairs, cos, sin);
  turned = pl_make_reshape (graph, turned, 4, (PlDim[]) { dims[0], dims[1], dims[2], 2 * n_pairs });
  turned = pl_make_cast (graph, turned, x->type->dtype);
  if (2 * n_pairs == dims[3])
    return turned;
  return PL_MAKE_WITH (graph, "Concat", PL_ATTRS (PL_INT ("axis", 3)), turned,
                       pl_make_slice (graph, x, 3, 2 * n_pairs, dims[3]));
}

double
pl_attention_flops (const PlNode *node, PlDim n_keys)
{
  return 4.0 * (double) pl_type_count (pl_first_result_type (node)) * (double) n_keys;
}
