/* One rewrite's own before and after, as lines of text. */
#pragma once

#include "core/trace/pl-trace.h"

typedef struct
{
  PlId id;
  gboolean is_changed; /* it is on both sides; else it was removed, or added */
  char *text;          /* `[60] Add [58] [49] : f32[1,64,56,56]` */
} PlRewriteLine;

/* Of PlRewriteLine, the root first: the nodes that the rewrite replaced or, with @after, those that it left
 * in their place. There are at most @limit, and *@n_omitted counts the rest. */
GArray *pl_rewrite_lines_new (const PlTrace *trace, guint rewrite, gboolean after, guint limit,
                              guint *n_omitted);
