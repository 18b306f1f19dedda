/* Steps that the expansions of composite operators share. As in pl-make.h, a chain needs no checks between.
 */
#pragma once

#include "compiler/ops/pl-make.h"

/* Rejects an operand of @node, and gives a node of the type `?` for the chain to go on with. */
const PlNode *pl_compose_rejected (PlGraph *graph, const PlNode *node, guint operand);
/* As many of @results as @node's model uses: the first alone, or a Tuple. */
const PlNode *pl_compose_results (PlGraph *graph, const PlNode *node, guint n_results,
                                  const PlNode *const *results);
/* @op, with those attributes of @node that describe a sliding window. */
const PlNode *pl_compose_windowed (PlGraph *graph, const char *op, const PlNode *node, guint n_operands,
                                   const PlNode *const *operands);

/* An operand in the type that it is computed with; NULL if it is absent. */
const PlNode *pl_compose_widened (PlGraph *graph, const PlNode *node, guint operand);
/* @x plus an operand, if that is present. The operand must not make @x larger. */
const PlNode *pl_compose_plus (PlGraph *graph, const PlNode *x, const PlNode *node, guint operand);
const PlNode *pl_compose_times (PlGraph *graph, const PlNode *x, double factor);
/* @x with one axis moved to another place, and the others in their order. Negative axes count from the end.
 */
const PlNode *pl_compose_move_axis (PlGraph *graph, const PlNode *x, int from, int to);
/* 0, 1, …, @count − 1 as i64. While @count is a symbol, only the type is right. */
const PlNode *pl_compose_positions (PlGraph *graph, PlDim count);

/* The type of the first or only result. */
const PlType *pl_first_result_type (const PlNode *node);
/* The `flops` of a matrix product whose left factor is operand 0. */
double pl_composed_product_flops (PlGraph *graph, const PlNode *node);
/* The operations of a convolution with the filters of @operand. */
double pl_composed_conv_flops (PlGraph *graph, const PlNode *node, guint operand);
