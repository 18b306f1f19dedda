/* Runs compiled programs, and times their steps. */
#pragma once

#include "compiler/pl-compiler.h"
#include "kernels/pl-pool.h"

/* The times of one step of a plan. */
typedef struct
{
  const PlNode *node;
  gboolean in_main_plan; /* not in code that was compiled during the run, whose ids mean nothing outside */
  gboolean interpreted;
  double ms;       /* in the current run */
  GArray *samples; /* double: one for each finished run that was probed */
} PlProbe;

typedef struct
{
  PlContext *context;
  PlPool *pool;
  gboolean probing;
  GPtrArray *probes; /* in the order in which the steps first ran */
  guint depth;       /* of programs within programs */
} PlRuntime;

typedef struct PlProgram PlProgram;

PlRuntime *pl_runtime_new (PlContext *context);
void pl_runtime_free (PlRuntime *self);
/* Makes a sample of what the probes have gathered, and starts them anew. */
void pl_runtime_take_samples (PlRuntime *self);

/* Runs the passes that @compiler has left, builds its kernels and evaluates its constants. With the option
 * `interpret`, it builds nothing and walks the graph instead. Both arguments must outlive the program. */
PlProgram *pl_program_new (PlRuntime *runtime, PlCompiler *compiler, GError **error);
void pl_program_free (PlProgram *self);

/* Takes a value for each Input and gives one for each Output, both by ascending id. The outputs may lie in
 * the program's memory, which the next run overwrites. */
GPtrArray *pl_program_run (PlProgram *self, GPtrArray *inputs, GError **error);

/* In milliseconds, from some fixed moment. */
double pl_now (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlRuntime, pl_runtime_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlProgram, pl_program_free)
