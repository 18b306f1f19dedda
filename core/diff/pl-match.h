/* Pairs the nodes of two stages that share no ids: of different compiles, files or compilers.
 *
 * Nodes are paired by the names of their origins and by their labels, then by structure. Since exporters
 * number their names, which one insertion shifts, the other order is tried too, and the pairing that leaves
 * fewer changes wins. The time is O(n log n) in nodes and edges. */
#pragma once

#include "core/document/pl-loaded-stage.h"

typedef enum
{
  PL_BEFORE,
  PL_AFTER,
} PlSide;

typedef struct PlMatch PlMatch;

/* The stages must outlive the result. Digests count only if both are given. */
PlMatch *pl_match_new (const PlLoadedStage *before, const Pl__Digests *before_digests,
                       const PlLoadedStage *after, const Pl__Digests *after_digests);
void pl_match_free (PlMatch *self);

/* The node of the other side that stands for @id of @side, or NULL. */
const PlNode *pl_match_get_partner (const PlMatch *self, PlSide side, PlId id);
/* Whether a node of the side after differs from its partner in more than names and numbering. */
gboolean pl_match_is_changed (const PlMatch *self, PlId id);
/* Of a constant's elements; 0 if there is none. */
guint64 pl_match_get_digest (const PlMatch *self, PlSide side, PlId id);
/* The nodes that are changed or have no partner. */
guint pl_match_count_changes (const PlMatch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlMatch, pl_match_free)
