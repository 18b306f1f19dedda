#include "core/tree/pl-outline.h"

struct PlFolds
{
  GHashTable *keys; /* of folded rows */
};

struct PlOutline
{
  PlTree *tree;
  PlFolds *folds;
  guint8 *folded; /* by row */
  guint *visible; /* ascending rows */
  guint n_visible;
};

PlFolds *
pl_folds_new (void)
{
  PlFolds *self = g_new (PlFolds, 1);

  self->keys = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  return self;
}

void
pl_folds_free (PlFolds *self)
{
  g_hash_table_unref (self->keys);
  g_free (self);
}

static gboolean
has_children (const PlOutline *self, guint row)
{
  return pl_tree_get_row (self->tree, row)->end > row + 1;
}

/* Returns how many more rows are visible than before. */
static int
list_visible (PlOutline *self)
{
  guint before = self->n_visible, n_rows = pl_tree_get_n_rows (self->tree);

  self->n_visible = 0;
  for (guint row = 0; row < n_rows;
       row = self->folded[row] ? pl_tree_get_row (self->tree, row)->end : row + 1)
    self->visible[self->n_visible++] = row;
  return (int) self->n_visible - (int) before;
}

PlOutline *
pl_outline_new (PlTree *tree, PlFolds *folds)
{
  guint n_rows = pl_tree_get_n_rows (tree);
  PlOutline *self = g_new (PlOutline, 1);

  *self = (PlOutline) { pl_tree_ref (tree), folds, g_new0 (guint8, n_rows + 1), g_new (guint, n_rows + 1) };
  for (guint row = 0; g_hash_table_size (folds->keys) && row < n_rows; row++)
    self->folded[row] = has_children (self, row)
                        && g_hash_table_contains (folds->keys, &(guint64) { pl_tree_get_key (tree, row) });
  list_visible (self);
  return self;
}

void
pl_outline_free (PlOutline *self)
{
  pl_tree_unref (self->tree);
  g_free (self->folded);
  g_free (self->visible);
  g_free (self);
}

PlTree *
pl_outline_get_tree (const PlOutline *self)
{
  return self->tree;
}

guint
pl_outline_get_n_visible (const PlOutline *self)
{
  return self->n_visible;
}

guint
pl_outline_get_row (const PlOutline *self, guint position)
{
  g_return_val_if_fail (position < self->n_visible, PL_ROW_NONE);

  return self->visible[position];
}

guint
pl_outline_get_position (const PlOutline *self, guint row)
{
  guint low = 0, high = self->n_visible;

  while (high - low > 1)
    {
      guint middle = low + (high - low) / 2;

      if (self->visible[middle] <= row)
        low = middle;
      else
        high = middle;
    }
  return low;
}

gboolean
pl_outline_is_folded (const PlOutline *self, guint row)
{
  return self->folded[row];
}

static void
record_fold (PlOutline *self, guint row, gboolean folded)
{
  guint64 key = pl_tree_get_key (self->tree, row);

  self->folded[row] = folded && has_children (self, row);
  if (self->folded[row])
    g_hash_table_add (self->folds->keys, g_memdup2 (&key, sizeof key));
  else
    g_hash_table_remove (self->folds->keys, &key);
}

int
pl_outline_set_folded (PlOutline *self, guint row, gboolean folded)
{
  record_fold (self, row, folded);
  return list_visible (self);
}

guint
pl_outline_reveal (PlOutline *self, guint row)
{
  if (self->visible[pl_outline_get_position (self, row)] == row)
    return 0;
  while ((row = pl_tree_get_row (self->tree, row)->parent) != PL_ROW_NONE)
    record_fold (self, row, FALSE);
  return (guint) list_visible (self);
}

void
pl_outline_set_all_folded (PlOutline *self, gboolean folded)
{
  g_hash_table_remove_all (self->folds->keys);
  for (guint row = 0; row < pl_tree_get_n_rows (self->tree); row++)
    if (has_children (self, row))
      record_fold (self, row, folded);
  list_visible (self);
}

PlFolds *
pl_outline_carry_folds (const PlOutline *self, const PlTree *tree)
{
  g_autoptr (GHashTable) folded = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autofree guint64 *old_keys = NULL, *new_keys = NULL;
  PlFolds *folds = pl_folds_new ();

  if (!g_hash_table_size (self->folds->keys))
    return folds;
  old_keys = pl_tree_dup_lasting_keys (self->tree);
  new_keys = pl_tree_dup_lasting_keys (tree);
  for (guint row = 0; row < pl_tree_get_n_rows (self->tree); row++)
    if (self->folded[row])
      g_hash_table_add (folded, &old_keys[row]);
  for (guint row = 0; row < pl_tree_get_n_rows (tree); row++)
    if (new_keys[row] && g_hash_table_contains (folded, &new_keys[row]))
      g_hash_table_add (folds->keys,
                        g_memdup2 (&(guint64) { pl_tree_get_key (tree, row) }, sizeof (guint64)));
  return folds;
}
