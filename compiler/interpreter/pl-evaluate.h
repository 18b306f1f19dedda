/* Runs a loop nest as it comes from lowering, a batch of steps of one of its loops at a time. */
#pragma once

#include "compiler/loops/pl-nest.h"
#include "kernels/pl-kernel.h"

/* @buffers has the memory of each Param, by its index. FALSE if a Check failed. */
gboolean pl_evaluate_nest (PlGraph *graph, const PlNode *nest, gpointer const *buffers, PlFault *fault);
