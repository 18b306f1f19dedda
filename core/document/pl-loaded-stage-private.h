#pragma once

#include "core/document/pl-loaded-stage.h"

/* Origins that no longer grow, so that loaded stages can share them across threads. */
typedef struct
{
  PlOrigins *origins;
} PlSharedOrigins;

PlSharedOrigins *pl_shared_origins_new (guint n_sources);
void pl_shared_origins_unref (PlSharedOrigins *self);
/* A reference to origins that also have the unions of @record; NULL if it contradicts @self. */
PlSharedOrigins *pl_shared_origins_extend (PlSharedOrigins *self, const Pl__Origins *record);

typedef struct
{
  GPtrArray *records; /* keeps the next two alive */
  const Pl__Pass *pass;
  const Pl__Model *model;
  PlSharedOrigins *origins;
} PlStageContext;

/* @before is NULL if the delta starts from nothing. */
PlLoadedStage *pl_loaded_stage_new (const Pl__StageDelta *delta, const PlLoadedStage *before,
                                    const PlStageContext *context, GError **error);
