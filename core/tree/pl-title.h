/* How trees, diffs and graphs name a node. */
#pragma once

#include "core/document/pl-loaded-stage.h"

/* A kernel's name, the line of a listing, or a head, which is @brief without its attributes. */
void pl_title_print (const PlLoadedStage *stage, const PlNode *node, gboolean brief, GString *out);
/* NULL where the type would say nothing. */
const char *pl_title_get_type (const PlLoadedStage *stage, const PlNode *node);
