/* Lays out an acyclic graph in ranks, from the top down. The same graph always gets the same layout.
 *
 * The long edges that leave one node share a lane, from which each branches off just above its user. That
 * keeps a value with many users, as in a DenseNet, to a single line. */
#pragma once

#include <glib.h>

/* How many ranks all lanes together may cross. Beyond that, the longest edges get no route. */
#define PL_LAYERED_MAX_LANE_STEPS 20000

typedef struct
{
  double x, y;
} PlPoint;

typedef struct
{
  double x, y, width, height; /* from the top left corner */
  guint rank;
} PlLayeredNode;

typedef struct
{
  guint from, to;              /* from < to */
  guint first_point, n_points; /* each lower than the one before; none if the edge has no route */
} PlLayeredEdge;

typedef struct
{
  GArray *nodes;  /* PlLayeredNode */
  GArray *edges;  /* PlLayeredEdge */
  GArray *points; /* PlPoint */
  double width, height;
} PlLayered;

PlLayered *pl_layered_new (void);
void pl_layered_free (PlLayered *self);

/* Nodes are numbered from 0, and must come after those that they read. */
void pl_layered_add_node (PlLayered *self, double width, double height);
/* At most once for a pair of nodes. */
void pl_layered_add_edge (PlLayered *self, guint from, guint to);
/* Places the nodes and routes the edges, once. */
void pl_layered_arrange (PlLayered *self);

static inline PlLayeredNode *
pl_layered_get_node (const PlLayered *self, guint index)
{
  return &g_array_index (self->nodes, PlLayeredNode, index);
}

static inline PlLayeredEdge *
pl_layered_get_edge (const PlLayered *self, guint index)
{
  return &g_array_index (self->edges, PlLayeredEdge, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlLayered, pl_layered_free)
