/* A placement, summed up: what went to the accelerator, and what each reason kept off it. */
#pragma once

#include "core/records.pb-c.h"

#include <glib.h>

typedef struct
{
  const char *reason; /* NULL for the nodes that were offloaded */
  GArray *sources;    /* ascending guint32 indices into Model.sources */
  double ms;
} PlOffloadGroup;

typedef struct
{
  guint n_offloaded, n_fallbacks, n_folded;
  double offloaded_ms; /* these are 0 without a profile */
  double *source_ms;
  GArray *groups; /* PlOffloadGroup: fallbacks, the slowest and then the largest first; then the offloaded */
} PlOffload;

/* Points into @placement. @profile may be NULL. */
PlOffload *pl_offload_new (const Pl__Placement *placement, const Pl__Profile *profile,
                           const Pl__Model *model);
void pl_offload_free (PlOffload *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlOffload, pl_offload_free)
