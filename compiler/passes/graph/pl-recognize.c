/* Finds operators that an exporter wrote out as arithmetic. */
#include "compiler/passes/graph/pl-rules.h"

#include <math.h>

/* The x of 1 + erf (x / √2). */
static const PlNode *
match_erf_curve (PlGraph *graph, const PlNode *node)
{
  const PlNode *one = NULL, *x = NULL;
  const PlNode *erf = pl_match_either (graph, node, "Add", "Erf", &one);
  const PlNode *quotient = pl_match (graph, erf, 0, "Div");

  if (!erf || !pl_is_about (graph, one, 1))
    return NULL;
  if (quotient)
    return pl_is_about (graph, pl_graph_operand (graph, quotient, 1), G_SQRT2)
               ? pl_graph_operand (graph, quotient, 0)
               : NULL;
  return pl_is_about (graph, pl_match_either (graph, pl_graph_operand (graph, erf, 0), "Mul", "Const", &x),
                      1 / G_SQRT2)
             ? x
             : NULL;
}

/* 0.5 × x × (1 + erf (x / √2)), with the three factors grouped in any way. */
static const PlNode *
recognize_gelu (PlGraph *graph, const PlNode *node)
{
  for (guint side = 0; side < 2; side++)
    {
      const PlNode *inner = pl_match (graph, node, side, "Mul");
      const PlNode *factors[3];

      if (!inner)
        continue;
      factors[0] = pl_graph_operand (graph, node, 1 - side);
      factors[1] = pl_graph_operand (graph, inner, 0);
      factors[2] = pl_graph_operand (graph, inner, 1);
      for (int i = 0; i < 3; i++)
        {
          const PlNode *x = match_erf_curve (graph, factors[i]), *a = factors[(i + 1) % 3],
                       *b = factors[(i + 2) % 3];

          if (x && x->type == node->type && (x == a || x == b) && pl_is_about (graph, x == a ? b : a, 0.5))
            return PL_MAKE (graph, "Gelu", x);
        }
    }
  return NULL;
}

/* The operand of a mean over the last axis that keeps that axis. */
static const PlNode *
match_row_mean (PlGraph *graph, const PlNode *node)
{
  PlInts axes;

  if (!pl_node_is (node, "ReduceMean") || !pl_is_determined (graph, node)
      || !pl_node_get_int (node, "keepdims", 1))
    return NULL;
  if (!pl_static_ints (graph, node, 1, "axes", &axes) || axes.n != 1
      || (axes.at[0] != -1 && axes.at[0] != node->type->rank - 1))
    return NULL;
  return pl_graph_operand (graph, node, 0);
}

/* The x of √(mean (x × x) + epsilon). */
static const PlNode *
match_root_mean_square (PlGraph *graph, const PlNode *node, double *epsilon)
{
  const PlNode *small = NULL;
  const PlNode *mean = pl_node_is (node, "Sqrt") ? pl_match_either (graph, pl_graph_operand (graph, node, 0),
                                                                    "Add", "ReduceMean", &small)
                                                 : NULL;
  const PlNode *square = match_row_mean (graph, mean);

  *epsilon = pl_scalar_of (graph, small);
  return pl_node_is (square, "Mul") && square->operands[0] == square->operands[1] && !isnan (*epsilon)
             ? pl_graph_operand (graph, square, 0)
             : NULL;
}

/* The x of x / rms (x), or of x × (1 / rms (x)). */
static const PlNode *
match_normalized (PlGraph *graph, const PlNode *node, double *epsilon)
{
  const PlNode *x = pl_graph_operand (graph, node, 0);
  const PlNode *inverse = pl_match_either (graph, node, "Mul", "Reciprocal", &x);
  const PlNode *divisor = inverse                    ? pl_graph_operand (graph, inverse, 0)
                          : pl_node_is (node, "Div") ? pl_graph_operand (graph, node, 1)
                                                     : NULL;

  return divisor && match_root_mean_square (graph, divisor, epsilon) == x ? x : NULL;
}

static const PlNode *
recognize_normalization (PlGraph *graph, const PlNode *node)
{
  for (guint side = 0; side < 2 && pl_type_is_static (node->type) && pl_dtype_is_float (node->type->dtype);
       side++)
    {
      const PlNode *scale = pl_graph_operand (graph, node, 1 - side);
      double epsilon = 0;
      const PlNode *x = match_normalized (graph, pl_graph_operand (graph, node, side), &epsilon);
      const PlNode *uncentred =
          pl_node_is (x, "Sub") ? match_row_mean (graph, pl_graph_operand (graph, x, 1)) : NULL;
      gboolean centred = uncentred && uncentred->id == x->operands[0];

      if (x && x->type == node->type)
        return PL_MAKE_WITH (graph, centred ? "LayerNormalization" : "RMSNormalization",
                             PL_ATTRS (PL_FLOAT ("epsilon", epsilon)), centred ? uncentred : x, scale);
    }
  return NULL;
}

static const PlNode *
absorb_norm_bias (PlGraph *graph, const PlNode *node)
{
  const PlNode *bias = NULL;
  const PlNode *norm = pl_match_either (graph, node, "Add", "LayerNormalization", &bias);

  if (!norm || norm->n_operands != 2 || norm->type != node->type || !pl_node_is (bias, "Const")
      || pl_graph_count_uses (graph, norm) != 1)
    return NULL;
  return pl_make (graph, norm->op->name,
                  PL_NODES (pl_graph_operand (graph, norm, 0), pl_graph_operand (graph, norm, 1), bias),
                  norm->n_attrs, norm->attrs);
}

static const PlRule rules[] = {
  { "recognize-gelu", "Mul", recognize_gelu, 2, N_ ("Finds a GELU written with Erf.") },
  { "recognize-normalization", "Mul", recognize_normalization, 2,
    N_ ("Finds a layer or RMS normalization written with ReduceMean.") },
  { "absorb-norm-bias", "Add", absorb_norm_bias, 2,
    N_ ("Makes an added constant the bias of a layer normalization.") },
  { NULL },
};

const PlPass pl_pass_recognize = {
  "recognize", N_ ("Finds GELUs and normalizations that the exporter wrote out as arithmetic."), rules
};
