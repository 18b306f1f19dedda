#pragma once

#include "core/rewrite/pl-graph.h"
#include "core/rewrite/pl-log.h"

#define PL_DRAFT_BIT ((PlId) 1 << 31)

/* The count is exact. The list only grows, and is cleaned when read, so a value with many users stays cheap.
 */
typedef struct
{
  guint count;
  guint n_users;
  guint capacity;
  PlId *users;
} PlUses;

typedef struct
{
  PlNode *node;
  PlId ancestor; /* whose id it would like */
  PlId final_id;
  gboolean reached;
} PlDraft;

struct PlGraph
{
  PlStage *stage;
  PlOrigins *origins;
  gpointer owner;
  GArray *uses;   /* PlUses by id */
  GArray *drafts; /* PlDraft */
  GArray *order;  /* or NULL */
  GArray *filled; /* guint: the drafts in the order of their making, which has operands before their users */
  PlId next_id;
  const PlNode *root;
  PlId scope;
  gboolean merging;
  GError *error;

  PlLog *log;
  const char *rule;
  gpointer pass_state;
};

PlUses *pl_graph_uses_of (PlGraph *self, PlId id);
void pl_graph_add_use (PlGraph *self, PlId value, PlId user);
void pl_graph_drop_drafts (PlGraph *self);
/* Puts @replacement in the place of @root, removes what that leaves unused, and logs it as one rewrite. */
void pl_graph_commit (PlGraph *self, const PlNode *root, const PlNode *replacement);
