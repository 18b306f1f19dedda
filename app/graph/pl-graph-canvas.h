/* Shows a diagram through a camera that pans and zooms.
 *
 * Signals: box-chosen (guint box), for a click; box-activated (guint box), for a double click. */
#pragma once

#include "app/draw/pl-graph-drawing.h"

#include <adwaita.h>

#define PL_TYPE_GRAPH_CANVAS (pl_graph_canvas_get_type ())
G_DECLARE_FINAL_TYPE (PlGraphCanvas, pl_graph_canvas, PL, GRAPH_CANVAS, GtkDrawingArea)

/* Takes @diagram, which may be NULL. The camera stays. */
void pl_graph_canvas_set_diagram (PlGraphCanvas *self, PlDiagram *diagram);
const PlDiagram *pl_graph_canvas_get_diagram (PlGraphCanvas *self);
/* Either may be NULL; they must last until the next call. */
void pl_graph_canvas_set_results (PlGraphCanvas *self, const PlHeat *heat, const Pl__Placement *placement);
void pl_graph_canvas_set_selected (PlGraphCanvas *self, guint box);
guint pl_graph_canvas_get_selected (PlGraphCanvas *self);

/* Where the middle of a box is in the widget, once the camera is at rest. Returns whether that is in view. */
gboolean pl_graph_canvas_locate (PlGraphCanvas *self, guint box, PlPoint *point);
/* Moves the camera at once so that the box is there. */
void pl_graph_canvas_pin (PlGraphCanvas *self, guint box, PlPoint point);
/* A first view: as much as can be read, around the selected box or else from the top. */
void pl_graph_canvas_frame (PlGraphCanvas *self);

/* These glide. */
void pl_graph_canvas_reveal (PlGraphCanvas *self, guint box);
void pl_graph_canvas_fit (PlGraphCanvas *self);
/* About the selected box if that is in view, else about the middle. */
void pl_graph_canvas_zoom (PlGraphCanvas *self, double factor);
void pl_graph_canvas_pan (PlGraphCanvas *self, double right, double down);
double pl_graph_canvas_get_zoom (PlGraphCanvas *self);
