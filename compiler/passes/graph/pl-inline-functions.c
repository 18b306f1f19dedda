#include "compiler/passes/graph/pl-rewrite-loops.h"

static const PlNode *
inline_call (PlGraph *graph, const PlNode *node)
{
  return pl_inline_region (graph, node, pl_graph_operand (graph, node, node->n_operands - 1));
}

static const PlRule rules[] = {
  { "inline-call", "Invoke", inline_call, PL_REQUIRED,
    N_ ("Puts a function’s body in the place of its call.") },
  { "scan-to-loop", "Scan", pl_rule_scan_to_loop, PL_REQUIRED,
    N_ ("Writes a Scan as a Loop that picks a slice on each trip.") },
  { "map-to-loop", "SequenceMap", pl_rule_map_to_loop, PL_REQUIRED,
    N_ ("Writes a SequenceMap as a Loop that extends its results on each trip.") },
  PL_PICK_FROM_TUPLE_RULE,
  { NULL },
};

const PlPass pl_pass_inline_functions = {
  "inline-functions", N_ ("Replaces each call of a function that the model defines by the function’s body."),
  rules
};
