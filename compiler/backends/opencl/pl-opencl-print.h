#pragma once

#include "compiler/backends/pl-code.h"

/* OpenCL C for @code's linear nests: a function KERNEL_N for nest N, with a work-item for each parallel step.
 */
char *pl_opencl_print (PlGraph *graph, PlCode *code);
