#include "compiler/passes/graph/pl-rules.h"

#include "compiler/loops/pl-nest.h"

#include <math.h>

const PlNode *
pl_match (PlGraph *graph, const PlNode *node, guint operand, const char *op)
{
  const PlNode *found = node ? pl_graph_operand (graph, node, operand) : NULL;

  return pl_node_is (found, op) ? found : NULL;
}

const PlNode *
pl_match_either (PlGraph *graph, const PlNode *node, const char *outer, const char *op, const PlNode **other)
{
  for (guint i = 0; pl_node_is (node, outer) && i < 2; i++)
    if (pl_match (graph, node, i, op))
      {
        *other = pl_graph_operand (graph, node, 1 - i);
        return pl_graph_operand (graph, node, i);
      }
  return NULL;
}

double
pl_scalar_of (PlGraph *graph, const PlNode *node)
{
  gboolean single =
      pl_constant_of (node) && pl_type_count (node->type) == 1 && pl_dtype_size (node->type->dtype);
  g_autoptr (PlValue) value =
      single ? pl_constant_evaluate (pl_context_of (graph), pl_constant_of (node), NULL) : NULL;

  return value ? pl_value_get_float (value, 0) : NAN;
}

gboolean
pl_is_about (PlGraph *graph, const PlNode *node, double number)
{
  return fabs (pl_scalar_of (graph, node) - number) <= 2e-7 * fabs (number);
}

static gboolean
lies_within (const PlGraph *graph, const PlNode *node, PlId region)
{
  while (node && node->scope != region)
    node = pl_graph_get (graph, node->scope);
  return node != NULL;
}

GPtrArray *
pl_region_members (const PlGraph *graph, const PlNode *region)
{
  typedef struct
  {
    const PlNode *node;
    guint next;
  } Visit;

  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (Visit));
  GPtrArray *members = g_ptr_array_new ();

  g_array_append_vals (stack, &(Visit) { region }, 1);
  while (stack->len)
    {
      Visit *top = &g_array_index (stack, Visit, stack->len - 1);
      const PlNode *operand = pl_graph_operand (graph, top->node, top->next);

      if (top->next++ == top->node->n_operands)
        {
          if (top->node != region)
            g_ptr_array_add (members, (gpointer) top->node);
          g_array_set_size (stack, stack->len - 1);
        }
      else if (lies_within (graph, operand, region->id) && g_hash_table_add (seen, (gpointer) operand))
        g_array_append_vals (stack, &(Visit) { operand }, 1);
    }
  return members;
}

void
pl_copy_members (PlGraph *graph, GPtrArray *members, PlId from, PlId to, GHashTable *map)
{
  g_autoptr (GHashTable) scopes = g_hash_table_new (NULL, NULL);

  g_hash_table_insert (scopes, GUINT_TO_POINTER (from), GUINT_TO_POINTER (to));
  for (guint i = 0; i < members->len; i++)
    if (pl_node_is (members->pdata[i], "Region"))
      g_hash_table_insert (scopes, GUINT_TO_POINTER (((const PlNode *) members->pdata[i])->id),
                           GUINT_TO_POINTER (pl_graph_reserve (graph)));

  for (guint i = 0; i < members->len; i++)
    {
      const PlNode *member = members->pdata[i];
      g_autofree PlId *operands = g_new0 (PlId, member->n_operands + 1);
      PlId reserved = GPOINTER_TO_UINT (g_hash_table_lookup (scopes, GUINT_TO_POINTER (member->id)));
      PlNode draft = *pl_mapped (map, member);
      const PlNode *copy;

      for (guint k = 0; k < member->n_operands; k++)
        if (member->operands[k] != PL_ID_NONE)
          operands[k] = pl_mapped (map, pl_graph_operand (graph, member, k))->id;
      draft.operands = operands;
      draft.scope = GPOINTER_TO_UINT (g_hash_table_lookup (scopes, GUINT_TO_POINTER (member->scope)));
      copy = reserved ? pl_graph_fill (graph, reserved, &draft) : pl_graph_draft (graph, &draft);
      pl_graph_bequeath (graph, member, copy);
      g_hash_table_insert (map, (gpointer) member, (gpointer) copy);
    }
}

const PlNode *
pl_inline_region (PlGraph *graph, const PlNode *owner, const PlNode *region)
{
  g_autoptr (GPtrArray) members = pl_region_members (graph, region);
  g_autoptr (GHashTable) map = g_hash_table_new (NULL, NULL);
  guint n_results = (guint) pl_count_results (owner);
  g_autofree const PlNode **results = g_new (const PlNode *, n_results);

  pl_copy_members (graph, members, region->id, owner->scope, map);
  for (guint i = 0; i < n_results; i++)
    {
      if (!pl_graph_operand (graph, region, i))
        return pl_reject (
            graph, _ ("It has more outputs than its function or branch gives. Export the model again."));
      results[i] = pl_mapped (map, pl_graph_operand (graph, region, i));
    }
  return n_results == 1 ? results[0] : pl_make (graph, "Tuple", n_results, results, 0, NULL);
}

gboolean
pl_is_in_kernel (const PlGraph *graph, const PlNode *node)
{
  const PlNode *region = pl_graph_get (graph, node->scope);

  return region && (pl_node_is (region, "Kernel") || g_strcmp0 (region->label, "fused") == 0);
}

gboolean
pl_becomes_loops (const PlNode *node)
{
  return pl_is_lowered (node) && !pl_is_deferred (node);
}

const PlNode *
pl_rule_pick_from_tuple (PlGraph *graph, const PlNode *node)
{
  const PlNode *tuple = pl_match (graph, node, 0, "Tuple");

  return tuple ? pl_graph_operand (graph, tuple, (guint) pl_node_get_int (node, "index", 0)) : NULL;
}
