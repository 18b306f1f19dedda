/* Rewrites that leave less to do, and fewer spellings for later passes to know. */
#include "compiler/passes/graph/pl-rules.h"

#include <math.h>

static gboolean
is_reshape (const PlNode *node)
{
  return pl_node_is (node, "Reshape") || pl_node_is (node, "Flatten") || pl_node_is (node, "Squeeze")
         || pl_node_is (node, "Unsqueeze");
}

static const PlNode *
if_same_type (const PlNode *node, const PlNode *replacement)
{
  return replacement && replacement->type == node->type && pl_type_is_static (node->type) ? replacement
                                                                                          : NULL;
}

static const PlNode *
remove_identity (PlGraph *graph, const PlNode *node)
{
  const PlNode *x = pl_graph_operand (graph, node, 0);

  if (pl_node_is (node, "Identity"))
    return x;
  return is_reshape (node) || pl_node_is (node, "Cast") || pl_node_is (node, "Expand")
                 || pl_node_is (node, "Tile") || (pl_node_is (node, "Concat") && node->n_operands == 1)
             ? if_same_type (node, x)
             : NULL;
}

static const PlNode *
merge_reshapes (PlGraph *graph, const PlNode *node)
{
  const PlNode *inner = is_reshape (node) ? pl_graph_operand (graph, node, 0) : NULL;

  if (!is_reshape (inner) || !pl_type_is_static (node->type) || !pl_is_determined (graph, inner))
    return NULL;
  return pl_make_reshape (graph, pl_graph_operand (graph, inner, 0), node->type->rank, node->type->dims);
}

/* transpose (transpose (x, p), q) → transpose (x, r), where r[i] = p[q[i]] */
static const PlNode *
merge_transposes (PlGraph *graph, const PlNode *node)
{
  const PlNode *inner = pl_match (graph, node, 0, "Transpose");
  guint n_inner = 0, rank;
  const gint64 *p = inner ? pl_node_get_ints (inner, "perm", &n_inner) : NULL;
  const gint64 *q = pl_node_get_ints (node, "perm", &rank);
  gint64 r[PL_MAX_RANK];

  if (!p || !q || rank != n_inner || (int) rank != node->type->rank)
    return NULL;
  for (guint i = 0; i < rank; i++)
    r[i] = (p[(q[i] + rank) % rank] + rank) % rank;
  return pl_make_transpose (graph, pl_graph_operand (graph, inner, 0), r);
}

/* x × 1, x / 1 and x¹ → x */
static const PlNode *
remove_unit (PlGraph *graph, const PlNode *node)
{
  gboolean commutes = pl_node_is (node, "Mul");

  if (!commutes && !pl_node_is (node, "Div") && !pl_node_is (node, "Pow"))
    return NULL;
  for (guint unit = commutes ? 0 : 1; unit < 2; unit++)
    if (pl_scalar_of (graph, pl_graph_operand (graph, node, unit)) == 1)
      return if_same_type (node, pl_graph_operand (graph, node, 1 - unit));
  return NULL;
}

/* x² → x × x, x³ → x × x × x */
static const PlNode *
multiply_out_power (PlGraph *graph, const PlNode *node)
{
  const PlNode *x = if_same_type (node, pl_graph_operand (graph, node, 0));
  double exponent = pl_scalar_of (graph, pl_graph_operand (graph, node, 1));
  const PlNode *square = x && (exponent == 2 || exponent == 3) ? PL_MAKE (graph, "Mul", x, x) : NULL;

  return square && exponent == 3 ? PL_MAKE (graph, "Mul", square, x) : square;
}

/* Bounds in attributes become part of the code, and need no buffers. */
static const PlNode *
inline_clip_bounds (PlGraph *graph, const PlNode *node)
{
  double low =
      pl_graph_operand (graph, node, 1) ? pl_scalar_of (graph, pl_graph_operand (graph, node, 1)) : -INFINITY;
  double high =
      pl_graph_operand (graph, node, 2) ? pl_scalar_of (graph, pl_graph_operand (graph, node, 2)) : INFINITY;

  if (node->n_operands == 1 || isnan (low) || isnan (high) || !pl_dtype_is_float (node->type->dtype))
    return NULL;
  return PL_MAKE_WITH (graph, "Clip", PL_ATTRS (PL_FLOAT ("min", low), PL_FLOAT ("max", high)),
                       pl_graph_operand (graph, node, 0));
}

static const PlRule rules[] = {
  { "remove-identity", NULL, remove_identity, 1, N_ ("Removes an operator that changes nothing.") },
  { "merge-reshapes", NULL, merge_reshapes, 1, N_ ("Makes one reshape of two.") },
  { "merge-transposes", "Transpose", merge_transposes, 1, N_ ("Makes one transpose of two.") },
  { "remove-unit", NULL, remove_unit, 1, N_ ("Removes a factor, divisor or exponent of 1.") },
  { "multiply-out-power", "Pow", multiply_out_power, 1, N_ ("Computes a square or a cube by multiplying.") },
  { "inline-clip-bounds", "Clip", inline_clip_bounds, 1, N_ ("Makes constant bounds part of the operator.") },
  { NULL },
};

const PlPass pl_pass_canonicalize = {
  "canonicalize", N_ ("Removes what changes nothing, and merges chains of reshapes and transposes."), rules
};
