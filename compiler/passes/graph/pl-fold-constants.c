#include "compiler/ops/pl-ops-sequence.h"
#include "compiler/passes/graph/pl-rules.h"

/* Folding may make this much more than it reads. Beyond that, computing the value in each run costs less than
 * keeping it. */
#define GROWTH_BUDGET_BYTES ((gint64) 16 << 20)
/* Values this small are computed at once, so that the tree can show them. */
#define SHOWN_ELEMENTS 8
#define DERIVED "from "

/* It is no longer that weight, but people look for it under that name. */
static char *
name_after_largest (PlGraph *graph, const PlNode *node)
{
  const PlNode *largest = NULL;

  for (guint i = 0; i < node->n_operands; i++)
    {
      const PlNode *operand = pl_graph_operand (graph, node, i);

      if (operand && (!largest || pl_type_count (operand->type) > pl_type_count (largest->type)))
        largest = operand;
    }
  if (!largest || !largest->label || pl_type_count (largest->type) != pl_type_count (node->type)
      || pl_type_count (node->type) <= SHOWN_ELEMENTS)
    return NULL;
  return g_strconcat (g_str_has_prefix (largest->label, DERIVED) ? "" : DERIVED, largest->label, NULL);
}

const PlNode *
pl_rule_fold_constant (PlGraph *graph, const PlNode *node)
{
  PlConstant *constant = pl_constant_of (node);
  g_autoptr (GError) error = NULL;
  g_autoptr (PlValue) value = NULL;
  g_autofree char *name = NULL;
  gint64 read = 0;

  if (!constant || pl_node_is (node, "Const") || pl_node_is (node, "Input"))
    return NULL;
  for (guint i = 0; i < node->n_operands; i++)
    {
      const PlNode *operand = pl_graph_operand (graph, node, i);

      if (operand && !pl_node_is (operand, "Const") && !pl_node_is (operand, "Input") && !constant->value)
        return NULL;
      read += operand ? MAX (pl_type_bytes (operand->type), 0) : 0;
    }
  if (pl_definition (node)->flags & PL_NO_FOLD)
    return pl_graph_decline (graph, node, _ ("not folded: later passes read the quantization from it"));
  if (pl_type_bytes (node->type) > 4 * read + GROWTH_BUDGET_BYTES)
    return pl_graph_decline (graph, node, _ ("not folded: %s is much larger than what it is made from"),
                             node->type->text);

  /* Sizes that depend on the data are known once it has been computed. */
  if (node->type->kind == PL_KIND_TENSOR && pl_type_count (node->type) <= SHOWN_ELEMENTS)
    {
      value = pl_constant_evaluate (pl_context_of (graph), constant, &error);
      if (!value)
        return pl_graph_decline (graph, node, _ ("not folded: %s"), error->message);
      if (value->type != constant->type)
        return pl_make_value (graph, g_steal_pointer (&value));
    }
  name = name_after_largest (graph, node);
  return pl_make_constant (graph, constant, name);
}

static const PlNode *
take_branch (PlGraph *graph, const PlNode *node)
{
  double condition = pl_scalar_of (graph, pl_graph_operand (graph, node, 0));

  if (condition != condition || node->type->kind == PL_KIND_UNKNOWN)
    return NULL;
  return pl_inline_region (graph, node, pl_graph_operand (graph, node, condition != 0 ? 1 : 2));
}

static const PlNode *
remove_unused (PlGraph *graph, const PlNode *node)
{
  return pl_graph_count_uses (graph, node) == 0 && !(node->op->flags & PL_OP_PINNED) ? pl_graph_erase ()
                                                                                     : NULL;
}

static const PlRule fold_rules[] = {
  PL_PICK_FROM_TUPLE_RULE,
  PL_FOLD_CONSTANT_RULE,
  { "pick-from-sequence", "SequenceAt", pl_pick_from_sequence, 1,
    N_ ("Takes a tensor straight from what its sequence is made of.") },
  { "take-branch", "If", take_branch, 1, N_ ("Keeps the branch that a constant condition picks.") },
  { NULL },
};

static const PlRule dead_rules[] = {
  { "remove-unused", NULL, remove_unused, PL_REQUIRED, N_ ("Removes a value that no output depends on.") },
  { NULL },
};

const PlPass pl_pass_fold_constants = { "fold-constants",
                                        N_ ("Computes at compile time what does not depend on the inputs."),
                                        fold_rules };

const PlPass pl_pass_remove_dead = { "remove-dead", N_ ("Removes what no output depends on."), dead_rules,
                                     .users_first = TRUE };
