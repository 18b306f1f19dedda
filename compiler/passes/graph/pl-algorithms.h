/* The rules of choose-algorithms that have files of their own. */
#pragma once

#include "compiler/passes/graph/pl-rules.h"

const PlNode *pl_rule_integer_convolution (PlGraph *graph, const PlNode *node);
const PlNode *pl_rule_integer_product (PlGraph *graph, const PlNode *node);
const PlNode *pl_rule_convolve_in_pairs (PlGraph *graph, const PlNode *node);
const PlNode *pl_rule_multiply_in_pairs (PlGraph *graph, const PlNode *node);
const PlNode *pl_rule_attention_in_blocks (PlGraph *graph, const PlNode *node);
