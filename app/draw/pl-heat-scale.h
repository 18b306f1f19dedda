/* Draws heat with cairo alone, so that the window and exported pictures agree. */
#pragma once

#include <cairo.h>
#include <glib.h>

typedef struct
{
  double red, green, blue;
} PlColor;

/* The colour of @heat, from 0 to 1. Contrast with the background grows steadily with heat, so the order
 * survives every kind of colour blindness, and greyscale. */
PlColor pl_heat_color (double heat, gboolean dark);

/* From blue at −1, through grey at 0, to red at 1: hues that every kind of colour blindness tells apart. */
PlColor pl_change_color (double change, gboolean dark);
/* A track with a bar from its middle: to the right for @length above 0, up to 1. */
void pl_draw_change_bar (cairo_t *cr, double width, double height, double length, PlColor color,
                         gboolean dark);

/* A track with a bar over @heat of its length. Any heat above 0 stays visible. */
void pl_draw_heat_bar (cairo_t *cr, double width, double height, double heat, gboolean dark);
/* A tint for behind a row's text: clear at 0, and strong only for the hottest. */
void pl_draw_heat_wash (cairo_t *cr, double width, double height, double heat, gboolean dark);
/* The whole scale, cold on the left. */
void pl_draw_heat_legend (cairo_t *cr, double width, double height, gboolean dark);
/* A plain bar for a part of a whole, such as the share that was offloaded. */
void pl_draw_share_bar (cairo_t *cr, double width, double height, double share, gboolean dark);
