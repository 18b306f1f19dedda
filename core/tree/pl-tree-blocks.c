/* Finds the modules that repeat an earlier one: the same operators, attributes and types, joined alike. */
#include "core/tree/pl-tree-private.h"

typedef struct
{
  const PlTree *tree;
  guint64 *hashes; /* by row: of what it says, apart from names and ids */
  guint *ordinals; /* by row: its place among the rows that count, or PL_ROW_NONE */
} Shapes;

static guint64
mix (guint64 hash, guint64 value)
{
  hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
  return hash ^ hash >> 29;
}

static guint64
hash_row (const PlTree *tree, const PlRow *row)
{
  guint index = pl_structure_index (tree->structure, row->id);
  guint8 roles;
  PlNode node;

  if (index == PL_INDEX_NONE)
    return row->kind;
  roles = tree->structure->roles[index];
  node = *tree->structure->nodes[index];
  /* The first block reads an input where the others read the block before. */
  if (row->kind == PL_ROW_REFERENCE || roles & PL_ROLE_INPUT)
    return mix (PL_ROW_REFERENCE, roles & PL_ROLE_KERNEL ? row->id : 0);
  /* Where a result lies in memory, and what a weight holds, are no part of the structure. */
  if (roles & PL_ROLE_CALL || (roles & PL_ROLE_CONSTANT && node.type->dtype != PL_I64))
    node.n_attrs = 0;
  node.n_operands = 0;
  return mix (pl_node_hash_value (&node), GPOINTER_TO_SIZE (node.type));
}

/* Kernels do not count, because only the first block that calls one spells it out. */
static void
measure_rows (Shapes *self)
{
  guint count = 0;

  for (guint i = 0; i < self->tree->rows->len;)
    {
      const PlRow *row = pl_tree_get_row (self->tree, i);

      if (row->kind == PL_ROW_KERNEL)
        i = row->end;
      else
        {
          self->hashes[i] = hash_row (self->tree, row);
          self->ordinals[i++] = count++;
        }
    }
}

/* 0 for a heading with no nodes of its own. */
static guint64
hash_block (const Shapes *self, guint heading)
{
  const PlRow *top = pl_tree_get_row (self->tree, heading);
  gboolean has_nodes = FALSE;
  guint64 hash = 0;

  for (guint i = heading + 1; i < top->end; i++)
    {
      const PlRow *row = pl_tree_get_row (self->tree, i);
      guint target = row->kind == PL_ROW_REFERENCE ? pl_tree_find (self->tree, row->id) : PL_ROW_NONE;

      if (self->ordinals[i] == PL_ROW_NONE)
        continue;
      has_nodes |= row->kind == PL_ROW_NODE;
      hash = mix (mix (hash, self->hashes[i]), (guint64) (row->depth - top->depth));
      if (target > heading && target < top->end && self->ordinals[target] != PL_ROW_NONE)
        hash = mix (hash, self->ordinals[target] - self->ordinals[heading]);
    }
  return has_nodes ? hash | 1 : 0;
}

void
pl_tree_find_repeated_blocks (PlTree *self)
{
  guint n_rows = self->headings->len ? self->rows->len : 0;
  g_autofree guint64 *hashes = g_new0 (guint64, n_rows + 1);
  g_autofree guint *ordinals = pl_indices_new (n_rows);
  g_autofree guint64 *blocks = g_new0 (guint64, self->headings->len + 1);
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_int64_hash, g_int64_equal);
  Shapes shapes = { self, hashes, ordinals };

  if (n_rows)
    measure_rows (&shapes);
  for (guint i = 0; i < self->headings->len; i++)
    {
      PlHeading *heading = &g_array_index (self->headings, PlHeading, i);
      const PlHeading *first;

      blocks[i] = hash_block (&shapes, heading->row);
      first = blocks[i] ? g_hash_table_lookup (firsts, &blocks[i]) : NULL;
      heading->same_as = first && first->module != heading->module ? first->module : PL_MODULE_ROOT;
      if (!first)
        g_hash_table_insert (firsts, &blocks[i], heading);
    }
}
