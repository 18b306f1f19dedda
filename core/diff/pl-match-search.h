/* One attempt at pairing the nodes of two graphs. */
#pragma once

#include "core/diff/pl-match-graph.h"
#include "core/diff/pl-match.h"

typedef enum
{
  PL_NAMES_FIRST,
  PL_STRUCTURE_FIRST,
} PlMatchOrder;

/* For each side and index, the index on the other side, or PL_INDEX_NONE. */
typedef struct
{
  guint *partners[2];
} PlPairing;

PlPairing pl_match_search (const PlMatchGraph graphs[2], PlMatchOrder order);
void pl_pairing_clear (PlPairing *self);
