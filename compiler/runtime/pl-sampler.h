/* Interrupts the calling thread with a timer, and counts where in a compiled nest it was. That needs no
 * privilege. The other threads run the same code, so one stands for all. */
#pragma once

#include "compiler/runtime/pl-runtime.h"

/* Counts in the `hits` of the nests that have them. One runtime at a time. */
gboolean pl_sampler_start (PlRuntime *runtime, GError **error);
void pl_sampler_stop (void);
