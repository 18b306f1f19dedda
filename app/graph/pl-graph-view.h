/* The stage as a graph: all of it, one module, or the neighbourhood of the selection.
 *
 * Signals: status (const char *text), whenever there is something else to say about it. */
#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_GRAPH_VIEW (pl_graph_view_get_type ())
G_DECLARE_FINAL_TYPE (PlGraphView, pl_graph_view, PL, GRAPH_VIEW, AdwBin)

void pl_graph_view_set_session (PlGraphView *self, PlSession *session);
