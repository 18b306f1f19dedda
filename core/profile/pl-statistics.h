#pragma once

#include <glib.h>

typedef struct
{
  double median;
  double spread; /* from the first quartile to the third, which a few interrupted runs do not move */
} PlEstimate;

/* Sorts @times, which holds doubles. All 0 if it is empty. */
PlEstimate pl_estimate (GArray *times);
/* How far apart two medians can lie by chance: three standard errors of their difference. */
double pl_estimate_noise (double spread, guint runs, double other_spread, guint other_runs);
