/* The stage that a pass is working on. A rule reads it and drafts new nodes; only the engine changes it. */
#pragma once

#include "core/ir/pl-stage.h"

/* As a draft's origin: those of the nodes that the rewrite replaces. */
#define PL_ORIGIN_INHERIT G_MAXUINT32

typedef struct PlGraph PlGraph;

/* Starts from a fork of @stage, or empty. @origins and @owner are borrowed, and may be NULL for a scratch
 * graph. */
PlGraph *pl_graph_new (const PlStage *stage, PlOrigins *origins, gpointer owner);
void pl_graph_free (PlGraph *self);

gpointer pl_graph_get_owner (const PlGraph *self);
PlOrigins *pl_graph_get_origins (const PlGraph *self);
const PlStage *pl_graph_get_stage (const PlGraph *self);
/* pl_stage_sort() of the stage, kept until the next rewrite. The caller gets a reference, and must not change
 * it. */
GArray *pl_graph_sort (PlGraph *self);
/* The first id that no node has ever had. */
PlId pl_graph_get_next_id (const PlGraph *self);

/* These find drafts too, and give NULL for an operand that is absent. */
const PlNode *pl_graph_get (const PlGraph *self, PlId id);
const PlNode *pl_graph_operand (const PlGraph *self, const PlNode *node, guint index);

/* How many operands of the stage's nodes name @node. */
guint pl_graph_count_uses (const PlGraph *self, const PlNode *node);
/* The distinct users' ids, ascending. Valid until the next rewrite. */
const PlId *pl_graph_get_users (PlGraph *self, const PlNode *node, guint *n_users);
/* NULL unless @node is used exactly once. */
const PlNode *pl_graph_get_only_user (PlGraph *self, const PlNode *node);

/* A copy of @draft under a provisional id. It joins the stage if the rule returns it or something that uses
 * it. */
const PlNode *pl_graph_draft (PlGraph *self, const PlNode *draft);
gboolean pl_graph_is_draft (const PlNode *node);
/* Lets the draft @heir take the id of @old, should the rewrite remove @old. */
void pl_graph_bequeath (PlGraph *self, const PlNode *old, const PlNode *heir);
/* A region's members must name it before it can be drafted: reserve its id, then fill it in. */
PlId pl_graph_reserve (PlGraph *self);
const PlNode *pl_graph_fill (PlGraph *self, PlId reserved, const PlNode *draft);

/* The node being rewritten, or NULL. A scratch graph names the node that it stands for. */
const PlNode *pl_graph_get_root (const PlGraph *self);
void pl_graph_set_root (PlGraph *self, const PlNode *root);

/* The scope for new nodes: that of the node being rewritten, unless a rule sets another. */
PlId pl_graph_get_scope (const PlGraph *self);
void pl_graph_set_scope (PlGraph *self, PlId scope);

/* What a rule returns to remove a node that has no users. */
const PlNode *pl_graph_erase (void);
/* What a rule returns to replace its node by @twin, which computes the same and takes over its origins too.
 */
const PlNode *pl_graph_merge (PlGraph *self, const PlNode *twin);
/* Says why the running rule declines. Returns NULL, for the rule to return. */
const PlNode *pl_graph_decline (PlGraph *self, const PlNode *node, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
/* Ends the pass with @error, which it takes. The first error stays. */
void pl_graph_fail (PlGraph *self, GError *error);
gboolean pl_graph_has_failed (const PlGraph *self);
/* FALSE, with the error moved out, if pl_graph_fail() was called. */
gboolean pl_graph_check (PlGraph *self, GError **error);

/* What the running pass's begin function made. */
gpointer pl_graph_get_pass_state (const PlGraph *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlGraph, pl_graph_free)
