#pragma once

#include "compiler/values/pl-value.h"

/* A row-major tensor's elements, laid out as @type says. Packing weights is most of what a compile computes,
 * so it does not go through the general loops. */
PlValue *pl_relayout (const PlValue *source, const PlType *type, GError **error);
/* Likewise for the weights of a dense layer, which exporters store transposed. */
PlValue *pl_transpose_matrix (const PlValue *source, GError **error);
