#pragma once

#include "compiler/ops/pl-op.h"

/* What a SequenceAt gives, made without the sequence; NULL unless the position and the sequence's making are
 * known at compile time. */
const PlNode *pl_pick_from_sequence (PlGraph *graph, const PlNode *node);
