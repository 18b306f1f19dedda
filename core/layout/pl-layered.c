/* Ranks, lanes and routes. The two harder steps between them have files of their own. */
#include "core/layout/pl-layered-private.h"

#include <math.h>

#define RANK_GAP 24.0
#define MAX_EXTRA_GAP 56.0
#define GAP_PER_SIDESTEP 0.2
#define PORT_GAP 14.0
#define PORT_MARGIN 12.0

/* Lanes stay straight first, then the longest path, then other chains. */
#define LANE_WEIGHT 100
#define SPINE_WEIGHT 12
#define CHAIN_WEIGHT 4

typedef struct
{
  guint first_item, length; /* of its lane, which starts in the next rank */
  guint earliest_rank;
} Source;

typedef struct
{
  double top, bottom;
} Band;

typedef struct
{
  PlLayered *graph;
  PlGrid grid;
  Source *sources; /* by node */
  Band *bands;     /* by rank */
  guint max_span;  /* of the edges that get a route */
} Arranger;

PlLayered *
pl_layered_new (void)
{
  PlLayered *self = g_new0 (PlLayered, 1);

  self->nodes = g_array_new (FALSE, FALSE, sizeof (PlLayeredNode));
  self->edges = g_array_new (FALSE, FALSE, sizeof (PlLayeredEdge));
  self->points = g_array_new (FALSE, FALSE, sizeof (PlPoint));
  return self;
}

void
pl_layered_free (PlLayered *self)
{
  g_array_unref (self->nodes);
  g_array_unref (self->edges);
  g_array_unref (self->points);
  g_free (self);
}

void
pl_layered_add_node (PlLayered *self, double width, double height)
{
  g_array_append_vals (self->nodes, &(PlLayeredNode) { .width = width, .height = height }, 1);
}

void
pl_layered_add_edge (PlLayered *self, guint from, guint to)
{
  g_return_if_fail (from < to && to < self->nodes->len);

  g_array_append_vals (self->edges, &(PlLayeredEdge) { from, to }, 1);
}

static guint
get_rank (const Arranger *self, guint node)
{
  return pl_layered_get_node (self->graph, node)->rank;
}

static guint
get_span (const Arranger *self, const PlLayeredEdge *edge)
{
  return get_rank (self, edge->to) - get_rank (self, edge->from);
}

static int
compare_sources (gconstpointer a, gconstpointer b)
{
  return (int) ((const PlLayeredEdge *) a)->from - (int) ((const PlLayeredEdge *) b)->from;
}

/* As early as can be, and then each node as late as its users allow, so that side chains end at their use. */
static void
assign_ranks (Arranger *self)
{
  PlLayered *graph = self->graph;
  guint previous = PL_NO_ITEM;

  g_array_sort (graph->edges, compare_sources);
  self->grid.n_ranks = 1;
  for (guint i = 0; i < graph->edges->len; i++)
    {
      const PlLayeredEdge *edge = pl_layered_get_edge (graph, i);
      PlLayeredNode *user = pl_layered_get_node (graph, edge->to);

      self->sources[edge->to].earliest_rank = user->rank = MAX (user->rank, get_rank (self, edge->from) + 1);
      self->grid.n_ranks = MAX (self->grid.n_ranks, user->rank + 1);
    }
  for (guint i = graph->edges->len; i-- > 0;)
    {
      const PlLayeredEdge *edge = pl_layered_get_edge (graph, i);
      PlLayeredNode *node = pl_layered_get_node (graph, edge->from);

      node->rank = MIN (edge->from == previous ? node->rank : G_MAXUINT, get_rank (self, edge->to) - 1);
      previous = edge->from;
    }
}

/* Returns the steps of all lanes together. */
static guint64
measure_lanes (Arranger *self)
{
  guint64 total = 0;

  for (guint i = 0; i < self->grid.n_nodes; i++)
    self->sources[i].length = 0;
  for (guint i = 0; i < self->graph->edges->len; i++)
    {
      const PlLayeredEdge *edge = pl_layered_get_edge (self->graph, i);
      Source *source = &self->sources[edge->from];

      if (get_span (self, edge) <= self->max_span)
        source->length = MAX (source->length, get_span (self, edge) - 1);
    }
  for (guint i = 0; i < self->grid.n_nodes; i++)
    {
      self->sources[i].first_item = (guint) (self->grid.n_nodes + total);
      total += self->sources[i].length;
    }
  return total;
}

/* The item of @node's lane that is @steps below it; the node itself for none. */
static guint
get_step (const Arranger *self, guint node, guint steps)
{
  return steps ? self->sources[node].first_item + steps - 1 : node;
}

static void
make_items (Arranger *self)
{
  PlGrid *grid = &self->grid;
  g_autofree guint *filled = g_new0 (guint, grid->n_ranks);

  self->max_span = grid->n_ranks;
  while (measure_lanes (self) > PL_LAYERED_MAX_LANE_STEPS)
    self->max_span /= 2;
  grid->n_items = grid->n_nodes + (guint) measure_lanes (self);
  grid->items = g_new0 (PlGridItem, grid->n_items);
  grid->order = g_new (guint, grid->n_items);
  grid->first_item = g_new0 (guint, grid->n_ranks + 1);
  for (guint i = 0; i < grid->n_nodes; i++)
    {
      grid->items[i].width = pl_layered_get_node (self->graph, i)->width;
      for (guint k = 0; k <= self->sources[i].length; k++)
        {
          grid->items[get_step (self, i, k)].rank = get_rank (self, i) + k;
          grid->first_item[get_rank (self, i) + k + 1]++;
        }
    }
  for (guint rank = 0; rank < grid->n_ranks; rank++)
    grid->first_item[rank + 1] += grid->first_item[rank];
  for (guint i = 0; i < grid->n_items; i++)
    {
      PlGridItem *item = &grid->items[i];

      item->place = grid->first_item[item->rank] + filled[item->rank]++;
      grid->order[item->place] = i;
    }
}

static int
compare_link_ranks (gconstpointer a, gconstpointer b, gpointer data)
{
  const PlGridItem *items = data;

  return (int) items[((const PlGridLink *) a)->upper].rank
         - (int) items[((const PlGridLink *) b)->upper].rank;
}

static guint
weigh_last_link (const Arranger *self, const PlLayeredEdge *edge)
{
  if (get_span (self, edge) > 1)
    return 1;
  return self->sources[edge->from].earliest_rank == get_rank (self, edge->from) ? SPINE_WEIGHT : CHAIN_WEIGHT;
}

static void
make_links (Arranger *self)
{
  PlGrid *grid = &self->grid;

  grid->links = g_array_new (FALSE, FALSE, sizeof (PlGridLink));
  for (guint i = 0; i < grid->n_nodes; i++)
    for (guint k = 0; k < self->sources[i].length; k++)
      g_array_append_vals (
          grid->links,
          &(PlGridLink) { get_step (self, i, k), get_step (self, i, k + 1), k ? LANE_WEIGHT : 1 }, 1);
  for (guint i = 0; i < self->graph->edges->len; i++)
    {
      const PlLayeredEdge *edge = pl_layered_get_edge (self->graph, i);
      PlGridLink link = { get_step (self, edge->from, get_span (self, edge) - 1), edge->to,
                          weigh_last_link (self, edge) };

      if (get_span (self, edge) <= self->max_span)
        g_array_append_val (grid->links, link);
    }
  g_array_sort_with_data (grid->links, compare_link_ranks, grid->items);
  grid->first_link = g_new0 (guint, grid->n_ranks + 1);
  for (guint i = 0; i < grid->links->len; i++)
    grid->first_link[grid->items[pl_grid_get_link (grid, i)->upper].rank + 1]++;
  for (guint rank = 0; rank < grid->n_ranks; rank++)
    grid->first_link[rank + 1] += grid->first_link[rank];
}

/* Links that go far sideways get more height to do it in. */
static double
measure_gap (const PlGrid *grid, guint rank)
{
  double sidestep = 0;

  for (guint i = grid->first_link[rank]; i < grid->first_link[rank + 1]; i++)
    {
      const PlGridLink *link = pl_grid_get_link (grid, i);

      sidestep = fmax (sidestep, fabs (grid->items[link->upper].x - grid->items[link->lower].x));
    }
  return RANK_GAP + round (fmin (MAX_EXTRA_GAP, sidestep * GAP_PER_SIDESTEP));
}

static void
place_nodes (Arranger *self)
{
  const PlGrid *grid = &self->grid;

  self->bands = g_new0 (Band, grid->n_ranks);
  for (guint rank = 0; rank < grid->n_ranks; rank++)
    {
      Band *band = &self->bands[rank];

      band->top = band->bottom = rank ? band[-1].bottom + measure_gap (grid, rank - 1) : 0;
      for (guint i = grid->first_item[rank]; i < grid->first_item[rank + 1]; i++)
        {
          const PlGridItem *item = &grid->items[grid->order[i]];
          PlLayeredNode *node;

          self->graph->width = fmax (self->graph->width, item->x + item->width / 2);
          if (grid->order[i] >= grid->n_nodes)
            continue;
          node = pl_layered_get_node (self->graph, grid->order[i]);
          node->x = item->x - item->width / 2;
          node->y = band->top;
          band->bottom = fmax (band->bottom, node->y + node->height);
        }
      self->graph->height = band->bottom;
    }
}

/* An upright run needs only its two ends. */
static void
add_point (PlLayered *graph, PlLayeredEdge *edge, double x, double y)
{
  PlPoint *last = edge->n_points ? &g_array_index (graph->points, PlPoint, graph->points->len - 1) : NULL;

  if (last && last->x == x && (last->y == y || (edge->n_points > 1 && last[-1].x == x)))
    {
      last->y = y;
      return;
    }
  g_array_append_vals (graph->points, &(PlPoint) { x, y }, 1);
  edge->n_points++;
}

static void
route_edge (Arranger *self, PlLayeredEdge *edge, double port)
{
  const PlLayeredNode *from = pl_layered_get_node (self->graph, edge->from);

  edge->first_point = self->graph->points->len;
  for (guint k = 0; k < get_span (self, edge); k++)
    {
      double x = self->grid.items[get_step (self, edge->from, k)].x;

      add_point (self->graph, edge, x, k ? self->bands[from->rank + k].top : from->y + from->height);
      add_point (self->graph, edge, x, self->bands[from->rank + k].bottom);
    }
  add_point (self->graph, edge, port, pl_layered_get_node (self->graph, edge->to)->y);
}

/* Where the edge is in the rank above its user; infinite if it has no route. */
static double
get_arrival (const Arranger *self, const PlLayeredEdge *edge)
{
  guint span = get_span (self, edge);

  return span > self->max_span ? INFINITY : self->grid.items[get_step (self, edge->from, span - 1)].x;
}

static int
compare_arrivals (gconstpointer a, gconstpointer b, gpointer data)
{
  const PlLayeredEdge *left = a, *right = b;

  if (left->to != right->to)
    return (int) left->to - (int) right->to;
  return (get_arrival (data, left) > get_arrival (data, right))
         - (get_arrival (data, left) < get_arrival (data, right));
}

/* Spreads @edges over the top of their user. One that comes from straight above keeps the middle. */
static void
route_into_node (Arranger *self, PlLayeredEdge *edges, guint count)
{
  const PlGridItem *user = &self->grid.items[edges->to];
  double middle, gap;

  while (count > 0 && isinf (get_arrival (self, &edges[count - 1])))
    count--;
  middle = (count - 1.0) / 2;
  for (guint i = 0; i < count; i++)
    if (get_arrival (self, &edges[i]) == user->x)
      middle = i;
  gap = fmin (PORT_GAP,
              fmax (0, user->width / 2 - PORT_MARGIN) / fmax (1, fmax (middle, count - 1.0 - middle)));
  for (guint i = 0; i < count; i++)
    route_edge (self, &edges[i], user->x + (i - middle) * gap);
}

static void
route_edges (Arranger *self)
{
  PlLayered *graph = self->graph;

  g_array_sort_with_data (graph->edges, compare_arrivals, self);
  for (guint start = 0, end = 0; start < graph->edges->len; start = end)
    {
      while (end < graph->edges->len
             && pl_layered_get_edge (graph, end)->to == pl_layered_get_edge (graph, start)->to)
        end++;
      route_into_node (self, pl_layered_get_edge (graph, start), end - start);
    }
}

void
pl_layered_arrange (PlLayered *self)
{
  Arranger arranger = { self, { self->nodes->len } };

  if (self->nodes->len == 0)
    return;
  arranger.sources = g_new0 (Source, self->nodes->len);
  assign_ranks (&arranger);
  make_items (&arranger);
  make_links (&arranger);
  pl_grid_untangle (&arranger.grid);
  pl_grid_position (&arranger.grid);
  place_nodes (&arranger);
  route_edges (&arranger);

  g_free (arranger.sources);
  g_free (arranger.bands);
  g_free (arranger.grid.items);
  g_free (arranger.grid.order);
  g_free (arranger.grid.first_item);
  g_free (arranger.grid.first_link);
  g_array_unref (arranger.grid.links);
}
