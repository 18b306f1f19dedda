/* Which rules made a node what it is. */
#pragma once

#include "core/diff/pl-diff.h"

typedef struct
{
  guint stage;
  PlChangeKind kind;
  char *rule; /* the pass's name where it keeps no log */
} PlHistoryEntry;

/* Of PlHistoryEntry, the latest first, from stage @index back to the one that added @id. It never waits for
 * the document's source, so it ends early at a stage that is not in the cache. */
GArray *pl_history_new (PlDocument *document, guint index, PlId id);
