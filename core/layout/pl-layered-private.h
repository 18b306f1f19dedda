#pragma once

#include "core/layout/pl-layered.h"

#define PL_NO_ITEM G_MAXUINT

/* A node, or a lane's step through a rank. */
typedef struct
{
  guint rank;
  guint place; /* in PlGrid.order */
  double x;    /* of its middle */
  double width;
} PlGridItem;

/* Joins two items of neighbouring ranks. */
typedef struct
{
  guint upper, lower;
  guint weight; /* of keeping it upright */
} PlGridLink;

/* The graph with its long edges cut into steps. The nodes are the first items. */
typedef struct
{
  guint n_nodes, n_items, n_ranks;
  PlGridItem *items;
  guint *order;      /* the items, rank by rank, from the left */
  guint *first_item; /* by rank, into order; one more than there are ranks */
  GArray *links;     /* PlGridLink, by the rank of the upper item */
  guint *first_link; /* by rank */
} PlGrid;

static inline PlGridLink *
pl_grid_get_link (const PlGrid *self, guint index)
{
  return &g_array_index (self->links, PlGridLink, index);
}

/* Orders each rank so that few links cross. Leaves the links sorted by the place of their upper item, then
 * by that of their lower one. */
void pl_grid_untangle (PlGrid *self);
/* Gives each item its x, with the left edge of the whole at 0. */
void pl_grid_position (PlGrid *self);
