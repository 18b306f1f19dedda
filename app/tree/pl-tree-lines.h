/* Decides what each row of a stage's outline says. */
#pragma once

#include "app/session/pl-session.h"
#include "app/widgets/pl-line.h"
#include "core/tree/pl-outline.h"

/* Whether @node is a step within a kernel's loops or code. Nothing is measured at that grain. */
gboolean pl_tree_lines_is_below_kernel (const PlLoadedStage *stage, const PlNode *node);
/* From the id of each node that the stage's pass touched to its mark. */
GHashTable *pl_tree_lines_find_marks (const PlLoadedStage *stage);
void pl_tree_lines_fill (PlLine *line, PlSession *session, PlOutline *outline, GHashTable *marks,
                         guint position);
