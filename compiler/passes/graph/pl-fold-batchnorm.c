#include "compiler/passes/graph/pl-rules.h"

static gboolean
has_constant_parameters (PlGraph *graph, const PlNode *node)
{
  for (guint i = 1; i < node->n_operands; i++)
    if (pl_graph_operand (graph, node, i) && !pl_match (graph, node, i, "Const"))
      return FALSE;
  return TRUE;
}

static const PlNode *
parameter (PlGraph *graph, const PlNode *node, guint operand)
{
  return pl_make_cast (graph, pl_graph_operand (graph, node, operand), pl_compute_dtype (node->type->dtype));
}

/* norm (conv (x, w, b)) → conv (x, w × f, (b − mean) × f + shift), where f = scale / √(variance + epsilon) */
static const PlNode *
fold_into_conv (PlGraph *graph, const PlNode *node)
{
  const PlNode *conv = pl_match (graph, node, 0, "Conv");
  PlDtype dtype = node->type->dtype;
  const PlNode *epsilon, *factor, *weights, *bias;

  if (!pl_type_is_static (node->type) || pl_node_get_int (node, "training_mode", 0))
    return NULL;
  if (!conv)
    return pl_graph_decline (graph, node, _ ("not folded: it does not follow a convolution"));
  if (pl_graph_count_uses (graph, conv) > 1)
    return pl_graph_decline (graph, node, _ ("not folded: the convolution’s result has other users"));
  if (!has_constant_parameters (graph, conv) || !has_constant_parameters (graph, node))
    return pl_graph_decline (graph, node, _ ("not folded: the weights are not constants"));

  epsilon = pl_make_scalar (graph, pl_compute_dtype (dtype), pl_node_get_float (node, "epsilon", 1e-5));
  factor = PL_MAKE (graph, "Sqrt", PL_MAKE (graph, "Add", parameter (graph, node, 4), epsilon));
  factor = PL_MAKE (graph, "Div", parameter (graph, node, 1), factor);
  weights = pl_make_along_axis (graph, factor, 0, node->type->rank);
  weights = pl_make_cast (graph, PL_MAKE (graph, "Mul", parameter (graph, conv, 1), weights), dtype);

  bias = PL_MAKE (graph, "Neg", parameter (graph, node, 3));
  if (pl_graph_operand (graph, conv, 2))
    bias = PL_MAKE (graph, "Add", parameter (graph, conv, 2), bias);
  bias = PL_MAKE (graph, "Mul", bias, factor);
  bias = pl_make_cast (graph, PL_MAKE (graph, "Add", parameter (graph, node, 2), bias), dtype);
  return pl_make (graph, "Conv", PL_NODES (pl_graph_operand (graph, conv, 0), weights, bias), conv->n_attrs,
                  conv->attrs);
}

static const PlRule rules[] = {
  { "fold-batchnorm-into-conv", "BatchNormalization", fold_into_conv, 1,
    N_ ("Scales a convolution’s weights and bias instead of its result.") },
  PL_FOLD_CONSTANT_RULE,
  { NULL },
};

const PlPass pl_pass_fold_batchnorm = {
  "fold-batchnorm", N_ ("Moves each batch normalization into the weights of the convolution before it."),
  rules
};
