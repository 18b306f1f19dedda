#include "core/tree/pl-work.h"

#include "core/tree/pl-tree-private.h"

static guint8
get_roles (const PlTree *tree, const PlRow *row)
{
  guint index = pl_structure_index (tree->structure, row->id);

  return index == PL_INDEX_NONE ? 0 : tree->structure->roles[index];
}

/* A leaf is read by its users, whose figures include it. */
static PlWork
get_own_work (const PlTree *tree, const PlRow *row)
{
  guint index = row->is_repeat ? PL_INDEX_NONE : pl_structure_index (tree->structure, row->id);

  if (index == PL_INDEX_NONE || tree->structure->roles[index] & PL_ROLE_LEAF)
    return (PlWork) { 0 };
  return (PlWork) { tree->structure->nodes[index]->flops, tree->structure->nodes[index]->bytes };
}

static gboolean
is_some (PlWork work)
{
  return work.flops > 0 || work.bytes > 0;
}

/* A kernel is counted in its calls, and a region in an owner that has figures of its own. */
static gboolean
is_counted_elsewhere (const PlTree *tree, const PlRow *row)
{
  guint8 roles = get_roles (tree, row);

  if (roles & PL_ROLE_KERNEL)
    return pl_structure_count_users (tree->structure, pl_structure_index (tree->structure, row->id)) > 0;
  return roles & PL_ROLE_REGION && is_some (get_own_work (tree, pl_tree_get_row (tree, row->parent)));
}

PlWork *
pl_work_add_up (const PlTree *tree)
{
  PlWork *totals = g_new0 (PlWork, pl_tree_get_n_rows (tree) + 1);

  for (guint i = pl_tree_get_n_rows (tree); i-- > 0;)
    {
      const PlRow *row = pl_tree_get_row (tree, i);
      PlWork own = get_own_work (tree, row);

      if (get_roles (tree, row) & PL_ROLE_SEQUENCE && is_some (own))
        totals[i] = own;
      else
        totals[i] = (PlWork) { totals[i].flops + own.flops, totals[i].bytes + own.bytes };
      if (row->parent == PL_ROW_NONE || is_counted_elsewhere (tree, row))
        continue;
      totals[row->parent].flops += totals[i].flops;
      totals[row->parent].bytes += totals[i].bytes;
    }
  return totals;
}

PlWork
pl_work_of_row (const PlTree *tree, const PlWork *totals, guint row, gboolean is_folded)
{
  const PlRow *at = pl_tree_get_row (tree, row);
  PlWork own = get_own_work (tree, at);

  if (is_folded || at->kind == PL_ROW_MODULE || get_roles (tree, at) & PL_ROLE_SEQUENCE)
    return totals[row];
  /* A fused group without figures has those of the region that is merged into its row. */
  if (!is_some (own) && at->end > row + 1 && pl_tree_get_row (tree, row + 1)->is_merged)
    return totals[row + 1];
  return own;
}
