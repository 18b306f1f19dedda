/* A persistent map from id to node. A fork shares all that neither side changes. */
#pragma once

#include "core/ir/pl-node.h"

/* Ids stay below this, which bounds what a damaged file can make us allocate. */
#define PL_ID_LIMIT ((PlId) 1 << 28)

typedef struct PlStage PlStage;

PlStage *pl_stage_new (void);
PlStage *pl_stage_fork (const PlStage *self);
PlStage *pl_stage_ref (PlStage *self);
void pl_stage_unref (PlStage *self);

/* NULL if there is no such node. */
const PlNode *pl_stage_get (const PlStage *self, PlId id);
guint pl_stage_get_n_nodes (const PlStage *self);
/* Above every id in the stage. */
PlId pl_stage_get_id_end (const PlStage *self);

/* Only for a stage that nobody else is reading. Takes the caller's reference to @node. */
void pl_stage_put (PlStage *self, const PlNode *node);
void pl_stage_remove (PlStage *self, PlId id);

/* Called, by ascending id, wherever two stages hold different pointers; either may be NULL. */
typedef void (*PlStageDifferenceFunc) (const PlNode *before, const PlNode *after, gpointer data);
void pl_stage_compare (const PlStage *before, const PlStage *after, PlStageDifferenceFunc func,
                       gpointer data);

/* Every id, operands before their users and otherwise ascending: within a scope, the order of execution.
 * Missing operands and edges that close a cycle are passed over. */
GArray *pl_stage_sort (const PlStage *self);

/* Checks that operands and scopes exist and that there is no cycle. */
gboolean pl_stage_verify (const PlStage *self, GError **error);
/* The same, for a caller that has pl_stage_sort()'s answer at hand. */
gboolean pl_stage_verify_sorted (const PlStage *self, const GArray *order, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlStage, pl_stage_unref)
