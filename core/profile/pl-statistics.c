#include "core/profile/pl-statistics.h"

#include <math.h>

/* For a normal distribution: a median's standard error is 1.253 σ / √n, and the spread is 1.349 σ. */
#define ERROR_PER_SPREAD (1.253 / 1.349)
#define STANDARD_ERRORS 3

static int
compare_times (gconstpointer a, gconstpointer b)
{
  double left = *(const double *) a, right = *(const double *) b;

  return (left > right) - (left < right);
}

static double
find_quantile (const GArray *sorted, double part)
{
  double position = part * (sorted->len - 1);
  double below = g_array_index (sorted, double, (guint) position);

  return below
         + (position - floor (position)) * (g_array_index (sorted, double, (guint) ceil (position)) - below);
}

PlEstimate
pl_estimate (GArray *times)
{
  if (times->len == 0)
    return (PlEstimate) { 0 };
  g_array_sort (times, compare_times);
  return (PlEstimate) { find_quantile (times, 0.5),
                        find_quantile (times, 0.75) - find_quantile (times, 0.25) };
}

double
pl_estimate_noise (double spread, guint runs, double other_spread, guint other_runs)
{
  return STANDARD_ERRORS * ERROR_PER_SPREAD
         * hypot (spread / sqrt (MAX (runs, 1)), other_spread / sqrt (MAX (other_runs, 1)));
}
