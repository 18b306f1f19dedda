/* Measures the ceilings of a profile's roofline. */
#include "compiler/values/pl-value.h"
#include "compiler/worker/pl-worker.h"
#include "kernels/pl-ceilings.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

/* For each thread: it fits the first-level cache of any processor. */
#define SMALLEST_SIZE ((gsize) 16 << 10)
#define LARGEST_SIZE ((gsize) 256 << 20)
#define MOST_SIZES 16

/* Larger sizes bound no kernel of this model. */
static double
find_footprint (const Pl__Profile *profile)
{
  double weights = 0, largest = 0;

  for (gsize i = 0; i < profile->n_steps; i++)
    {
      weights += profile->steps[i]->weight_bytes;
      largest = fmax (largest, profile->steps[i]->bytes / MAX (profile->steps[i]->calls, 1));
    }
  return fmin (fmax (weights, largest), (double) LARGEST_SIZE);
}

static void
measure_bandwidths (PlWorker *self, const Pl__Profile *profile, Pl__Ceilings *ceilings)
{
  gsize smallest = SMALLEST_SIZE * profile->threads, largest = smallest;
  g_autoptr (GBytes) memory = NULL;
  gpointer data;

  while (2 * (double) largest <= find_footprint (profile))
    largest *= 2;
  /* As the program's own memory is, so that it gets the same pages. */
  memory = pl_allocate ((gint64) largest, NULL);
  if (!memory)
    return;
  data = memset ((gpointer) g_bytes_get_data (memory, NULL), 1, largest);
  ceilings->bandwidths = pl_worker_alloc (self, MOST_SIZES * sizeof (gpointer));
  for (gsize size = smallest; size <= largest; size *= 2)
    {
      Pl__Bandwidth *bandwidth = pl_worker_message (self, &pl__bandwidth__descriptor);

      bandwidth->bytes = (double) size;
      bandwidth->gbs = pl_measure_gbs (self->job->runtime->pool, data, size);
      ceilings->bandwidths[ceilings->n_bandwidths++] = bandwidth;
    }
  /* Less memory is never slower, so a dip was an interruption. */
  for (gsize i = ceilings->n_bandwidths; i-- > 1;)
    ceilings->bandwidths[i - 1]->gbs = fmax (ceilings->bandwidths[i - 1]->gbs, ceilings->bandwidths[i]->gbs);
}

void
pl_worker_raise_peaks (PlWorker *self)
{
  PlMeasuring *best = &self->measuring;

  best->gflops = fmax (best->gflops, pl_measure_gflops (self->job->runtime->pool, FALSE));
  best->pair_gflops = fmax (best->pair_gflops, pl_measure_gflops (self->job->runtime->pool, TRUE));
}

void
pl_worker_measure_ceilings (PlWorker *self, Pl__Profile *profile)
{
  pl_worker_raise_peaks (self);
  pl_context_activity (self->job->context, _ ("measuring what the machine can do"));
  profile->ceilings = pl_worker_message (self, &pl__ceilings__descriptor);
  measure_bandwidths (self, profile, profile->ceilings);
  pl_worker_raise_peaks (self);
  profile->ceilings->gflops = self->measuring.gflops;
  profile->ceilings->pair_gflops = self->measuring.pair_gflops;
}
