#include "kernels/pl-determinant.h"

#include <math.h>

/* Gaussian elimination with partial pivoting. */
double
pl_determinant (double *matrix, int64_t n)
{
  double product = 1;

  for (int64_t k = 0; k < n; k++)
    {
      double *row = matrix + k * n, *pivot = row;

      for (double *below = row + n; below < matrix + n * n; below += n)
        pivot = fabs (below[k]) > fabs (pivot[k]) || isnan (below[k]) ? below : pivot;
      if (pivot[k] == 0)
        return 0;
      product *= pivot == row ? pivot[k] : -pivot[k];
      for (int64_t i = k; i < n; i++)
        {
          double swapped = row[i];

          row[i] = pivot[i];
          pivot[i] = swapped;
        }
      for (double *below = row + n; below < matrix + n * n; below += n)
        {
          double factor = below[k] / row[k];

          for (int64_t i = k + 1; i < n; i++)
            below[i] -= factor * row[i];
        }
    }
  return product;
}
