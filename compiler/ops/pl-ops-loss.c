/* Classification losses. */
#include "compiler/ops/pl-families.h"

enum
{
  MEAN,
  SUM,
  NONE
};

static int
read_reduction (PlGraph *graph, const PlNode *node)
{
  return pl_choice_attribute (graph, node, "reduction", (const char *[]) { "mean", "sum", "none", NULL });
}

static const PlType *
likelihood_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *scores = pl_operand_type (graph, node, 0), *labels = pl_operand_type (graph, node, 1);
  int reduction = read_reduction (graph, node);

  if (reduction < 0 || !pl_check_rank (graph, node, 0, 2, PL_MAX_RANK)
      || !pl_check_rank (graph, node, 1, scores->rank - 1, scores->rank - 1)
      || !pl_check_rank (graph, node, 2, 1, 1) || !pl_check_vector (graph, node, 2, scores->dims[1])
      || !pl_check_same_dtype (graph, node, 0, 2))
    return NULL;
  for (int i = 0; i < labels->rank; i++)
    if (pl_dims_clash (labels->dims[i], scores->dims[i ? i + 1 : 0]) || !pl_dtype_is_integer (labels->dtype))
      return pl_reject_operand (graph, node, 1);
  return pl_type_tensor (scores->dtype, reduction == NONE ? labels->rank : 0, labels->dims);
}

static const PlType *
cross_entropy_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *loss = likelihood_infer (graph, node);

  return loss ? pl_type_compound (PL_KIND_TUPLE, 2, (const PlType *[]) { loss, pl_infer_same (graph, node) })
              : NULL;
}

/* @ignored may be NULL for nowhere. */
static const PlNode *
zero_where (PlGraph *graph, const PlNode *ignored, const PlNode *x)
{
  return ignored ? PL_MAKE (graph, "Where", ignored, pl_make_scalar (graph, x->type->dtype, 0), x) : x;
}

static const PlNode *
total (PlGraph *graph, const PlNode *x)
{
  return PL_MAKE_WITH (graph, "ReduceSum", PL_ATTRS (PL_INT ("keepdims", 0)), x);
}

static const PlNode *
pick_labelled (PlGraph *graph, const PlNode *scores, const PlNode *labels)
{
  const PlNode *class_axis = pl_make_ints (graph, 1, &(gint64) { 1 });
  const PlNode *picked = PL_MAKE_WITH (graph, "GatherElements", PL_ATTRS (PL_INT ("axis", 1)), scores,
                                       PL_MAKE (graph, "Unsqueeze", labels, class_axis));

  return PL_MAKE (graph, "Squeeze", picked, class_axis);
}

static const PlNode *
make_loss (PlGraph *graph, const PlNode *node, const PlNode *log_probabilities)
{
  const PlType *shape = pl_operand_type (graph, node, 1);
  const PlNode *labels = pl_make_cast (graph, pl_graph_operand (graph, node, 1), PL_I64);
  const PlNode *weights = pl_graph_operand (graph, node, 2), *ignored = NULL, *loss;
  PlDtype stored = pl_operand_type (graph, node, 0)->dtype, dtype = pl_compute_dtype (stored);
  gint64 ignored_label = pl_node_get_int (node, "ignore_index", 0);
  int reduction = read_reduction (graph, node);

  if (pl_node_find_attr (node, "ignore_index"))
    ignored = PL_MAKE (graph, "Equal", labels, pl_make_ints (graph, 1, &ignored_label));
  labels = zero_where (graph, ignored, labels);
  weights = weights ? PL_MAKE (graph, "Gather", pl_make_cast (graph, weights, dtype), labels)
                    : PL_MAKE (graph, "Expand", pl_make_scalar (graph, dtype, 1),
                               pl_make_ints (graph, shape->rank, shape->dims));
  loss =
      PL_MAKE (graph, "Neg", pl_make_cast (graph, pick_labelled (graph, log_probabilities, labels), dtype));
  loss = zero_where (graph, ignored, PL_MAKE (graph, "Mul", loss, weights));
  if (reduction != NONE)
    loss = total (graph, loss);
  if (reduction == MEAN)
    loss = PL_MAKE (graph, "Div", loss, total (graph, zero_where (graph, ignored, weights)));
  return pl_make_cast (graph, loss, stored);
}

static const PlNode *
likelihood_expand (PlGraph *graph, const PlNode *node)
{
  return make_loss (graph, node, pl_graph_operand (graph, node, 0));
}

static double
likelihood_flops (PlGraph *graph, const PlNode *node)
{
  return 3.0 * (double) pl_type_count (pl_operand_type (graph, node, 1));
}

static const PlNode *
cross_entropy_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *log_probabilities =
      PL_MAKE_WITH (graph, "LogSoftmax", PL_ATTRS (PL_INT ("axis", 1)), pl_graph_operand (graph, node, 0));
  const PlNode *loss = make_loss (graph, node, log_probabilities);

  return pl_count_results (node) == 1 ? loss : PL_MAKE (graph, "Tuple", loss, log_probabilities);
}

static double
cross_entropy_flops (PlGraph *graph, const PlNode *node)
{
  return 5.0 * (double) pl_type_count (pl_operand_type (graph, node, 0)) + likelihood_flops (graph, node);
}

const PlOpDef pl_loss_ops[] = {
  { "NegativeLogLikelihoodLoss", N_ ("The negated log-probability of each sample’s true class."), 2, 3,
    PL_WHOLE, PL_SYMBOLIC, likelihood_infer, .expand = likelihood_expand, .flops = likelihood_flops },
  { "SoftmaxCrossEntropyLoss", N_ ("The negated logarithm of the softmax at each sample’s true class."), 2, 3,
    PL_WHOLE, PL_SYMBOLIC, cross_entropy_infer, .expand = cross_entropy_expand,
    .flops = cross_entropy_flops },
  { NULL },
};
