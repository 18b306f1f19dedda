/* Names for rows that hold in another compile, where ids do not. */
#include "core/tree/pl-tree.h"

static guint64
mix (guint64 hash, const char *text)
{
  for (; text && *text; text++)
    hash = (hash ^ (guchar) *text) * 0x100000001b3u;
  return hash * 0x100000001b3u;
}

static guint64
describe_row (const PlTree *self, guint row)
{
  const PlLoadedStage *stage = pl_tree_get_stage (self);
  const PlNode *node = pl_tree_get_node (self, row);
  gint64 source;

  if (pl_tree_get_row (self, row)->kind != PL_ROW_NODE)
    return pl_tree_get_key (self, row);
  source = pl_origins_first (stage->origins, node->origin);
  return mix (mix (mix (1, source < 0 ? NULL : stage->model->sources[source]->name), node->op->name),
              node->label);
}

guint64 *
pl_tree_dup_lasting_keys (const PlTree *self)
{
  guint64 *keys = g_new0 (guint64, pl_tree_get_n_rows (self) + 1);
  g_autoptr (GHashTable) counts = g_hash_table_new (NULL, NULL);

  for (guint row = 0; row < pl_tree_get_n_rows (self); row++)
    if (pl_tree_get_row (self, row)->has_children)
      {
        guint64 description = describe_row (self, row);
        gsize count = GPOINTER_TO_SIZE (g_hash_table_lookup (counts, GSIZE_TO_POINTER (description))) + 1;

        g_hash_table_insert (counts, GSIZE_TO_POINTER (description), GSIZE_TO_POINTER (count));
        keys[row] = description + count * 0x9e3779b97f4a7c15u;
      }
  return keys;
}
