#pragma once

#include <stdint.h>

/* Of a square matrix with @n rows, which it overwrites. */
double pl_determinant (double *matrix, int64_t n);
