#pragma once

#include "core/diff/pl-diff.h"

/* An aligned row, or a fold that starts at it. */
typedef struct
{
  guint row;
  guint n_folded;
} PlDiffEntry;

struct PlDiff
{
  PlLoadedStage *before, *after;
  PlMatch *match;   /* NULL within one compile */
  char *kernels[2]; /* the name on each PlSide, or NULL for all */
  gboolean lacks_weights, has_matched_rules;
  GArray *changes[PL_N_CHANGE_KINDS]; /* PlChange */
  GStringChunk *rule_names;

  /* Made on first use. */
  GArray *rows;    /* PlDiffRow, none of them a fold */
  GArray *visible; /* PlDiffEntry */
};

/* For stages of two compiles. No change has a rule yet. */
PlDiff *pl_diff_new_matched (PlLoadedStage *before, const Pl__Digests *before_digests, PlLoadedStage *after,
                             const Pl__Digests *after_digests, const char *kernel, GError **error);
/* What @id of @side is called on the other side, where it may be missing. PL_ID_NONE if it has no partner. */
PlId pl_diff_translate (const PlDiff *self, PlSide side, PlId id);
/* Whether @node is in the part that the diff covers. */
gboolean pl_diff_covers (const PlDiff *self, PlSide side, const PlNode *node);
const PlChange *pl_diff_find_in (const PlDiff *self, PlChangeKind kind, PlId id);
/* Of PlDiffRow. */
GArray *pl_diff_align (const PlDiff *self);
