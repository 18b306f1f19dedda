/* Shows a chart of the session's profile, and takes the pointer and the keys to it. */
#pragma once

#include "app/draw/pl-chart.h"
#include "app/session/pl-session.h"

#include <gtk/gtk.h>

#define PL_TYPE_CHART_AREA (pl_chart_area_get_type ())
G_DECLARE_FINAL_TYPE (PlChartArea, pl_chart_area, PL, CHART_AREA, GtkDrawingArea)

PlChartArea *pl_chart_area_new (PlSession *session, PlChartKind kind);
/* NULL until it has been drawn. */
const PlChart *pl_chart_area_get_chart (PlChartArea *self);
