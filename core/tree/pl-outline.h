/* The rows of a tree that its folds leave visible. A row is an index into the tree; a position counts visible
 * rows, as a list widget does. */
#pragma once

#include "core/tree/pl-tree.h"

/* Which rows are folded, by key, so that one set serves every stage. At first, only the modules of a large
 * model are. */
typedef struct PlFolds PlFolds;

PlFolds *pl_folds_new (void);
void pl_folds_free (PlFolds *self);

typedef struct PlOutline PlOutline;

/* Keeps a reference to @tree. It reads @folds now and records changes there, so they must outlive it. */
PlOutline *pl_outline_new (PlTree *tree, PlFolds *folds);
void pl_outline_free (PlOutline *self);

/* Whether no fold hides the row. */
gboolean pl_outline_shows (const PlOutline *self, guint row);

PlTree *pl_outline_get_tree (const PlOutline *self);
guint pl_outline_get_n_visible (const PlOutline *self);
guint pl_outline_get_row (const PlOutline *self, guint position);
/* For a hidden row, the position of the folded row that hides it; for a merged one, its parent's. */
guint pl_outline_get_position (const PlOutline *self, guint row);

gboolean pl_outline_is_folded (const PlOutline *self, guint row);
/* Returns how many visible rows came (above 0) or went (below 0) right after the row's position. */
int pl_outline_set_folded (PlOutline *self, guint row, gboolean folded);
/* Unfolds what hides @row. Returns how many rows came, right after the position that it had before. */
guint pl_outline_reveal (PlOutline *self, guint row);
/* Folds or unfolds every row that has children. */
void pl_outline_set_all_folded (PlOutline *self, gboolean folded);
/* New folds for @tree, of another compile of the same file, that fold what is folded here. */
PlFolds *pl_outline_carry_folds (const PlOutline *self, const PlTree *tree);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlFolds, pl_folds_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlOutline, pl_outline_free)
