#include "app/draw/pl-chart-private.h"

#define SCALE_WIDTH 96
#define SWATCH 10
#define GAP 6
#define LONGEST_LABEL 240

static void
add_label (const PlPen *pen, PlRect *legend, const char *text)
{
  legend->width -= GAP
                   + pl_pen_write (pen, PL_TEXT_RIGHT, legend->x + legend->width,
                                   legend->y + legend->height / 2, LONGEST_LABEL, text);
}

static PlRect
take_box (PlRect *legend, double width)
{
  PlRect box = { round (legend->x + legend->width - width), round (legend->y + (legend->height - SWATCH) / 2),
                 width, SWATCH };

  legend->width -= width + GAP;
  return box;
}

void
pl_legend_add_heat (const PlPen *pen, PlRect *legend, const char *hottest)
{
  PlRect box;

  add_label (pen, legend, hottest);
  box = take_box (legend, SCALE_WIDTH);
  cairo_save (pen->cr);
  cairo_translate (pen->cr, box.x, box.y);
  pl_draw_heat_legend (pen->cr, box.width, box.height, pen->dark);
  cairo_restore (pen->cr);
  add_label (pen, legend, "0");
  legend->width -= GAP;
}

void
pl_legend_add_change (const PlPen *pen, PlRect *legend)
{
  const int steps = 4;
  PlRect box;

  add_label (pen, legend, "×2");
  box = take_box (legend, (2 * steps + 1) * SWATCH);
  for (int i = -steps; i <= steps; i++)
    pl_pen_fill (pen, (PlRect) { box.x + (i + steps) * SWATCH, box.y, SWATCH, SWATCH },
                 pl_change_color ((double) i / steps, pen->dark));
  add_label (pen, legend, "×½");
  legend->width -= GAP;
}

void
pl_legend_add_swatch (const PlPen *pen, PlRect *legend, PlColor color, const char *text)
{
  add_label (pen, legend, text);
  pl_pen_fill (pen, take_box (legend, SWATCH), color);
  legend->width -= GAP;
}

void
pl_legend_add_caption (const PlPen *pen, const PlRect *legend, const char *text)
{
  pl_pen_write (pen, PL_TEXT_QUIET, legend->x, legend->y + legend->height / 2, legend->width, text);
}
