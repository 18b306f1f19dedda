/* What graph passes share. */
#pragma once

#include "compiler/ops/pl-infer.h"
#include "compiler/ops/pl-make.h"
#include "compiler/passes/pl-passes.h"

#include <glib/gi18n.h>

/* ---- Rules that several passes list ---- */

const PlNode *pl_rule_fold_constant (PlGraph *graph, const PlNode *node);
const PlNode *pl_rule_pick_from_tuple (PlGraph *graph, const PlNode *node);
/* Its pass needs these as begin and end. */
const PlNode *pl_rule_share_common (PlGraph *graph, const PlNode *node);
gpointer pl_common_table_new (PlGraph *graph);
void pl_common_table_free (gpointer table);

/* clang-format off */
#define PL_FOLD_CONSTANT_RULE { "fold-constant", NULL, pl_rule_fold_constant, 1, N_("Computes an operator on constants at compile time.") }
#define PL_PICK_FROM_TUPLE_RULE { "pick-from-tuple", "Result", pl_rule_pick_from_tuple, PL_REQUIRED, N_("Takes a result straight from where it is made.") }
#define PL_SHARE_COMMON_RULE { "share-common", NULL, pl_rule_share_common, 1, N_("Keeps one of two nodes that compute the same.") }
/* clang-format on */

/* ---- Matching ---- */

/* The operand, if it is a node of @op; else NULL. @node may be NULL. */
const PlNode *pl_match (PlGraph *graph, const PlNode *node, guint operand, const char *op);
/* For a commutative node of @outer: its operand of @op, with the other one in @other. */
const PlNode *pl_match_either (PlGraph *graph, const PlNode *node, const char *outer, const char *op,
                               const PlNode **other);
/* The number in a constant with one element; NaN for any other node. */
double pl_scalar_of (PlGraph *graph, const PlNode *node);
/* Whether @node is a constant within f32 rounding of @number. */
gboolean pl_is_about (PlGraph *graph, const PlNode *node, double number);

/* ---- Regions ---- */

/* The members of @region and of the regions within it, operands first. */
GPtrArray *pl_region_members (const PlGraph *graph, const PlNode *region);
/* Drafts @members again, with what lay directly in @from now in @to. @map holds replacements made beforehand,
 * and gets each copy. */
void pl_copy_members (PlGraph *graph, GPtrArray *members, PlId from, PlId to, GHashTable *map);
/* Stands for @owner: the results of @region, moved out into @owner's scope. */
const PlNode *pl_inline_region (PlGraph *graph, const PlNode *owner, const PlNode *region);
/* Whether @node is a member of a fused group or of a kernel. */
gboolean pl_is_in_kernel (const PlGraph *graph, const PlNode *node);
/* Whether it is lowered, and not left for later. */
gboolean pl_becomes_loops (const PlNode *node);
