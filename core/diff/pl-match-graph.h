/* One side of a match: a stage's edges in both directions, and hashes by which to know each node again. */
#pragma once

#include "core/document/pl-loaded-stage.h"
#include "core/tree/pl-structure.h"

typedef enum
{
  PL_TO_OPERANDS,
  PL_TO_USERS,
  PL_N_DIRECTIONS
} PlDirection;

typedef struct
{
  guint node; /* an index of the structure */
  guint slot; /* which operand it is, from 1; 0 for a statement, whose place shifts with every insertion */
} PlEdge;

/* Only the name and the digest know of names and weights. None knows of ids. */
typedef struct
{
  guint64 name; /* 0 if it has none */
  guint64 digest;
  guint64 op;
  guint64 content;                 /* op, type and attributes; in a listing, the line */
  guint64 next[PL_N_DIRECTIONS];   /* the contents one step away */
  guint64 beyond[PL_N_DIRECTIONS]; /* its content, and all that lies in that direction */
  guint64 around;                  /* its content, and all within a few steps */
} PlTraits;

typedef struct
{
  PlStructure *structure;
  PlTraits *traits;
  guint *first_edge[PL_N_DIRECTIONS]; /* one more than there are nodes */
  PlEdge *edges[PL_N_DIRECTIONS];
} PlMatchGraph;

/* @digests may be NULL. */
void pl_match_graph_init (PlMatchGraph *self, const PlLoadedStage *stage, const Pl__Digests *digests);
void pl_match_graph_clear (PlMatchGraph *self);

static inline const PlEdge *
pl_match_graph_get_edges (const PlMatchGraph *self, guint index, PlDirection direction, guint *n_edges)
{
  *n_edges = self->first_edge[direction][index + 1] - self->first_edge[direction][index];
  return self->edges[direction] + self->first_edge[direction][index];
}

static inline guint64
pl_hash_mix (guint64 hash, guint64 value)
{
  hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9U + value + 0x9e3779b97f4a7c15U;
  hash = (hash ^ hash >> 32) * 0x94d049bb133111ebU;
  return hash ^ hash >> 31;
}
