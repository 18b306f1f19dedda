/* The bar that searches a tree.
 *
 * Signals: matches-changed; chosen (guint row), for a match that is to be selected; closed. */
#pragma once

#include "app/session/pl-session.h"

#include <gtk/gtk.h>

#define PL_TYPE_TREE_SEARCH (pl_tree_search_get_type ())
G_DECLARE_FINAL_TYPE (PlTreeSearch, pl_tree_search, PL, TREE_SEARCH, GtkBox)

void pl_tree_search_set_session (PlTreeSearch *self, PlSession *session);
/* Searches it anew, but chooses nothing. */
void pl_tree_search_set_tree (PlTreeSearch *self, PlTree *tree);
/* The row that next and previous start from, or PL_ROW_NONE. */
void pl_tree_search_set_row (PlTreeSearch *self, guint row);
void pl_tree_search_open (PlTreeSearch *self);
/* Wraps round at the ends. Opens the bar if it is closed. */
void pl_tree_search_step (PlTreeSearch *self, gboolean forwards);
/* Ascending rows; NULL while there is no search. */
const GArray *pl_tree_search_get_matches (PlTreeSearch *self);
