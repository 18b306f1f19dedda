/* Appends rows and headings to a tree, for either layout. */
#include "core/tree/pl-tree-private.h"

static PlRow *
row_at (const PlRowWriter *self, guint row)
{
  return &g_array_index (self->tree->rows, PlRow, row);
}

void
pl_row_writer_init (PlRowWriter *self, PlTree *tree)
{
  *self = (PlRowWriter) { .tree = tree, .headings = pl_tree_choose_headings (tree), .open = PL_ROW_NONE };
  self->occurrences = g_new0 (guint, tree->modules->n_modules);
}

guint
pl_row_writer_get_depth (const PlRowWriter *self)
{
  const PlRow *open = self->open == PL_ROW_NONE ? NULL : row_at (self, self->open);

  return open ? open->depth + (open->is_merged ? 0u : 1u) : 0;
}

PlRow *
pl_row_writer_open (PlRowWriter *self, PlRowKind kind, PlId id, gboolean is_repeat)
{
  PlRow row = { .kind = kind,
                .is_repeat = is_repeat != FALSE,
                .depth = (guint8) pl_row_writer_get_depth (self),
                .id = id,
                .parent = self->open };

  self->open = self->tree->rows->len;
  g_array_append_val (self->tree->rows, row);
  return row_at (self, self->open);
}

void
pl_row_writer_close (PlRowWriter *self)
{
  row_at (self, self->open)->end = self->tree->rows->len;
  self->open = row_at (self, self->open)->parent;
}

void
pl_row_writer_enter_group (PlRowWriter *self, guint group)
{
  guint chain[PL_MAX_MODULE_DEPTH], length = 0, shared = 0;

  for (guint module = group; module != PL_MODULE_ROOT;
       module = self->headings[self->tree->modules->modules[module].parent])
    chain[length++] = module;
  while (shared < MIN (length, self->n_open_modules)
         && self->open_modules[shared] == chain[length - 1 - shared])
    shared++;
  for (; self->n_open_modules > shared; self->n_open_modules--)
    pl_row_writer_close (self);
  while (self->n_open_modules < length)
    {
      guint module = chain[length - 1 - self->n_open_modules];
      PlHeading heading = { self->tree->rows->len, module, self->occurrences[module]++ };

      g_array_append_val (self->tree->headings, heading);
      pl_row_writer_open (self, PL_ROW_MODULE, PL_ID_NONE, FALSE);
      self->open_modules[self->n_open_modules++] = module;
    }
}

/* Backwards, so that the first child met is the last one shown. */
void
pl_row_writer_finish (PlRowWriter *self)
{
  for (guint i = self->tree->rows->len; i-- > 0;)
    {
      PlRow *row = row_at (self, i);
      guint parent = pl_tree_get_shown_parent (self->tree, i);

      if (parent == PL_ROW_NONE)
        row->is_last = row->end == self->tree->rows->len;
      else if (!row->is_merged)
        {
          row->is_last = !row_at (self, parent)->has_children;
          row_at (self, parent)->has_children = TRUE;
        }
    }
  g_free (self->headings);
  g_free (self->occurrences);
}
