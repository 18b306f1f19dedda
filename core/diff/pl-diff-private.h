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
  char *kernel;
  GArray *changes[PL_N_CHANGE_KINDS]; /* PlChange */
  GStringChunk *rule_names;

  /* Made on first use. */
  GArray *rows;    /* PlDiffRow, none of them a fold */
  GArray *visible; /* PlDiffEntry */
};

/* Whether @node, of @stage, is in the part that the diff covers. */
gboolean pl_diff_covers (const PlDiff *self, const PlLoadedStage *stage, const PlNode *node);
const PlChange *pl_diff_find_in (const PlDiff *self, PlChangeKind kind, PlId id);
/* Of PlDiffRow. */
GArray *pl_diff_align (const PlDiff *self);
