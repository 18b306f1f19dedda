#include <math.h>
#include <stdint.h>
#include <string.h>

typedef float Real;

/* eˣ − 1 to about one unit in the last place. Unlike the C library's, it has no branch, so loops over it
 * vectorize: x = n ln 2 + r, with a Taylor series for the small r. */
static inline __attribute__ ((always_inline)) float
exp_minus_one (float x)
{
  const float rounder = 0x1.8p23F;
  float bounded = x < -87 ? -87 : x > 87 ? 87 : x;
  float shifted = bounded * (float) M_LOG2E + rounder;
  float n = shifted - rounder;
  float r = (bounded - n * 0.693359375F) + n * 2.12194440e-4F;
  float tail = 1.F / 24 + r * (1.F / 120 + r * (1.F / 720 + r * (1.F / 5040)));
  float series = r + r * r * (1.F / 2 + r * (1.F / 6 + r * tail));
  uint32_t bits;
  float power;

  memcpy (&bits, &shifted, sizeof bits);
  bits = (bits + 127) << 23;
  memcpy (&power, &bits, sizeof power);
  return power * series + (power - 1);
}

#define RECURRENCE pl_recurrence_f32
#include "kernels/pl-recurrence.inc"
