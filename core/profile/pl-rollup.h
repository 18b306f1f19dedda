/* A profile's time, added up in one of four ways. */
#pragma once

#include "core/records.pb-c.h"

#include <glib.h>

typedef enum
{
  PL_ROLLUP_NODE,   /* by node of the file */
  PL_ROLLUP_OP,     /* by the operator of those nodes */
  PL_ROLLUP_KERNEL, /* by kernel, over all its calls; copies and interpreted nodes count as kernels */
  PL_ROLLUP_MODULE, /* by module, each with the modules inside it, so these rows overlap */
} PlRollupKind;

typedef struct
{
  char *name;
  const char *detail; /* a node's operator or a kernel's device; else empty */
  double ms;
  double flops;    /* for kernels only */
  guint count;     /* of a kernel's calls; else of nodes */
  GArray *sources; /* ascending guint32 indices into Model.sources */
} PlRollupRow;

/* Of PlRollupRow, the slowest first. Rows point into @profile and @model. */
GArray *pl_rollup_new (const Pl__Profile *profile, const Pl__Model *model, PlRollupKind kind);

double pl_profile_get_total_ms (const Pl__Profile *profile);
/* The time of each of the model's sources. Free it with g_free(). */
double *pl_profile_get_source_ms (const Pl__Profile *profile, const Pl__Model *model);
