/* The compiler, top to bottom. Stage i is the result of row i. */
#pragma once

#include "core/rewrite/pl-pass.h"

typedef struct PlCompiler PlCompiler;

typedef struct
{
  const PlPass *pass;
  const char *level; /* graph, loop, llvm or machine */
  /* Runs first; may be NULL. */
  gboolean (*prepare) (PlCompiler *compiler, GError **error);
  /* Below the loop level there are no rewrites: this makes the stage, as a listing. */
  PlStage *(*list) (PlCompiler *compiler, GError **error);
  const char *llvm_pass; /* as LLVM's pass builder names it */
} PlPipelineRow;

extern const PlPipelineRow pl_pipeline[];
extern const guint pl_pipeline_length;

guint pl_pipeline_index (const PlPass *pass);
/* Fails unless @name is that of an optional rule, or of a pass with one. */
gboolean pl_pipeline_check_optional (const char *name, GError **error);
