/* The threads that share the steps of a parallel loop. */
#pragma once

#include "kernels/pl-clock.h"
#include "kernels/pl-kernel.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct PlPool PlPool;

/* @n_threads counts the caller's own. There may be fewer if the system refuses more. NULL without memory. */
PlPool *pl_pool_new (int n_threads);
void pl_pool_free (PlPool *self);
int pl_pool_get_n_threads (const PlPool *self);

/* Returns when all @n_steps are done. One caller at a time. */
void pl_pool_run (PlPool *self, PlNestFunc function, void *const *buffers, int64_t n_steps, PlFault *fault);

/* Starting forgets the last recording. It ends by itself after so many jobs, or when memory runs out. */
#define PL_POOL_MOST_RECORDED 100000
void pl_pool_set_recording (PlPool *self, bool recording);
/* The calls of pl_pool_run() that were shared among threads. */
const PlInterval *pl_pool_get_jobs (const PlPool *self, size_t *count);
/* When a thread worked on them. Thread 0 is the caller, which has an interval for each job. */
const PlInterval *pl_pool_get_work (const PlPool *self, int thread, size_t *count);
