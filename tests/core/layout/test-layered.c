#include "core/layout/pl-layered.h"

static PlLayered *
make_nodes (guint count)
{
  PlLayered *graph = pl_layered_new ();

  for (guint i = 0; i < count; i++)
    pl_layered_add_node (graph, 80 + 16 * (i * 7 % 9), 30 + 15 * (i % 3));
  return graph;
}

static PlLayered *
make_random (guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  PlLayered *graph = make_nodes (1 + seed * 3);

  for (guint to = 1; to < graph->nodes->len; to++)
    for (guint from = 0; from < to; from++)
      if (g_rand_double (rand) < 0.5 / (to - from + seed % 5))
        pl_layered_add_edge (graph, from, to);
  pl_layered_arrange (graph);
  return graph;
}

static double
get_middle (const PlLayered *graph, guint index)
{
  return pl_layered_get_node (graph, index)->x + pl_layered_get_node (graph, index)->width / 2;
}

static void
assert_clear (const PlLayeredNode *node, PlPoint top_left, PlPoint bottom_right)
{
  g_assert_true (bottom_right.x <= node->x || top_left.x >= node->x + node->width || bottom_right.y <= node->y
                 || top_left.y >= node->y + node->height);
}

/* A bend stays within the rectangle of its two ends, so no box may touch that. */
static void
assert_routed (const PlLayered *graph, const PlLayeredEdge *edge)
{
  const PlLayeredNode *from = pl_layered_get_node (graph, edge->from),
                      *to = pl_layered_get_node (graph, edge->to);
  const PlPoint *points = &g_array_index (graph->points, PlPoint, edge->first_point), *tip;

  g_assert_cmpuint (edge->n_points, >=, 2);
  tip = &points[edge->n_points - 1];
  g_assert_cmpfloat (points->x, ==, get_middle (graph, edge->from));
  g_assert_cmpfloat (points->y, ==, from->y + from->height);
  g_assert_cmpfloat (tip->y, ==, to->y);
  g_assert_true (tip->x > to->x && tip->x < to->x + to->width);
  for (const PlPoint *at = points; at < tip; at++)
    {
      g_assert_cmpfloat (at[0].y, <, at[1].y);
      for (guint i = 0; i < graph->nodes->len; i++)
        assert_clear (pl_layered_get_node (graph, i), (PlPoint) { MIN (at[0].x, at[1].x), at[0].y },
                      (PlPoint) { MAX (at[0].x, at[1].x), at[1].y });
    }
}

static void
test_random (void)
{
  for (guint32 seed = 0; seed < 40; seed++)
    {
      g_autoptr (PlLayered) graph = make_random (seed), again = make_random (seed);

      for (guint i = 0; i < graph->nodes->len; i++)
        {
          const PlLayeredNode *node = pl_layered_get_node (graph, i);
          PlPoint end = { node->x + node->width, node->y + node->height };

          g_assert_true (node->x >= 0 && node->y >= 0 && end.x <= graph->width && end.y <= graph->height);
          g_assert_cmpfloat (node->x, ==, pl_layered_get_node (again, i)->x);
          for (guint k = 0; k < i; k++)
            assert_clear (pl_layered_get_node (graph, k), (PlPoint) { node->x, node->y }, end);
        }
      for (guint i = 0; i < graph->edges->len; i++)
        assert_routed (graph, pl_layered_get_edge (graph, i));
    }
}

/* As in a DenseNet: a chain in which every fourth node also reads all earlier such nodes. */
static void
test_straight_chain (void)
{
  g_autoptr (PlLayered) graph = make_nodes (41);

  for (guint to = 1; to <= 40; to++)
    {
      pl_layered_add_edge (graph, to - 1, to);
      for (guint from = 0; to % 4 == 0 && from < to; from += 4)
        pl_layered_add_edge (graph, from, to);
    }
  pl_layered_arrange (graph);
  for (guint i = 1; i <= 40; i++)
    g_assert_cmpfloat (get_middle (graph, i), ==, get_middle (graph, 0));
  /* Out to the lane, straight down, and in again. */
  for (guint i = 0; i < graph->edges->len; i++)
    g_assert_cmpuint (pl_layered_get_edge (graph, i)->n_points, <=, 4);
  /* Ten shared lanes, not 55. */
  g_assert_cmpfloat (graph->width, <, 208 + 10 * 20);
}

static void
test_untangles (void)
{
  g_autoptr (PlLayered) graph = make_nodes (12);

  for (guint i = 0; i < 6; i++)
    pl_layered_add_edge (graph, i, 11 - i);
  pl_layered_arrange (graph);
  for (guint i = 0; i < 6; i++)
    g_assert_cmpfloat (get_middle (graph, i), ==, get_middle (graph, 11 - i));
}

static void
test_late_sources (void)
{
  g_autoptr (PlLayered) graph = make_nodes (5);

  pl_layered_add_edge (graph, 0, 4);
  for (guint i = 1; i < 4; i++)
    pl_layered_add_edge (graph, i, i + 1);
  pl_layered_arrange (graph);
  g_assert_cmpuint (pl_layered_get_node (graph, 0)->rank, ==, 2);
}

/* Nested skips would need a quadratic number of steps. */
static void
test_bounded (void)
{
  g_autoptr (PlLayered) graph = make_nodes (1000);
  guint steps = 0;

  for (guint i = 0; i < 999; i++)
    pl_layered_add_edge (graph, i, i + 1);
  for (guint i = 0; i < 499; i++)
    pl_layered_add_edge (graph, i, 999 - i);
  pl_layered_arrange (graph);
  for (guint i = 0; i < graph->edges->len; i++)
    {
      const PlLayeredEdge *edge = pl_layered_get_edge (graph, i);

      g_assert_true (edge->n_points > 0 || edge->to - edge->from > 100);
      steps += edge->n_points ? edge->to - edge->from - 1 : 0;
    }
  g_assert_cmpuint (steps, <=, PL_LAYERED_MAX_LANE_STEPS);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/layered/random", test_random);
  g_test_add_func ("/layered/straight-chain", test_straight_chain);
  g_test_add_func ("/layered/untangles", test_untangles);
  g_test_add_func ("/layered/late-sources", test_late_sources);
  g_test_add_func ("/layered/bounded", test_bounded);
  return g_test_run ();
}
