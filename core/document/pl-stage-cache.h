/* The stages used most recently, up to a total weight. Not thread-safe. */
#pragma once

#include "core/document/pl-loaded-stage.h"

typedef struct PlStageCache PlStageCache;

PlStageCache *pl_stage_cache_new (gsize budget);
void pl_stage_cache_free (PlStageCache *self);

/* A new reference, or NULL. */
PlLoadedStage *pl_stage_cache_get (PlStageCache *self, guint index);
/* The two newest stages stay whatever they weigh, since a diff needs both. */
void pl_stage_cache_add (PlStageCache *self, PlLoadedStage *stage, gsize weight);
