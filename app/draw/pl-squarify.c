#include "app/draw/pl-squarify.h"

#include <math.h>

/* Of the longest and the flattest tile in a strip of this total area along @side. */
static double
find_worst_aspect (double side, double total, double largest, double smallest)
{
  double thickness = total / side;

  return fmax (largest / (thickness * thickness), thickness * thickness / smallest);
}

/* Lays tiles along the shorter side of @area, and takes the strip from it. */
static void
fill_strip (PlRect *area, double part_of_area, guint count, const double *sizes, double total, PlRect *tiles)
{
  gboolean is_wide = area->width >= area->height;
  double thickness = (is_wide ? area->width : area->height) * part_of_area, at = 0;

  for (guint i = 0; i < count; i++)
    {
      double length = (is_wide ? area->height : area->width) * sizes[i] / total;

      tiles[i] = is_wide ? (PlRect) { area->x, area->y + at, thickness, length }
                         : (PlRect) { area->x + at, area->y, length, thickness };
      at += length;
    }
  *area = is_wide ? (PlRect) { area->x + thickness, area->y, area->width - thickness, area->height }
                  : (PlRect) { area->x, area->y + thickness, area->width, area->height - thickness };
}

void
pl_squarify (PlRect area, guint count, const double *sizes, PlRect *tiles)
{
  double left = 0, scale;

  for (guint i = 0; i < count; i++)
    left += sizes[i];
  scale = area.width * area.height / left;
  for (guint first = 0, end; first < count; first = end)
    {
      double side = fmin (area.width, area.height), total = sizes[first];

      for (end = first + 1; end < count; end++)
        {
          if (find_worst_aspect (side, (total + sizes[end]) * scale, sizes[first] * scale, sizes[end] * scale)
              > find_worst_aspect (side, total * scale, sizes[first] * scale, sizes[end - 1] * scale))
            break;
          total += sizes[end];
        }
      fill_strip (&area, total / fmax (left, total), end - first, sizes + first, total, tiles + first);
      left -= total;
    }
}
