/* Folds the aligned rows, and finds places among them. */
#include "core/diff/pl-diff-private.h"

#define CONTEXT_ROWS 2
/* Folding fewer rows would save nothing. */
#define MIN_FOLD 3

static const PlDiffRow *
aligned_row (const PlDiff *self, guint row)
{
  return &g_array_index (self->rows, PlDiffRow, row);
}

static gboolean
is_change (const PlDiffRow *row)
{
  return row->before.change != PL_CHANGE_NONE || row->after.change != PL_CHANGE_NONE;
}

/* Backwards, so that each change can ask for the shallower rows that enclose it. */
static guint8 *
choose_shown (const PlDiff *self)
{
  guint8 *shown = g_new0 (guint8, self->rows->len + CONTEXT_ROWS + 1);
  guint enclosed_depth = 0;

  for (guint i = self->rows->len; i-- > 0;)
    {
      const PlDiffRow *row = aligned_row (self, i);
      guint depth = row->after.node ? row->after.depth : row->before.depth;

      for (guint k = i - MIN (i, CONTEXT_ROWS); is_change (row) && k <= i + CONTEXT_ROWS; k++)
        shown[k] = TRUE;
      if (is_change (row) || (depth < enclosed_depth && row->after.node && row->after.node->n_operands))
        {
          shown[i] = TRUE;
          enclosed_depth = depth;
        }
    }
  return shown;
}

static void
list_visible (PlDiff *self, gboolean folded)
{
  g_autofree guint8 *shown = choose_shown (self);

  g_array_set_size (self->visible, 0);
  for (guint row = 0; row < self->rows->len;)
    {
      PlDiffEntry entry = { row, 0 };

      while (folded && row + entry.n_folded < self->rows->len && !shown[row + entry.n_folded])
        entry.n_folded++;
      if (entry.n_folded < MIN_FOLD)
        entry.n_folded = 0;
      g_array_append_val (self->visible, entry);
      row += MAX (entry.n_folded, 1);
    }
}

static PlDiffEntry *
get_entries (PlDiff *self)
{
  if (!self->rows)
    {
      self->rows = pl_diff_align (self);
      self->visible = g_array_new (FALSE, FALSE, sizeof (PlDiffEntry));
      list_visible (self, TRUE);
    }
  return (PlDiffEntry *) self->visible->data;
}

guint
pl_diff_get_n_rows (PlDiff *self)
{
  get_entries (self);
  return self->visible->len;
}

PlDiffRow
pl_diff_get_row (PlDiff *self, guint position)
{
  PlDiffEntry entry;

  g_return_val_if_fail (position < pl_diff_get_n_rows (self), (PlDiffRow) { 0 });

  entry = get_entries (self)[position];
  return entry.n_folded ? (PlDiffRow) { .n_folded = entry.n_folded } : *aligned_row (self, entry.row);
}

void
pl_diff_unfold (PlDiff *self, guint position)
{
  g_autofree PlDiffEntry *entries = NULL;
  PlDiffEntry fold;

  g_return_if_fail (position < pl_diff_get_n_rows (self));

  fold = get_entries (self)[position];
  if (!fold.n_folded)
    return;
  entries = g_new (PlDiffEntry, fold.n_folded);
  for (guint i = 0; i < fold.n_folded; i++)
    entries[i] = (PlDiffEntry) { fold.row + i, 0 };
  g_array_remove_index (self->visible, position);
  g_array_insert_vals (self->visible, position, entries, fold.n_folded);
}

void
pl_diff_set_all_folded (PlDiff *self, gboolean folded)
{
  get_entries (self);
  list_visible (self, folded);
}

guint
pl_diff_find (PlDiff *self, PlId id)
{
  const PlDiffEntry *entries = get_entries (self);

  for (guint position = 0; position < self->visible->len; position++)
    for (guint i = 0; i < MAX (entries[position].n_folded, 1); i++)
      {
        const PlDiffRow *row = aligned_row (self, entries[position].row + i);

        if ((!self->match && row->before.node && row->before.node->id == id)
            || (row->after.node && row->after.node->id == id))
          return position;
      }
  return G_MAXUINT;
}

static gboolean
starts_run (PlDiff *self, guint position)
{
  guint row = get_entries (self)[position].row;

  return is_change (aligned_row (self, row)) && (row == 0 || !is_change (aligned_row (self, row - 1)));
}

guint
pl_diff_find_change (PlDiff *self, guint position, gboolean forwards)
{
  guint n_rows = pl_diff_get_n_rows (self), step = forwards ? 1 : G_MAXUINT;

  /* Unsigned arithmetic wraps round, at either end, to a position that is out of range. */
  for (position = (forwards ? position : MIN (position, n_rows)) + step; position < n_rows; position += step)
    if (starts_run (self, position))
      return position;
  return G_MAXUINT;
}

guint
pl_diff_find_op (PlDiff *self, guint position, const PlOp *op)
{
  guint n_rows = pl_diff_get_n_rows (self);

  for (guint step = 0; step < n_rows; step++)
    {
      guint next = (position + 1 + step) % n_rows;
      PlDiffRow row = pl_diff_get_row (self, next);

      if (is_change (&row) && (row.after.node ? row.after.node : row.before.node)->op == op)
        return next;
    }
  return G_MAXUINT;
}
