/* An i64 value as a sum of terms, which is how indices are simplified and their strides are read. */
#pragma once

#include "compiler/loops/pl-builder.h"

#define PL_MAX_TERMS 48

typedef struct
{
  gint64 offset;
  guint n_terms;
  const PlNode *terms[PL_MAX_TERMS];
  gint64 strides[PL_MAX_TERMS];
} PlAffine;

/* Infinite where nothing is known. */
typedef struct
{
  double low;
  double high;
} PlBounds;

void pl_affine_add (PlBuilder *b, PlAffine *sum, const PlNode *x, gint64 stride);
const PlNode *pl_affine_build (PlBuilder *b, PlAffine *sum);
/* The stride of @term in @index; 0 if it is not one of its terms. */
gint64 pl_index_stride (const PlNode *index, const PlNode *term);
PlBounds pl_bounds (const PlGraph *graph, const PlNode *x);
