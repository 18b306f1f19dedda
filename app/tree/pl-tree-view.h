/* The stage as a collapsible tree, with heat and placement. */
#pragma once

#include "app/session/pl-session.h"

#include <gtk/gtk.h>

#define PL_TYPE_TREE_VIEW (pl_tree_view_get_type ())
G_DECLARE_FINAL_TYPE (PlTreeView, pl_tree_view, PL, TREE_VIEW, GtkBox)

void pl_tree_view_set_session (PlTreeView *self, PlSession *session);
void pl_tree_view_set_all_folded (PlTreeView *self, gboolean folded);
