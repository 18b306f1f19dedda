/* The trees of large stages, and their diffs with the stage before, made before anyone asks for them. Any
 * thread may call. */
#pragma once

#include "core/diff/pl-diff.h"
#include "core/tree/pl-tree.h"

typedef struct PlPrepared PlPrepared;

PlPrepared *pl_prepared_new (void);
void pl_prepared_free (PlPrepared *self);

/* Ends the filling under way after its present step. Returns the ticket for the next. */
guint pl_prepared_interrupt (PlPrepared *self);
/* Prepares the computed stages nearest to @centre, as many as a budget allows, and drops the others. */
void pl_prepared_fill (PlPrepared *self, guint ticket, PlDocument *document, guint centre,
                       GCancellable *cancellable);

/* These give NULL if it is not there. A diff has folds of its own, so it is handed out only once. */
PlTree *pl_prepared_ref_tree (PlPrepared *self, guint index);
PlDiff *pl_prepared_take_diff (PlPrepared *self, guint index);
