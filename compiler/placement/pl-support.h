/* What stands between a graph and compiled code. */
#pragma once

#include "compiler/pl-context.h"

/* Why @node cannot be compiled, whatever its sizes; NULL if it can. */
char *pl_blocker_reason (const PlStage *stage, const PlNode *node);
/* One error that lists every such node of @stage. */
gboolean pl_check_support (PlContext *context, const PlStage *stage, GError **error);
