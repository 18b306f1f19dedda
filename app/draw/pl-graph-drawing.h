/* Draws a diagram with cairo alone, so that the window and exported pictures agree. */
#pragma once

#include "app/draw/pl-picture.h"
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

typedef struct
{
  const PlDiagram *diagram;
  const PlHeat *heat; /* or NULL */
} PlGraphPicture;

/* The whole diagram, on white. It points to @contents. */
PlPicture pl_graph_make_picture (PlGraphPicture *contents);
