/* A profile's time, laid over the tree of any stage of the same compile.
 *
 * A call has the time measured for it, and a kernel the sum of its calls. Elsewhere time follows origins: a
 * source's time is divided among the nodes that came from it, by their FLOPs, so that none is counted twice.
 * Constants and other leaves take none. */
#pragma once

#include "core/tree/pl-tree.h"

typedef struct PlHeat PlHeat;

/* Takes linear time. Keeps a reference to @tree, and none to @profile. */
PlHeat *pl_heat_new (const Pl__Profile *profile, PlTree *tree);
void pl_heat_free (PlHeat *self);

/* The sum of the profile's steps: what shares are shares of. */
double pl_heat_get_total_ms (const PlHeat *self);
/* A node's own time; for a region, loop or kernel, and for a node that owns regions, that of all inside it.
 */
double pl_heat_get_node_ms (const PlHeat *self, PlId id);
/* Whether that time was measured as such, rather than being a share of a step. */
gboolean pl_heat_is_measured (const PlHeat *self, PlId id);
/* What a row shows: its node's time, the sum of all under a module, and 0 for a reference. */
double pl_heat_get_row_ms (const PlHeat *self, guint row);
/* The same with the operands under the row: what a folded row hides. */
double pl_heat_get_subtree_ms (const PlHeat *self, guint row);
/* The highest time of any row of that kind, to scale colours by. */
double pl_heat_get_peak_ms (const PlHeat *self, PlRowKind kind);

/* Whether the time of each kernel is divided by samples, so that its loops and lines have times worth
 * showing. */
gboolean pl_heat_is_sampled (const PlHeat *self);
/* @ms as a part of the hottest line of the node's kernel; for a loop or block, of the whole kernel. */
double pl_heat_get_part_inside (const PlHeat *self, PlId id, double ms);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlHeat, pl_heat_free)
