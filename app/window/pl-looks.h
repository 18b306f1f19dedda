/* The IR page: a stage as a tree, a listing or a graph, and the switch between them.
 *
 * Properties: tree, the widget for the first of those. Signals: changed. */
#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_LOOKS (pl_looks_get_type ())
G_DECLARE_FINAL_TYPE (PlLooks, pl_looks, PL, LOOKS, GtkBox)

/* Also adds wrap-lines to @actions. */
void pl_looks_set_session (PlLooks *self, PlSession *session, GActionMap *actions);
/* @name is tree, listing or graph. */
void pl_looks_show (PlLooks *self, const char *name);
gboolean pl_looks_shows (PlLooks *self, const char *name);
