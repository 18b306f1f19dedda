/* The CPU back end. Each kernel is a module with a context of its own, so that kernels compile in parallel.
 */
#pragma once

#include "compiler/backends/pl-code.h"
#include "compiler/placement/pl-target.h"

/* This processor. */
const PlMachine *pl_llvm_host (void);

PlLlvmModule *pl_llvm_emit (PlGraph *graph, PlCode *code);
void pl_llvm_module_free (PlLlvmModule *self);

/* Does nothing the second time. */
gboolean pl_llvm_optimize (PlLlvmModule *self, GError **error);
char *pl_llvm_print (PlLlvmModule *self, gboolean optimized);
char *pl_llvm_assemble (PlLlvmModule *self, GError **error);

/* Gives each code of the CPU its functions, which stay for the life of the process. */
gboolean pl_llvm_load (GPtrArray *codes, gboolean optimize, gboolean use_cache, GError **error);
