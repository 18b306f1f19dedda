#include "core/tree/pl-outline.h"

/* A model with more nodes than this opens folded by module. */
#define MAX_UNFOLDED_SOURCES 300

typedef enum
{
  FOLD_LARGE_MODELS,
  FOLD_NOTHING,
  FOLD_EVERYTHING,
} FoldRule;

struct PlFolds
{
  FoldRule rule;
  GHashTable *keys; /* of the rows that the user has folded (TRUE) or unfolded (FALSE) since */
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
  PlFolds *self = g_new0 (PlFolds, 1);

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
  return pl_tree_get_row (self->tree, row)->has_children && !pl_tree_get_row (self->tree, row)->is_merged;
}

/* Returns how many more rows are visible than before. */
static int
list_visible (PlOutline *self)
{
  guint before = self->n_visible, n_rows = pl_tree_get_n_rows (self->tree);

  self->n_visible = 0;
  for (guint row = 0; row < n_rows;
       row = self->folded[row] ? pl_tree_get_row (self->tree, row)->end : row + 1)
    if (!pl_tree_get_row (self->tree, row)->is_merged)
      self->visible[self->n_visible++] = row;
  return (int) self->n_visible - (int) before;
}

/* A module that holds most of the model stays open, or there would be nothing to see. */
static gboolean
is_folded_by_rule (const PlOutline *self, guint row)
{
  const PlRow *at = pl_tree_get_row (self->tree, row);

  if (self->folds->rule != FOLD_LARGE_MODELS)
    return self->folds->rule == FOLD_EVERYTHING;
  return at->kind == PL_ROW_MODULE && pl_tree_get_stage (self->tree)->model->n_sources > MAX_UNFOLDED_SOURCES
         && at->end - row <= pl_tree_get_n_rows (self->tree) / 2;
}

static void
apply_folds (PlOutline *self)
{
  gboolean has_keys = g_hash_table_size (self->folds->keys) > 0;

  for (guint row = 0, n_rows = pl_tree_get_n_rows (self->tree); row < n_rows; row++)
    {
      gpointer chosen;

      if (!has_children (self, row))
        continue;
      if (has_keys
          && g_hash_table_lookup_extended (self->folds->keys,
                                           &(guint64) { pl_tree_get_key (self->tree, row) }, NULL, &chosen))
        self->folded[row] = chosen != NULL;
      else
        self->folded[row] = (guint8) is_folded_by_rule (self, row);
    }
  list_visible (self);
}

PlOutline *
pl_outline_new (PlTree *tree, PlFolds *folds)
{
  guint n_rows = pl_tree_get_n_rows (tree);
  PlOutline *self = g_new (PlOutline, 1);

  *self = (PlOutline) { pl_tree_ref (tree), folds, g_new0 (guint8, n_rows + 1), g_new (guint, n_rows + 1) };
  apply_folds (self);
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

static guint
find_line (const PlOutline *self, guint row)
{
  return pl_tree_get_row (self->tree, row)->is_merged ? pl_tree_get_shown_parent (self->tree, row) : row;
}

guint
pl_outline_get_position (const PlOutline *self, guint row)
{
  guint low = 0, high = self->n_visible;

  row = find_line (self, row);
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
  g_hash_table_insert (self->folds->keys, g_memdup2 (&key, sizeof key), GINT_TO_POINTER (self->folded[row]));
}

int
pl_outline_set_folded (PlOutline *self, guint row, gboolean folded)
{
  record_fold (self, row, folded);
  return list_visible (self);
}

gboolean
pl_outline_shows (const PlOutline *self, guint row)
{
  return self->visible[pl_outline_get_position (self, row)] == find_line (self, row);
}

guint
pl_outline_reveal (PlOutline *self, guint row)
{
  if (pl_outline_shows (self, row))
    return 0;
  for (row = find_line (self, row); (row = pl_tree_get_shown_parent (self->tree, row)) != PL_ROW_NONE;)
    record_fold (self, row, FALSE);
  return (guint) list_visible (self);
}

void
pl_outline_set_all_folded (PlOutline *self, gboolean folded)
{
  g_hash_table_remove_all (self->folds->keys);
  self->folds->rule = folded ? FOLD_EVERYTHING : FOLD_NOTHING;
  apply_folds (self);
}

PlFolds *
pl_outline_carry_folds (const PlOutline *self, const PlTree *tree)
{
  g_autoptr (GHashTable) choices = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autofree guint64 *old_keys = NULL, *new_keys = NULL;
  PlFolds *folds = pl_folds_new ();
  gpointer choice;

  folds->rule = self->folds->rule;
  if (!g_hash_table_size (self->folds->keys))
    return folds;
  old_keys = pl_tree_dup_lasting_keys (self->tree);
  new_keys = pl_tree_dup_lasting_keys (tree);
  for (guint row = 0; row < pl_tree_get_n_rows (self->tree); row++)
    if (old_keys[row]
        && g_hash_table_lookup_extended (self->folds->keys, &(guint64) { pl_tree_get_key (self->tree, row) },
                                         NULL, &choice))
      g_hash_table_insert (choices, &old_keys[row], choice);
  for (guint row = 0; row < pl_tree_get_n_rows (tree); row++)
    if (g_hash_table_lookup_extended (choices, &new_keys[row], NULL, &choice))
      g_hash_table_insert (folds->keys,
                           g_memdup2 (&(guint64) { pl_tree_get_key (tree, row) }, sizeof (guint64)), choice);
  return folds;
}
