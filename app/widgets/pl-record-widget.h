/* What a widget shows, as cairo operations that SVG can hold. */
#pragma once

#include <gtk/gtk.h>

/* The top @height pixels of a widget that is on screen, on the colour of paper. */
cairo_surface_t *pl_widget_record (GtkWidget *widget, int height);
