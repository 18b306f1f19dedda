/* The threads that share the steps of a parallel loop. */
#pragma once

#include "kernels/pl-kernel.h"

typedef struct PlPool PlPool;

/* @n_threads counts the caller's own. There may be fewer if the system refuses more. NULL without memory. */
PlPool *pl_pool_new (int n_threads);
void pl_pool_free (PlPool *self);
int pl_pool_get_n_threads (const PlPool *self);

/* Returns when all @n_steps are done. One caller at a time. */
void pl_pool_run (PlPool *self, PlNestFunc function, void *const *buffers, int64_t n_steps, PlFault *fault);
