/* Horizontal positions. Links that do not cross each other join items into rigid, upright columns, which is
 * what makes chains and lanes straight. The columns are packed, and then slide towards their neighbours. */
#include "core/layout/pl-layered-private.h"

#include <math.h>

#define NODE_GAP 24.0
#define LANE_GAP 9.0
#define MIXED_GAP 18.0
#define N_SLIDES 12

/* A column is named by its top item, which holds its x. */
typedef struct
{
  PlGrid *grid;
  guint *top;        /* by item */
  guint *below;      /* by item: the next in its column */
  GArray *from_left; /* the columns, each after all that are to its left */
} Columns;

/* The heaviest set of links, none crossing or touching another, that ends in a given link. */
typedef struct
{
  guint weight, link;
} Choice;

static Choice
best_up_to (const Choice *tree, guint count)
{
  Choice best = { 0, PL_NO_ITEM };

  for (guint k = count; k > 0; k &= k - 1)
    if (tree[k].weight > best.weight)
      best = tree[k];
  return best;
}

/* A heaviest increasing subsequence, found with a Fenwick tree. @before is scratch space, by link. */
static void
align_rank (Columns *self, guint rank, Choice *tree, guint *before)
{
  const PlGrid *grid = self->grid;
  guint first = grid->first_item[rank + 1], width = grid->first_item[rank + 2] - first;

  for (guint k = 0; k <= width; k++)
    tree[k] = (Choice) { 0, PL_NO_ITEM };
  for (guint start = grid->first_link[rank], end = start; start < grid->first_link[rank + 1]; start = end)
    {
      while (end < grid->first_link[rank + 1]
             && pl_grid_get_link (grid, end)->upper == pl_grid_get_link (grid, start)->upper)
        end++;
      /* From the right, so that two links of one item cannot both be chosen. */
      for (guint i = end; i-- > start;)
        {
          guint place = grid->items[pl_grid_get_link (grid, i)->lower].place - first;
          Choice best = best_up_to (tree, place);

          before[i] = best.link;
          best = (Choice) { best.weight + pl_grid_get_link (grid, i)->weight, i };
          for (guint k = place + 1; k <= width; k += k & -k)
            if (best.weight > tree[k].weight)
              tree[k] = best;
        }
    }
  for (guint i = best_up_to (tree, width).link; i != PL_NO_ITEM; i = before[i])
    {
      const PlGridLink *link = pl_grid_get_link (grid, i);

      self->below[link->upper] = link->lower;
      self->top[link->lower] = self->top[link->upper];
    }
}

/* @side is -1 for the left and 1 for the right. */
static guint
get_neighbour (const PlGrid *grid, guint item, int side)
{
  guint rank = grid->items[item].rank, place = grid->items[item].place + (guint) side;

  return place >= grid->first_item[rank] && place < grid->first_item[rank + 1] ? grid->order[place]
                                                                               : PL_NO_ITEM;
}

static void
sort_columns (Columns *self)
{
  const PlGrid *grid = self->grid;
  g_autofree guint *waiting = g_new0 (guint, grid->n_items);

  for (guint i = 0; i < grid->n_items; i++)
    waiting[self->top[i]] += get_neighbour (grid, i, -1) != PL_NO_ITEM;
  for (guint i = 0; i < grid->n_items; i++)
    if (self->top[i] == i && !waiting[i])
      g_array_append_val (self->from_left, i);
  for (guint k = 0; k < self->from_left->len; k++)
    for (guint i = g_array_index (self->from_left, guint, k); i != PL_NO_ITEM; i = self->below[i])
      {
        guint right = get_neighbour (grid, i, 1);

        if (right != PL_NO_ITEM && --waiting[self->top[right]] == 0)
          g_array_append_val (self->from_left, self->top[right]);
      }
}

static double *
get_x (const Columns *self, guint item)
{
  return &self->grid->items[self->top[item]].x;
}

/* How far @column can go to one side. */
static double
find_limit (const Columns *self, guint column, int side)
{
  static const double gaps[] = { LANE_GAP, MIXED_GAP, NODE_GAP };
  const PlGrid *grid = self->grid;
  double limit = INFINITY;

  for (guint i = column; i != PL_NO_ITEM; i = self->below[i])
    {
      guint other = get_neighbour (grid, i, side);
      double distance;

      if (other == PL_NO_ITEM)
        continue;
      distance = (grid->items[i].width + grid->items[other].width) / 2
                 + gaps[(i < grid->n_nodes) + (other < grid->n_nodes)];
      limit = MIN (limit, side * *get_x (self, other) - distance);
    }
  return side * limit;
}

static void
pack (Columns *self)
{
  for (guint k = 0; k < self->from_left->len; k++)
    {
      guint column = g_array_index (self->from_left, guint, k);

      *get_x (self, column) = fmax (0, find_limit (self, column, -1));
    }
}

/* Moves each column towards the mean of those that it is linked to, as far as there is room. */
static void
slide (Columns *self, gboolean from_left)
{
  const PlGrid *grid = self->grid;
  g_autofree double *sums = g_new0 (double, grid->n_items);
  g_autofree guint *counts = g_new0 (guint, grid->n_items);

  for (guint i = 0; i < grid->links->len; i++)
    {
      const PlGridLink *link = pl_grid_get_link (grid, i);
      guint upper = self->top[link->upper], lower = self->top[link->lower];

      if (upper == lower)
        continue;
      sums[upper] += *get_x (self, lower);
      sums[lower] += *get_x (self, upper);
      counts[upper]++;
      counts[lower]++;
    }
  for (guint k = 0, n = self->from_left->len; k < n; k++)
    {
      guint column = g_array_index (self->from_left, guint, from_left ? k : n - 1 - k);
      double wanted = counts[column] ? round (sums[column] / counts[column]) : *get_x (self, column);

      *get_x (self, column) =
          fmax (find_limit (self, column, -1), fmin (wanted, find_limit (self, column, 1)));
    }
}

void
pl_grid_position (PlGrid *self)
{
  g_autofree guint *top = g_new (guint, self->n_items), *below = g_new (guint, self->n_items);
  g_autofree guint *before = g_new0 (guint, self->links->len + 1);
  g_autofree Choice *tree = g_new0 (Choice, self->n_items + 1);
  g_autoptr (GArray) from_left = g_array_new (FALSE, FALSE, sizeof (guint));
  Columns columns = { self, top, below, from_left };
  double left = INFINITY;

  for (guint i = 0; i < self->n_items; i++)
    {
      top[i] = i;
      below[i] = PL_NO_ITEM;
    }
  for (guint rank = 0; rank + 1 < self->n_ranks; rank++)
    align_rank (&columns, rank, tree, before);
  sort_columns (&columns);
  pack (&columns);
  for (guint i = 0; i < N_SLIDES; i++)
    slide (&columns, i % 2 == 1);

  for (guint i = 0; i < self->n_items; i++)
    {
      self->items[i].x = *get_x (&columns, i);
      left = fmin (left, self->items[i].x - self->items[i].width / 2);
    }
  for (guint i = 0; i < self->n_items; i++)
    self->items[i].x -= left;
}
