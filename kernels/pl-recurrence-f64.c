#include <math.h>

typedef double Real;

static inline double
exp_minus_one (double x)
{
  return expm1 (x > 700 ? 700 : x);
}

#define RECURRENCE pl_recurrence_f64
#include "kernels/pl-recurrence.inc"
