#include "kernels/pl-random.h"

#include <math.h>

/* SplitMix64. */
uint64_t
pl_random_bits (uint64_t stream, uint64_t index)
{
  uint64_t bits = stream + (index + 1) * 0x9e3779b97f4a7c15;

  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

double
pl_random_uniform (uint64_t stream, uint64_t index)
{
  return (double) (pl_random_bits (stream, index) >> 40) * 0x1p-24;
}

/* The Box–Muller transform of the two halves of one hash. */
double
pl_random_normal (uint64_t stream, uint64_t index)
{
  uint64_t bits = pl_random_bits (stream, index);

  return sqrt (-2 * log ((double) ((bits >> 32) + 1) * 0x1p-32)) * cos (2 * M_PI * (uint32_t) bits * 0x1p-32);
}

void
pl_accumulate_logits (double *logits, int64_t count)
{
  double largest = -INFINITY, sum = 0;

  for (int64_t i = 0; i < count; i++)
    largest = fmax (largest, logits[i]);
  for (int64_t i = 0; i < count; i++)
    {
      sum += logits[i] == largest ? 1 : isnan (logits[i]) ? 0 : exp (logits[i] - largest);
      logits[i] = sum;
    }
}

int64_t
pl_pick_class (const double *sums, int64_t count, double uniform)
{
  double target = uniform * sums[count - 1];
  int64_t low = 0, high = count - 1;

  while (low < high)
    {
      int64_t middle = low + (high - low) / 2;

      if (sums[middle] > target)
        high = middle;
      else
        low = middle + 1;
    }
  return low;
}
