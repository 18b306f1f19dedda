/* Rules that write Scan and SequenceMap as Loop, so that nothing after them needs to know these. They run
 * before types are inferred, and so make only nodes that need no rank. */
#pragma once

#include "compiler/passes/graph/pl-rules.h"

const PlNode *pl_rule_scan_to_loop (PlGraph *graph, const PlNode *node);
const PlNode *pl_rule_map_to_loop (PlGraph *graph, const PlNode *node);
