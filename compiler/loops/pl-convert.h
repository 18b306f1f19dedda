/* Between the types that tensors store and the types that registers hold. */
#pragma once

#include "compiler/loops/pl-builder.h"

/* What is loaded and stored: the bits of a small float, a byte for a 4-bit integer. */
PlDtype pl_storage_dtype (PlDtype dtype);
/* What is computed with: f32 for a small float. */
PlDtype pl_compute_dtype (PlDtype dtype);

const PlNode *pl_decode (PlBuilder *b, const PlNode *stored, PlDtype dtype);
/* With @saturate, a float too large for a small format becomes its largest number, not infinity or NaN. */
const PlNode *pl_encode (PlBuilder *b, const PlNode *value, PlDtype dtype, gboolean saturate);
/* @value as a tensor of @dtype would hold it, in the type that is computed with. */
const PlNode *pl_convert (PlBuilder *b, const PlNode *value, PlDtype dtype, gboolean saturate);
