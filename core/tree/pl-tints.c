#include "core/tree/pl-tints.h"

typedef struct
{
  /* Where it was made, so that it does not drift on a trip through stages that lack the value. */
  PlTree *tree;
  guint row;
  guint serial; /* 0 if the tint is free */
  PlId id;      /* in the present tree */
} Tint;

struct PlTints
{
  PlTree *tree;
  Tint tints[PL_N_TINTS];
  guint n_made;
};

static void
clear_tint (Tint *tint)
{
  g_clear_pointer (&tint->tree, pl_tree_unref);
  *tint = (Tint) { 0 };
}

PlTints *
pl_tints_new (void)
{
  return g_new0 (PlTints, 1);
}

void
pl_tints_clear (PlTints *self)
{
  for (guint i = 0; i < PL_N_TINTS; i++)
    clear_tint (&self->tints[i]);
}

void
pl_tints_free (PlTints *self)
{
  pl_tints_clear (self);
  g_clear_pointer (&self->tree, pl_tree_unref);
  g_free (self);
}

void
pl_tints_follow (PlTints *self, PlTree *tree)
{
  pl_tree_ref (tree);
  g_clear_pointer (&self->tree, pl_tree_unref);
  self->tree = tree;
  for (Tint *tint = self->tints; tint < self->tints + PL_N_TINTS; tint++)
    {
      guint row = tint->tree ? pl_tree_find_corresponding (tree, tint->tree, tint->row) : PL_ROW_NONE;

      tint->id = row == PL_ROW_NONE ? PL_ID_NONE : pl_tree_get_row (tree, row)->id;
    }
}

void
pl_tints_toggle (PlTints *self, PlId id)
{
  guint number = pl_tints_of_value (self, id), row = pl_tree_find (self->tree, id);
  Tint *oldest = self->tints;

  if (number)
    clear_tint (&self->tints[number - 1]);
  if (number || row == PL_ROW_NONE)
    return;
  for (guint i = 1; i < PL_N_TINTS; i++)
    if (self->tints[i].serial < oldest->serial)
      oldest = &self->tints[i];
  clear_tint (oldest);
  *oldest = (Tint) { pl_tree_ref (self->tree), row, ++self->n_made, id };
}

guint
pl_tints_of_value (const PlTints *self, PlId id)
{
  for (guint i = 0; id != PL_ID_NONE && i < PL_N_TINTS; i++)
    if (self->tints[i].id == id)
      return i + 1;
  return 0;
}

guint
pl_tints_of_operands (const PlTints *self, const PlNode *node)
{
  guint tints = 0;

  for (guint k = 0; self->n_made && k < node->n_operands; k++)
    tints |= 1u << pl_tints_of_value (self, node->operands[k]);
  return tints & ~1u;
}
