/* Decides where each node runs, and copies values across the borders. */
#include "compiler/passes/graph/pl-rules.h"
#include "compiler/placement/pl-target.h"

static const PlNode *
offload (PlGraph *graph, const PlNode *node)
{
  const PlTarget *target = pl_context_of (graph)->target;
  g_autofree char *refusal = NULL;

  if (!target->ops || pl_device_of (node) || pl_definition (node)->flags & PL_INTERNAL)
    return NULL;
  refusal = pl_target_refusal (graph, node);
  if (refusal)
    return pl_graph_decline (graph, node, _ ("stays on the CPU: %s"), refusal);
  return pl_with_attr (graph, node, PL_STRING ("device", target->name));
}

static gboolean
is_on_device (const PlNode *node)
{
  return pl_node_is (node, "ToDevice") || (pl_device_of (node) && !pl_is_deferred (node));
}

/* Constants go to the device once, when the program is loaded. */
static const PlNode *
copy_across (PlGraph *graph, const PlNode *node)
{
  gboolean on_device = pl_node_is (node, "ToHost") || (is_on_device (node) && !pl_node_is (node, "ToDevice"));

  for (guint i = 0; i < node->n_operands; i++)
    {
      const PlNode *operand = pl_graph_operand (graph, node, i);
      PlNode *copy;

      if (!operand || pl_node_is (operand, "Const") || pl_is_static_operand (node, i)
          || is_on_device (operand) == on_device)
        continue;
      pl_graph_set_scope (graph, operand->scope);
      copy = (PlNode *) PL_MAKE (graph, on_device ? "ToDevice" : "ToHost", operand);
      copy->origin = on_device ? node->origin : operand->origin;
      copy->bytes = (double) pl_type_bytes (operand->type);
      return pl_with_operand (graph, node, i, copy);
    }
  return NULL;
}

static const PlRule place_rules[] = {
  { "offload", NULL, offload, PL_REQUIRED, N_ ("Gives the accelerator an operator that it takes.") },
  { NULL },
};

static const PlRule transfer_rules[] = {
  { "copy-across", NULL, copy_across, PL_REQUIRED, N_ ("Copies an operand to where its user runs.") },
  { "share-copy", "ToDevice", pl_rule_share_common, 1,
    N_ ("Copies a value to the accelerator once for all its users.") },
  { "share-copy-back", "ToHost", pl_rule_share_common, 1,
    N_ ("Copies a value back once for all its users.") },
  { NULL },
};

const PlPass pl_pass_place = {
  "place", N_ ("Decides which operators run on the accelerator. The rest fall back to the CPU."), place_rules
};

const PlPass pl_pass_insert_transfers = {
  "insert-transfers", N_ ("Copies values between the CPU’s memory and the accelerator’s."), transfer_rules,
  .begin = pl_common_table_new, .end = pl_common_table_free
};
