/* What the machine can do at best, found by running loops that do nothing else on all of a pool's threads. */
#pragma once

#include "kernels/pl-pool.h"

/* In 10⁹ operations a second, of which a multiply-add is two: on f32, or on pairs of 16-bit integers. */
double pl_measure_gflops (PlPool *pool, bool in_pairs);
/* In 10⁹ bytes a second, going through @size bytes again and again. @memory is aligned to a page, and has
 * been written. */
double pl_measure_gbs (PlPool *pool, void *memory, size_t size);
