/* The estimated operations and memory traffic of a tree's rows, added up on headings. */
#pragma once

#include "core/tree/pl-tree.h"

typedef struct
{
  double flops;
  double bytes;
} PlWork;

/* By row: its own work and all that under it, counting nothing twice. Free it with g_free(). */
PlWork *pl_work_add_up (const PlTree *tree);
/* What a row shows: the total of a heading, a region or a folded row, else the work of its node. */
PlWork pl_work_of_row (const PlTree *tree, const PlWork *totals, guint row, gboolean is_folded);
