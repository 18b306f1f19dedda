/* Runs compiled programs, and times their steps. */
#pragma once

#include "compiler/backends/pl-code.h"
#include "compiler/pl-compiler.h"
#include "compiler/runtime/pl-probes.h"

typedef struct
{
  PlContext *context;
  PlPool *pool;
  PlProbes *probes;
  const PlNestCode *volatile running; /* for the sampler's signal handler; NULL outside compiled nests */
  guint depth;                        /* of programs within programs */
} PlRuntime;

typedef struct PlProgram PlProgram;

PlRuntime *pl_runtime_new (PlContext *context);
void pl_runtime_free (PlRuntime *self);

/* Runs the passes that @compiler has left, builds its kernels and evaluates its constants. With the option
 * `interpret`, it builds nothing and walks the graph instead. Both arguments must outlive the program. */
PlProgram *pl_program_new (PlRuntime *runtime, PlCompiler *compiler, GError **error);
void pl_program_free (PlProgram *self);

/* Takes a value for each Input and gives one for each Output, both by ascending id. The outputs may lie in
 * the program's memory, which the next run overwrites. */
GPtrArray *pl_program_run (PlProgram *self, GPtrArray *inputs, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlRuntime, pl_runtime_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlProgram, pl_program_free)
