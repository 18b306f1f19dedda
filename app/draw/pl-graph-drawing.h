/* Draws a diagram with cairo alone, so that the window and exported pictures agree. */
#pragma once

#include "core/export/pl-output.h"
#include "core/layout/pl-diagram.h"
#include "core/profile/pl-heat.h"

#include <cairo.h>

typedef struct
{
  gboolean dark;
  guint selected, hovered;        /* boxes, or PL_BOX_NONE */
  const PlHeat *heat;             /* or NULL */
  const Pl__Placement *placement; /* or NULL */
} PlGraphStyle;

/* In the units of the layout. Only what lies in the clip is drawn, and only text that is large enough to
 * read. */
void pl_draw_graph (cairo_t *cr, const PlDiagram *diagram, const PlGraphStyle *style);
/* The whole diagram, on white. */
void pl_write_graph_svg (const PlDiagram *diagram, PlOutput *output);
