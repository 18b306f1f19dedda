/* Each kernel's speed over its operations per byte, under the machine's ceilings; beside that, the kernels by
 * the time that they lose against them. */
#include "app/draw/pl-chart-private.h"
#include "core/profile/pl-roofline.h"

#define AXIS_WIDTH 44.0
#define LIST_WIDTH 290.0
#define LIST_ROW 22.0
#define SMALLEST_RADIUS 3.0
#define LARGEST_RADIUS 13.0
#define MOST_DECADES 6
/* A kernel of a few microseconds would stretch the axes, and says nothing. It is only listed. */
#define LEAST_SHARE 0.0002

/* Of a logarithmic axis, as powers of ten. */
typedef struct
{
  double low, high;
} Range;

/* An item is a place in the ranking. */
typedef struct
{
  PlChart chart;
  const Pl__Ceilings *ceilings;
  PlTimeTable *table;
  GPtrArray *ranked;
  gboolean has_pairs, has_device;
  Range across, up;
} Roofline;

static const PlRollupRow *
get_row (const Roofline *self, guint item)
{
  return self->ranked->pdata[item];
}

static gboolean
has_point (const Roofline *self, const PlRollupRow *row)
{
  return row->flops > 0 && row->bytes > 0 && row->ms >= LEAST_SHARE * self->table->total_ms;
}

static double
get_top_gflops (const Roofline *self)
{
  return self->has_pairs ? fmax (self->ceilings->gflops, self->ceilings->pair_gflops)
                         : self->ceilings->gflops;
}

static const Pl__Bandwidth *
get_bandwidth (const Roofline *self, gboolean slowest)
{
  return self->ceilings->bandwidths[slowest ? self->ceilings->n_bandwidths - 1 : 0];
}

static void
choose_ranges (Roofline *self)
{
  double top = log10 (get_top_gflops (self));

  self->across = (Range) { top - log10 (get_bandwidth (self, FALSE)->gbs) - 0.5,
                           top - log10 (get_bandwidth (self, TRUE)->gbs) + 0.5 };
  self->up = (Range) { top - 1.5, top + 0.35 };
  for (guint i = 0; i < self->ranked->len; i++)
    if (has_point (self, get_row (self, i)))
      {
        double x = log10 (get_row (self, i)->flops / get_row (self, i)->bytes),
               y = log10 (pl_rate (get_row (self, i)->flops, get_row (self, i)->ms));

        self->across = (Range) { fmin (self->across.low, x - 0.2), fmax (self->across.high, x + 0.2) };
        self->up = (Range) { fmin (self->up.low, y - 0.15), fmax (self->up.high, y + 0.15) };
      }
  self->across.low = fmax (self->across.low, self->across.high - MOST_DECADES);
  self->up.low = fmax (self->up.low, self->up.high - MOST_DECADES);
}

static const char *
roofline_init (PlChart *chart)
{
  Roofline *self = (Roofline *) chart;
  const Pl__Profile *profile = chart->times.profile;

  self->ceilings = profile->ceilings;
  self->table = pl_time_table_new (&chart->times, PL_ROLLUP_KERNEL);
  self->ranked = pl_roofline_rank (self->table->rows);
  for (gsize i = 0; i < profile->n_steps; i++)
    {
      self->has_pairs |= profile->steps[i]->multiplies_pairs;
      self->has_device |= !g_str_equal (profile->steps[i]->device, "cpu");
    }
  if (!self->ceilings || self->ceilings->gflops <= 0 || !self->ceilings->n_bandwidths
      || get_bandwidth (self, FALSE)->gbs <= 0 || get_bandwidth (self, TRUE)->gbs <= 0)
    return _ ("This profile has no ceilings.");
  choose_ranges (self);
  return self->ranked->len ? NULL : _ ("No compiled kernel ran on the processor, whose ceilings these are.");
}

static void
roofline_clear (PlChart *chart)
{
  g_ptr_array_unref (((Roofline *) chart)->ranked);
  pl_time_table_free (((Roofline *) chart)->table);
}

static double
to_x (const Roofline *self, double intensity)
{
  return self->chart.plot.x
         + self->chart.plot.width * (log10 (intensity) - self->across.low)
               / (self->across.high - self->across.low);
}

static double
to_y (const Roofline *self, double gflops)
{
  return self->chart.plot.y
         + self->chart.plot.height * (self->up.high - log10 (gflops)) / (self->up.high - self->up.low);
}

static void
draw_grid (const Roofline *self, const PlPen *pen)
{
  PlRect plot = self->chart.plot;
  PlColor faint = pl_pen_mix (pen, pen->ink, 0.1);
  char text[32];

  for (int power = (int) ceil (self->across.low); power <= self->across.high; power++)
    {
      double x = round (to_x (self, pow (10, power)));

      g_snprintf (text, sizeof text, "%g", pow (10, power));
      pl_pen_fill (pen, (PlRect) { x, plot.y, 1, plot.height }, faint);
      pl_pen_write (pen, PL_TEXT_CENTRED | PL_TEXT_QUIET, x, plot.y + plot.height + 10, 60, text);
    }
  for (int power = (int) ceil (self->up.low); power <= self->up.high; power++)
    {
      double y = round (to_y (self, pow (10, power)));

      g_snprintf (text, sizeof text, "%g", pow (10, power));
      pl_pen_fill (pen, (PlRect) { plot.x, y, plot.width, 1 }, faint);
      pl_pen_write (pen, PL_TEXT_RIGHT | PL_TEXT_QUIET, plot.x - 6, y, AXIS_WIDTH, text);
    }
  pl_pen_frame (pen, plot, pl_pen_mix (pen, pen->ink, 0.2), 1);
  pl_pen_write (pen, PL_TEXT_BOLD, plot.x - AXIS_WIDTH, plot.y - 13, plot.width, _ ("GFLOP/s"));
  pl_pen_write (pen, PL_TEXT_BOLD | PL_TEXT_CENTRED, plot.x + plot.width / 2, plot.y + plot.height + 26,
                plot.width, _ ("FLOPs per byte"));
}

static void
stroke_roof (const PlPen *pen, gboolean is_dashed)
{
  cairo_set_dash (pen->cr, (const double[]) { 5, 4 }, is_dashed ? 2 : 0, 0);
  cairo_set_line_width (pen->cr, is_dashed ? 1.2 : 2);
  pl_pen_use (pen, pl_pen_mix (pen, pen->ink, 0.8));
  cairo_stroke (pen->cr);
  cairo_set_dash (pen->cr, NULL, 0, 0);
}

static void
draw_peak (const Roofline *self, const PlPen *pen, double gflops, const char *format)
{
  g_autofree char *rate = pl_format_rate (gflops), *text = g_strdup_printf (format, rate);
  double right = self->chart.plot.x + self->chart.plot.width, y = to_y (self, gflops);
  double left = to_x (self, gflops / get_bandwidth (self, FALSE)->gbs);

  cairo_move_to (pen->cr, left, y);
  cairo_line_to (pen->cr, right, y);
  stroke_roof (pen, gflops < get_top_gflops (self));
  if (gflops < get_top_gflops (self))
    pl_pen_write (pen, PL_TEXT_RIGHT, right - 6, y + 10, right - left, text);
  else
    pl_pen_write (pen, PL_TEXT_PLAIN, left + 14, y - 10, right - left, text);
}

static void
draw_slope (const Roofline *self, const PlPen *pen, gboolean slowest)
{
  const Pl__Bandwidth *bandwidth = get_bandwidth (self, slowest);
  g_autofree char *rate = pl_format_rate (bandwidth->gbs), *size = pl_format_bytes (bandwidth->bytes);
  /* Translators: a speed, and the amount of memory that it was measured on. */
  g_autofree char *text = g_strdup_printf (_ ("%s GB/s within %s"), rate, size);
  double start = fmax (pow (10, self->across.low), pow (10, self->up.low) / bandwidth->gbs);
  double x = to_x (self, start), y = to_y (self, start * bandwidth->gbs);
  double across = to_x (self, get_top_gflops (self) / bandwidth->gbs) - x,
         up = to_y (self, get_top_gflops (self)) - y;

  cairo_move_to (pen->cr, x, y);
  cairo_rel_line_to (pen->cr, across, up);
  stroke_roof (pen, slowest);
  cairo_save (pen->cr);
  cairo_translate (pen->cr, x + across, y + up);
  cairo_rotate (pen->cr, atan2 (up, across));
  pl_pen_write (pen, PL_TEXT_RIGHT, -24, -10, hypot (across, up) - 28, text);
  cairo_restore (pen->cr);
}

static double
get_heat (const Roofline *self, guint item)
{
  return pl_roofline_get_lost_ms (get_row (self, item)) / pl_roofline_get_lost_ms (get_row (self, 0));
}

/* The line runs up to where the kernel's own ceiling is. */
static void
draw_point (Roofline *self, const PlPen *pen, guint item)
{
  const PlRollupRow *row = get_row (self, item);
  PlRect plot = self->chart.plot;
  PlColor color = pl_heat_color (get_heat (self, item), pen->dark);
  double x = fmax (plot.x, to_x (self, row->flops / row->bytes)),
         y = fmin (plot.y + plot.height, to_y (self, pl_rate (row->flops, row->ms)));
  double radius =
      SMALLEST_RADIUS + (LARGEST_RADIUS - SMALLEST_RADIUS) * sqrt (row->ms / self->table->peak_ms);
  double roof = fmin (y, to_y (self, pl_rate (row->flops, row->least_ms)));

  pl_pen_fill (pen, (PlRect) { round (x) - 0.5, roof, 1, y - roof }, pl_pen_mix (pen, color, 0.6));
  pl_pen_fill (pen, (PlRect) { round (x) - 3, roof - 0.5, 6, 1 }, color);
  cairo_arc (pen->cr, round (x), y, radius, 0, 2 * G_PI);
  cairo_set_source_rgba (pen->cr, color.red, color.green, color.blue, 0.88);
  cairo_fill_preserve (pen->cr);
  pl_pen_use (pen, pl_pen_mix (pen, pen->ink, 0.55));
  cairo_set_line_width (pen->cr, 0.8);
  cairo_stroke (pen->cr);
  pl_chart_add_mark (&self->chart, (PlRect) { round (x) - radius, y - radius, 2 * radius, 2 * radius }, item,
                     PL_MARK_PLAIN);
}

static void
draw_ranking (Roofline *self, const PlPen *pen, PlRect area)
{
  double right = area.x + area.width - 4;

  pl_pen_write (pen, PL_TEXT_BOLD, area.x + 4, area.y + 7, area.width - 130, _ ("Kernel"));
  pl_pen_write (pen, PL_TEXT_BOLD | PL_TEXT_RIGHT, right - 62, area.y + 7, 62, _ ("Of roof"));
  pl_pen_write (pen, PL_TEXT_BOLD | PL_TEXT_RIGHT, right, area.y + 7, 58, _ ("Lost"));
  for (guint i = 0; i < self->ranked->len && PL_CHART_LINE + (i + 1) * LIST_ROW <= area.height; i++)
    {
      const PlRollupRow *row = get_row (self, i);
      g_autofree char *lost = pl_format_ms (fmax (0, pl_roofline_get_lost_ms (row))),
                      *part = g_strdup_printf (_ ("%.0f%%"), 100 * row->least_ms / row->ms);
      PlRect line = { area.x, area.y + PL_CHART_LINE + i * LIST_ROW, area.width, LIST_ROW - 2 };
      double y = line.y + line.height / 2;

      pl_pen_fill (
          pen, (PlRect) { line.x, line.y, fmax (2, line.width * fmin (1, get_heat (self, i))), line.height },
          pl_pen_mix (pen, pl_heat_color (get_heat (self, i), pen->dark), 0.3));
      pl_pen_write (pen, PL_TEXT_PLAIN, line.x + 4, y, line.width - 106, row->name);
      pl_pen_write (pen, PL_TEXT_RIGHT | PL_TEXT_QUIET, right - 62, y, 44, part);
      pl_pen_write (pen, PL_TEXT_RIGHT, right, y, 58, lost);
      pl_chart_add_mark (&self->chart, line, i, PL_MARK_PLAIN);
    }
}

static void
roofline_draw (PlChart *chart, PlPen *pen, PlRect area, PlRect legend)
{
  Roofline *self = (Roofline *) chart;
  g_autofree char *most_lost = pl_format_ms (fmax (0, pl_roofline_get_lost_ms (get_row (self, 0))));
  double list = fmin (LIST_WIDTH, area.width * 0.4);

  chart->plot =
      (PlRect) { area.x + AXIS_WIDTH, area.y + PL_CHART_LINE, fmax (1, area.width - AXIS_WIDTH - list - 16),
                 fmax (1, area.height - PL_CHART_LINE - 34) };
  draw_grid (self, pen);
  draw_slope (self, pen, FALSE);
  if (self->ceilings->n_bandwidths > 1)
    draw_slope (self, pen, TRUE);
  draw_peak (self, pen, self->ceilings->gflops, _ ("%s GFLOP/s on f32"));
  if (self->has_pairs && self->ceilings->pair_gflops > 0)
    draw_peak (self, pen, self->ceilings->pair_gflops, _ ("%s GOP/s on integers"));
  for (guint i = self->ranked->len; i-- > 0;)
    if (has_point (self, get_row (self, i)))
      draw_point (self, pen, i);
  draw_ranking (self, pen, (PlRect) { area.x + area.width - list, area.y, list, area.height });
  pl_legend_add_heat (pen, &legend, most_lost);
  pl_legend_add_caption (
      pen, &legend,
      self->has_device ? _ ("Only the processor’s kernels. Size is time, colour is time lost, and a tick is "
                            "a kernel’s own ceiling.")
                       : _ ("Size is time, colour is time lost, and a tick is a kernel’s own ceiling."));
}

static char *
roofline_describe (const PlChart *chart, guint item)
{
  const Roofline *self = (const Roofline *) chart;

  return pl_time_table_describe (self->table, get_row (self, item));
}

static const guint32 *
roofline_get_sources (const PlChart *chart, guint item, gsize *count)
{
  const GArray *sources = get_row ((const Roofline *) chart, item)->sources;

  *count = sources->len;
  return (const guint32 *) sources->data;
}

const PlChartClass pl_roofline_chart = { sizeof (Roofline), roofline_init,     roofline_clear,
                                         roofline_draw,     roofline_describe, roofline_get_sources };
