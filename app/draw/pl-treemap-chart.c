/* Modules within modules, and nodes within those, each as large as its time. */
#include "app/draw/pl-chart-private.h"
#include "app/draw/pl-squarify.h"
#include "core/tree/pl-modules.h"

#define HEADER 18.0
#define PADDING 3.0
#define NARROWEST_GROUP 56.0
#define LOWEST_GROUP 46.0
#define LONGEST_CRUMB 220.0

/* The first items are the modules, in their order; the nodes follow. */
typedef struct
{
  const PlRollupRow *row; /* NULL for the root, and for a module that took no time */
  guint parent;
  GArray *children; /* guint, the slowest first; NULL for a node */
  double ms;
  double peak_ms; /* of its slowest node */
} Item;

typedef struct
{
  PlChart chart;
  PlModules *modules;
  PlTimeTable *by_module, *by_node;
  Item *items;
  guint top, focus;
} Treemap;

static gboolean
is_module (const Treemap *self, guint item)
{
  return item < self->modules->n_modules;
}

static int
slowest_first (gconstpointer a, gconstpointer b, gpointer data)
{
  const Item *items = data;
  double left = items[*(const guint *) a].ms, right = items[*(const guint *) b].ms;

  return (left < right) - (left > right);
}

static void
adopt (Treemap *self, guint item, guint parent)
{
  self->items[item].parent = parent;
  if (self->items[item].ms <= 0)
    return;
  g_array_append_val (self->items[parent].children, item);
  self->items[parent].ms += self->items[item].ms;
  self->items[parent].peak_ms = fmax (self->items[parent].peak_ms, self->items[item].peak_ms);
}

static void
add_items (Treemap *self)
{
  g_autoptr (GHashTable) rows = g_hash_table_new (g_str_hash, g_str_equal);
  guint n_modules = self->modules->n_modules;

  self->items = g_new0 (Item, n_modules + self->by_node->rows->len);
  for (guint i = 0; i < self->by_module->rows->len; i++)
    g_hash_table_insert (rows, pl_time_table_get_row (self->by_module, i)->name,
                         (gpointer) pl_time_table_get_row (self->by_module, i));
  for (guint i = 0; i < n_modules; i++)
    self->items[i] =
        (Item) { i == PL_MODULE_ROOT ? NULL : g_hash_table_lookup (rows, self->modules->modules[i].path),
                 .children = g_array_new (FALSE, FALSE, sizeof (guint)) };
  for (guint i = 0; i < self->by_node->rows->len; i++)
    {
      const PlRollupRow *row = pl_time_table_get_row (self->by_node, i);

      self->items[n_modules + i] = (Item) { row, .ms = row->ms, .peak_ms = row->ms };
      if (row->sources->len)
        adopt (self, n_modules + i, self->modules->of_source[g_array_index (row->sources, guint32, 0)]);
    }
  for (guint i = n_modules; i-- > 1;)
    adopt (self, i, self->modules->modules[i].parent);
  for (guint i = 0; i < n_modules; i++)
    g_array_sort_with_data (self->items[i].children, slowest_first, self->items);
}

/* A module that holds nothing but one other is drawn as that one. */
static guint
skip_wrappers (const Treemap *self, guint item)
{
  while (is_module (self, item) && self->items[item].children->len == 1
         && is_module (self, g_array_index (self->items[item].children, guint, 0)))
    item = g_array_index (self->items[item].children, guint, 0);
  return item;
}

static const char *
treemap_init (PlChart *chart)
{
  Treemap *self = (Treemap *) chart;

  self->modules = pl_modules_new (chart->times.model);
  self->by_module = pl_time_table_new (&chart->times, PL_ROLLUP_MODULE);
  self->by_node = pl_time_table_new (&chart->times, PL_ROLLUP_NODE);
  add_items (self);
  self->top = self->focus = skip_wrappers (self, PL_MODULE_ROOT);
  return self->items[PL_MODULE_ROOT].ms > 0 ? NULL : _ ("No node of the file took any time.");
}

static void
treemap_clear (PlChart *chart)
{
  Treemap *self = (Treemap *) chart;

  for (guint i = 0; i < self->modules->n_modules; i++)
    g_array_unref (self->items[i].children);
  g_free (self->items);
  pl_time_table_free (self->by_node);
  pl_time_table_free (self->by_module);
  pl_modules_free (self->modules);
}

/* What tells the item from the others in the module @around. */
static const char *
get_title (const Treemap *self, guint item, guint around)
{
  const char *path = is_module (self, item) ? self->modules->modules[item].path : NULL;

  if (item == PL_MODULE_ROOT)
    return _ ("Model");
  if (!path)
    return self->items[item].row->detail;
  return around == PL_MODULE_ROOT ? path : path + strlen (self->modules->modules[around].path) + 1;
}

static char *
print_figure (const Treemap *self, guint item)
{
  const PlRollupRow *row = self->items[item].row;

  if (self->chart.times.profile_before && row)
    return pl_time_change_print (pl_row_get_change (row));
  return pl_format_share (self->items[item].ms / self->by_node->total_ms);
}

static PlRect
snap (PlRect tile)
{
  PlRect rect = { round (tile.x), round (tile.y) };

  rect.width = round (tile.x + tile.width) - rect.x;
  rect.height = round (tile.y + tile.height) - rect.y;
  rect.width -= rect.width > 2 ? 1 : 0;
  rect.height -= rect.height > 2 ? 1 : 0;
  return rect;
}

static void
draw_leaf (Treemap *self, PlPen *pen, guint item, guint around, PlRect rect)
{
  const Item *leaf = &self->items[item];
  g_autofree char *figure = print_figure (self, item);
  PlColor color = self->chart.times.profile_before && leaf->row
                      ? pl_time_change_color (pl_row_get_change (leaf->row), pen->dark)
                      : pl_heat_color (leaf->peak_ms / self->items[self->focus].peak_ms, pen->dark);

  pl_pen_fill (pen, rect, color);
  pl_chart_add_mark (&self->chart, rect, item, PL_MARK_PLAIN);
  if (rect.width < 30)
    return;
  pl_pen_write_on (pen, &color);
  if (rect.height >= 16)
    pl_pen_write (pen, PL_TEXT_PLAIN, rect.x + 4, rect.y + 9, rect.width - 6, get_title (self, item, around));
  if (rect.height >= 32 && pl_pen_measure (pen, PL_TEXT_BOLD, figure) <= rect.width - 6)
    pl_pen_write (pen, PL_TEXT_BOLD, rect.x + 4, rect.y + 24, rect.width - 4, figure);
  pl_pen_write_on (pen, NULL);
}

static void draw_children (Treemap *self, PlPen *pen, guint module, PlRect area, guint depth);

static void
draw_group (Treemap *self, PlPen *pen, guint item, guint around, PlRect rect, guint depth)
{
  g_autofree char *figure = print_figure (self, item);
  double x = rect.x + PADDING + 1, end = rect.x + rect.width - PADDING, y = rect.y + HEADER / 2;

  pl_pen_fill (pen, rect, pl_pen_mix (pen, pen->ink, depth % 2 ? 0.04 : 0.1));
  pl_chart_add_mark (&self->chart, rect, item, PL_MARK_GROUP);
  x += pl_pen_write (pen, PL_TEXT_BOLD | PL_TEXT_PATH, x, y, end - x, get_title (self, item, around)) + 6;
  if (pl_pen_measure (pen, PL_TEXT_QUIET, figure) <= end - x)
    pl_pen_write (pen, PL_TEXT_QUIET, x, y, end - x + 1, figure);
  draw_children (self, pen, item,
                 (PlRect) { rect.x + PADDING, rect.y + HEADER, rect.width - 2 * PADDING + 1,
                            rect.height - HEADER - PADDING + 1 },
                 depth + 1);
}

/* Recurses no deeper than modules nest. */
static void
draw_children (Treemap *self, PlPen *pen, guint module, PlRect area, guint depth)
{
  const GArray *children = self->items[module].children;
  g_autofree double *sizes = g_new0 (double, children->len);
  g_autofree PlRect *tiles = g_new0 (PlRect, children->len);

  for (guint i = 0; i < children->len; i++)
    sizes[i] = self->items[g_array_index (children, guint, i)].ms;
  pl_squarify (area, children->len, sizes, tiles);
  for (guint i = 0; i < children->len; i++)
    {
      guint item = skip_wrappers (self, g_array_index (children, guint, i));
      PlRect rect = snap (tiles[i]);

      if (is_module (self, item) && self->items[item].children->len > 1 && rect.width >= NARROWEST_GROUP
          && rect.height >= LOWEST_GROUP)
        draw_group (self, pen, item, module, rect, depth);
      else if (rect.width >= 1 && rect.height >= 1)
        draw_leaf (self, pen, item, module, rect);
    }
}

static guint
find_shown_parent (const Treemap *self, guint item)
{
  do
    item = self->items[item].parent;
  while (item != self->top && self->items[item].children->len == 1);
  return item;
}

/* Returns where the next one starts. */
static double
draw_crumbs (Treemap *self, PlPen *pen, guint item, PlRect line)
{
  guint around = item == self->top ? PL_MODULE_ROOT : find_shown_parent (self, item);
  double x = item == self->top ? line.x : draw_crumbs (self, pen, around, line), y = line.y + line.height / 2,
         width;

  if (item != self->top)
    x += pl_pen_write (pen, PL_TEXT_QUIET, x, y, LONGEST_CRUMB, "  ›  ");
  pen->text = item == self->focus ? pen->ink : pen->accent;
  width = pl_pen_write (pen, PL_TEXT_BOLD | PL_TEXT_PATH, x, y, fmin (LONGEST_CRUMB, line.x + line.width - x),
                        get_title (self, item, around));
  pl_pen_write_on (pen, NULL);
  if (item != self->focus)
    pl_chart_add_mark (&self->chart, (PlRect) { x - 2, line.y, width + 4, line.height }, item, PL_MARK_LINK);
  return x + width;
}

static void
treemap_draw (PlChart *chart, PlPen *pen, PlRect area, PlRect legend)
{
  Treemap *self = (Treemap *) chart;
  g_autofree char *time = pl_format_ms (self->items[self->focus].ms),
                  *figure = print_figure (self, self->focus);
  g_autofree char *total = g_strdup_printf ("%s · %s", time, figure),
                  *peak = pl_format_ms (self->items[self->focus].peak_ms);
  PlRect line = { area.x, area.y - 5, area.width, PL_CHART_LINE };

  line.width -= pl_pen_write (pen, PL_TEXT_RIGHT | PL_TEXT_QUIET, area.x + area.width,
                              line.y + line.height / 2, area.width / 3, total);
  draw_crumbs (self, pen, self->focus, line);
  draw_children (
      self, pen, self->focus,
      (PlRect) { area.x, area.y + PL_CHART_LINE, area.width + 1, fmax (1, area.height - PL_CHART_LINE) }, 0);
  if (chart->times.profile_before)
    pl_legend_add_change (pen, &legend);
  else
    pl_legend_add_heat (pen, &legend, peak);
  pl_legend_add_caption (pen, &legend,
                         chart->times.profile_before
                             ? pl_time_table_explain (self->by_node)
                             : _ ("Area is time, and colour the time of a tile’s slowest node."));
}

static char *
treemap_describe (const PlChart *chart, guint item)
{
  const Treemap *self = (const Treemap *) chart;

  if (!self->items[item].row)
    return g_strdup (_ ("The whole model"));
  return pl_time_table_describe (is_module (self, item) ? self->by_module : self->by_node,
                                 self->items[item].row);
}

static const guint32 *
treemap_get_sources (const PlChart *chart, guint item, gsize *count)
{
  const PlRollupRow *row = ((const Treemap *) chart)->items[item].row;

  *count = row ? row->sources->len : 0;
  return row ? (const guint32 *) row->sources->data : NULL;
}

static gboolean
treemap_enter (PlChart *chart, guint item, gboolean by_one)
{
  Treemap *self = (Treemap *) chart;
  guint old = self->focus;

  if (item == PL_ITEM_NONE)
    item = old == self->top ? old : find_shown_parent (self, old);
  else if (item != self->top && (!is_module (self, item) || self->items[item].children->len == 1))
    item = find_shown_parent (self, item);
  for (guint step = item; by_one && step != self->top; step = find_shown_parent (self, step))
    if (find_shown_parent (self, step) == old)
      item = step;
  self->focus = item;
  return item != old;
}

const PlChartClass pl_treemap_chart = { sizeof (Treemap),      treemap_init,     treemap_clear,
                                        treemap_draw,          treemap_describe, treemap_get_sources,
                                        .enter = treemap_enter };
