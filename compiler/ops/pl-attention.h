/* The steps of attention, from which each of its operators is put together. Tensors of heads are
 * [batch, heads, sequence, size], and scores are [batch, heads, queries, keys]. */
#pragma once

#include "compiler/ops/pl-compose.h"

/* From [batch, sequence, heads × size]. The number of heads is @node's attribute @name. */
const PlNode *pl_attention_split_heads (PlGraph *graph, const PlNode *node, const PlNode *x,
                                        const char *name);
const PlNode *pl_attention_merge_heads (PlGraph *graph, const PlNode *heads);
/* @recent after @past, which may be NULL, along the sequence. */
const PlNode *pl_attention_append (PlGraph *graph, const PlNode *past, const PlNode *recent);

/* Query × key × @node's `scale`. Several heads of the query may share one of the key. */
const PlNode *pl_attention_scores (PlGraph *graph, const PlNode *node, const PlNode *query,
                                   const PlNode *key);
/* Applies @node's `softcap`. */
const PlNode *pl_attention_cap (PlGraph *graph, const PlNode *node, const PlNode *scores);
/* Adds @penalty for the keys before @first and from @end on. Each is NULL, one integer, or one for each
 * sample. */
const PlNode *pl_attention_keep_range (PlGraph *graph, const PlNode *scores, const PlNode *first,
                                       const PlNode *end, double penalty);
/* Excludes keys likewise, with bounds that hold for the first query and move on by one for each other. */
const PlNode *pl_attention_keep_band (PlGraph *graph, const PlNode *scores, const PlNode *first,
                                      const PlNode *end);
/* Excludes the keys after each query, where @n_past keys come before the first query's own. */
const PlNode *pl_attention_keep_causal (PlGraph *graph, const PlNode *scores, PlDim n_past);
/* Adds @penalty where the boolean @mask is false. */
const PlNode *pl_attention_keep_where (PlGraph *graph, const PlNode *scores, const PlNode *mask,
                                       double penalty);
/* The sum of the values by @weights, in the values' type. */
const PlNode *pl_attention_mix (PlGraph *graph, const PlNode *weights, const PlNode *value);

/* Turns the first pairs of each head by the angles of @cos and @sin, which are [batch, sequence, pairs].
 * @x has its sequence on @sequence_axis, 1 or 2, and its heads on the other. */
const PlNode *pl_attention_rotate (PlGraph *graph, const PlNode *x, int sequence_axis, const PlNode *cos,
                                   const PlNode *sin, gboolean interleaved);

/* Of both products over @n_keys keys, taking keys to be as wide as values. */
double pl_attention_flops (const PlNode *node, PlDim n_keys);
