/* All that a file of operators needs. */
#pragma once

#include "compiler/ops/pl-infer.h"
#include "compiler/ops/pl-make.h"

#include <glib/gi18n.h>
#include <math.h>

#define PL_FAMILY(name) extern const PlOpDef pl_##name##_ops[];
#include "compiler/ops/pl-families.inc"
#undef PL_FAMILY
