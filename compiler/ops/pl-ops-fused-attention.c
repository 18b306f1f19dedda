/* The forms of attention that ONNX Runtime's optimizers write. */
#include "compiler/ops/pl-attention.h"
#include "compiler/ops/pl-families.h"

#define DEFAULT_MASK_PENALTY (-10000)

/* What only ONNX Runtime's generation loops and GPU kernels use. @names ends with NULL. */
static gboolean
check_supported (PlGraph *graph, const PlNode *node, guint n_operands, const char *const *names)
{
  if (node->n_operands > n_operands)
    return pl_unsupported (graph,
                           _ ("Passlens does not support its input %u. Open the model as it was before ONNX "
                              "Runtime optimized it."),
                           node->n_operands - 1)
           != NULL;
  for (; *names; names++)
    if (pl_node_get_int (node, *names, 0))
      return pl_unsupported (graph,
                             _ ("Passlens does not support its “%s”. Open the model as it was before ONNX "
                                "Runtime optimized it."),
                             *names)
             != NULL;
  return TRUE;
}

/* A vector holds each sample's number of keys, and after those perhaps its first key. A larger mask is 0 for
 * the keys to leave out: [batch, keys] or [batch, queries, keys]. */
static const PlNode *
mask_padding (PlGraph *graph, const PlNode *node, guint operand, const PlNode *scores)
{
  const PlNode *mask = pl_graph_operand (graph, node, operand);
  double penalty = pl_node_get_float (node, "mask_filter_value", DEFAULT_MASK_PENALTY);
  PlDim batch = scores->type->dims[0];
  const PlDim *dims = mask ? mask->type->dims : NULL;
  const PlNode *first = NULL;

  if (!mask)
    return scores;
  if (mask->type->rank == 2 || mask->type->rank == 3)
    {
      mask = pl_make_reshape (
          graph, mask, 4,
          (PlDim[]) { dims[0], 1, mask->type->rank == 3 ? dims[1] : 1, dims[mask->type->rank - 1] });
      return pl_attention_keep_where (
          graph, scores, PL_MAKE (graph, "Greater", mask, pl_make_scalar (graph, mask->type->dtype, 0)),
          penalty);
    }
  if (mask->type->rank != 1 || (pl_dims_clash (dims[0], batch) && dims[0] != 2 * batch))
    return pl_compose_rejected (graph, node, operand);
  if (pl_dims_clash (dims[0], batch))
    {
      first = pl_make_slice (graph, mask, 0, batch, 2 * batch);
      mask = pl_make_slice (graph, mask, 0, 0, batch);
    }
  return pl_attention_keep_range (graph, scores, first, mask, penalty);
}

typedef struct
{
  const PlNode *query, *key, *value; /* heads */
  const PlNode *scores;
} Heads;

static void
remember (PlGraph *graph, Heads *heads, const PlNode *past_key, const PlNode *past_value)
{
  heads->key = pl_attention_append (graph, past_key, heads->key);
  heads->value = pl_attention_append (graph, past_value, heads->value);
}

/* @mask and @bias are operands. The result is [batch, sequence, hidden]. */
static const PlNode *
attend (PlGraph *graph, const PlNode *node, Heads *heads, PlDim n_past, guint mask, guint bias)
{
  const PlNode *scores = pl_attention_scores (graph, node, heads->query, heads->key);

  scores = mask_padding (graph, node, mask, pl_compose_plus (graph, scores, node, bias));
  heads->scores =
      pl_node_get_int (node, "unidirectional", 0) ? pl_attention_keep_causal (graph, scores, n_past) : scores;
  return pl_attention_merge_heads (
      graph, pl_attention_mix (graph, PL_MAKE (graph, "Softmax", heads->scores), heads->value));
}

/* One of the tensors that are stacked along @axis. */
static const PlNode *
unstack (PlGraph *graph, const PlNode *stack, int axis, int index)
{
  return PL_MAKE_WITH (graph, "Squeeze", PL_ATTRS (PL_INTS ("axes", &(gint64) { axis }, 1)),
                       pl_make_slice (graph, stack, axis, index, index + 1));
}

static const PlNode *
stack_pair (PlGraph *graph, const PlNode *first, const PlNode *second)
{
  const PlNode *pair[] = { first, second };

  for (int i = 0; i < 2; i++)
    pair[i] = PL_MAKE_WITH (graph, "Unsqueeze", PL_ATTRS (PL_INTS ("axes", &(gint64) { 0 }, 1)), pair[i]);
  return PL_MAKE_WITH (graph, "Concat", PL_ATTRS (PL_INT ("axis", 0)), pair[0], pair[1]);
}

/* Cuts [batch, sequence, query + key + value] in three. The first has `num_heads`, the others @other_heads.
 */
static gboolean
split_projection (PlGraph *graph, const PlNode *node, const PlNode *packed, const PlDim widths[3],
                  const char *other_heads, Heads *heads)
{
  const PlNode **parts[] = { &heads->query, &heads->key, &heads->value };
  PlDim start = 0;

  if (packed->type->rank != 3
      || pl_dims_clash (pl_dim_add (pl_dim_add (widths[0], widths[1]), widths[2]), packed->type->dims[2])
      || (packed->type->dims[2] >= 0 && widths[0] < 0))
    {
      pl_reject_operand (graph, node, 0);
      return FALSE;
    }
  for (int i = 0; i < 3; start = pl_dim_add (start, widths[i++]))
    {
      const PlNode *part = pl_make_slice (graph, packed, 2, pl_element_from_dim (start),
                                          pl_element_from_dim (pl_dim_add (start, widths[i])));

      *parts[i] = pl_attention_split_heads (graph, node, part, i ? other_heads : "num_heads");
    }
  return TRUE;
}

/* Self-attention on a projection. The past and the present stack keys and values: [2, batch, heads, …]. */
static const PlNode *
attend_to_self (PlGraph *graph, const PlNode *node, const PlNode *projection, guint mask, guint past_operand,
                guint bias)
{
  const PlNode *past = pl_graph_operand (graph, node, past_operand);
  PlDim third = pl_dim_div (projection->type->dims[2], 3);
  guint n_widths;
  const gint64 *widths = pl_node_get_ints (node, "qkv_hidden_sizes", &n_widths);
  const PlNode *y;
  Heads heads;

  if (n_widths
      && (n_widths != 3 || MIN (MIN (widths[0], widths[1]), widths[2]) < 1
          || MAX (MAX (widths[0], widths[1]), widths[2]) > G_MAXINT32))
    return pl_reject_attribute (graph, "qkv_hidden_sizes");
  if (!pl_check_rank (graph, node, past_operand, 5, 5)
      || !split_projection (graph, node, projection, n_widths ? widths : (PlDim[]) { third, third, third },
                            "num_heads", &heads))
    return NULL;
  if (past)
    {
      const PlNode *past_key = unstack (graph, past, 0, 0);

      remember (graph, &heads, past_key, unstack (graph, past, 0, 1));
    }
  y = attend (graph, node, &heads, past ? past->type->dims[3] : 0, mask, bias);
  return pl_count_results (node) > 1 ? PL_MAKE (graph, "Tuple", y, stack_pair (graph, heads.key, heads.value))
                                     : y;
}

static const char *const unsupported_in_self_attention[] = { "do_rotary", "past_present_share_buffer", NULL };

/* Operands: input, weights, bias, mask, past, a bias of the scores. */
static const PlNode *
self_attention_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *product;

  if (!check_supported (graph, node, 6, unsupported_in_self_attention))
    return NULL;
  product = PL_MAKE (graph, "MatMul", pl_graph_operand (graph, node, 0), pl_graph_operand (graph, node, 1));
  return attend_to_self (graph, node, pl_compose_plus (graph, product, node, 2), 3, 4, 5);
}

/* Operands: input, weights, bias, two scales, mask, two zero points, past. */
static const PlNode *
quantized_attention_expand (PlGraph *graph, const PlNode *node)
{
  static const guint order[] = { 0, 1, 3, 4, 6, 7, 2 };
  const PlNode *operands[G_N_ELEMENTS (order)];

  if (!check_supported (graph, node, 9, unsupported_in_self_attention))
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (order); i++)
    operands[i] = pl_graph_operand (graph, node, order[i]);
  return attend_to_self (
      graph, node,
      pl_make (graph, "com.microsoft.MatMulIntegerToFloat", G_N_ELEMENTS (order), operands, 0, NULL), 5, 8,
      PL_NO_OPERAND);
}

static double
self_attention_flops (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0), *weights = pl_operand_type (graph, node, 1);

  return 2.0 * (double) pl_type_count (input) * (double) weights->dims[weights->rank - 1]
         + pl_attention_flops (node, node->type->kind == PL_KIND_TUPLE ? node->type->items[1]->dims[3]
                                                                       : input->dims[1]);
}

enum
{
  QUERY,
  KEY,
  VALUE
};

/* One of the three as given: packed as [batch, sequence, heads, 2 or 3, size], or by itself. */
static const PlNode *
unpacked (PlGraph *graph, const PlNode *node, guint part)
{
  for (guint packed = QUERY; packed <= MIN (part, KEY); packed++)
    {
      const PlNode *x = pl_graph_operand (graph, node, packed);

      if (x && x->type->rank == 5)
        return pl_attention_merge_heads (
            graph, pl_compose_move_axis (graph, unstack (graph, x, 3, (int) (part - packed)), 2, 1));
    }
  return pl_graph_operand (graph, node, part) ? pl_graph_operand (graph, node, part)
                                              : pl_compose_rejected (graph, node, part);
}

/* The bias runs through the query's, the key's and the value's columns. Those that come as heads have had it.
 */
static const PlNode *
biased_heads (PlGraph *graph, const PlNode *node, guint part, PlDim *start)
{
  const PlNode *x = unpacked (graph, node, part), *bias = pl_graph_operand (graph, node, 3);
  PlDim width = x->type->dims[2];

  if (x->type->rank == 4)
    return x;
  if (bias && *start >= 0 && width >= 0)
    x = PL_MAKE (graph, "Add", x, pl_make_slice (graph, bias, 0, *start, *start + width));
  *start = pl_dim_add (*start, width);
  return pl_attention_split_heads (graph, node, x, "num_heads");
}

/* Operands: query, key, value, bias, mask, a bias of the scores, past keys, past values. */
static const PlNode *
multi_head_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *past_key = pl_graph_operand (graph, node, 6), *y;
  PlDim start = 0;
  Heads heads;

  if (!check_supported (graph, node, 8, (const char *[]) { NULL }) || !pl_check_rank (graph, node, 3, 1, 1))
    return NULL;
  heads.query = biased_heads (graph, node, QUERY, &start);
  heads.key = biased_heads (graph, node, KEY, &start);
  heads.value = biased_heads (graph, node, VALUE, &start);
  remember (graph, &heads, past_key, pl_graph_operand (graph, node, 7));
  y = attend (graph, node, &heads, past_key ? past_key->type->dims[2] : 0, 4, 5);
  return pl_compose_results (
      graph, node, PL_NODES (y, heads.key, heads.value, pl_make_cast (graph, heads.scores, y->type->dtype)));
}

static double
cached_attention_flops (PlGraph *graph, const PlNode *node)
{
  const PlType *key = pl_operand_type (graph, node, pl_graph_operand (graph, node, KEY) ? KEY : QUERY);

  return pl_attention_flops (node, node->type->kind == PL_KIND_TUPLE ? node->type->items[1]->dims[2]
                                                                     : key->dims[key->rank == 4 ? 2 : 1]);
}

/* Operands: recent heads, where they start in each sample, and the past. `length` is a size or a symbol. */
static const PlType *
fill_cache_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *past = pl_operand_type (graph, node, 2);
  PlType cache = *pl_operand_type (graph, node, 0);

  if (!pl_check_rank (graph, node, 0, 4, 4) || !pl_check_vector (graph, node, 1, cache.dims[0])
      || !pl_check_rank (graph, node, 2, 4, 4) || !pl_check_same_dtype (graph, node, 0, 2))
    return NULL;
  for (int i = 0; past && i < 4; i++)
    if (i != 2 && pl_dims_clash (past->dims[i], cache.dims[i]))
      return pl_reject_operand (graph, node, 2);
  cache.dims[2] = pl_node_get_int (node, "length", 0);
  return pl_type_with_dtype (&cache, cache.dtype);
}

static const PlNode *
fill_cache_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlType *past = pl_read_type (b, node, 2);
  const PlNode *step = pl_sub (b, index->at[2], pl_read_flat (b, node, 1, index->at[0]));
  const PlNode *value = pl_int (b, 0);
  PlIndex recent = pl_index_with (index, 2, step);

  if (past)
    {
      const PlNode *earlier = pl_with_number (b, PL_LT, step, 0);

      value = pl_read_if (b, node, 2, index, pl_and (b, earlier, pl_within (b, index->at[2], past->dims[2])),
                          value);
    }
  return pl_read_if (b, node, 0, &recent, pl_within (b, step, pl_read_type (b, node, 0)->dims[2]), value);
}

/* The further operands of GroupQueryAttention. */
enum
{
  PAST_KEY = VALUE + 1,
  PAST_VALUE,
  LAST_POSITIONS,
  TOTAL_LENGTH,
  COSINES,
  SINES,
  POSITIONS,
  SCORE_BIAS,
  SINKS
};

static gboolean
read_grouped_heads (PlGraph *graph, const PlNode *node, Heads *heads)
{
  const PlNode *query = pl_graph_operand (graph, node, QUERY);
  gint64 n_heads = pl_node_get_int (node, "num_heads", 0),
         n_groups = pl_node_get_int (node, "kv_num_heads", 0);

  if (n_groups < 1 || n_heads < n_groups || n_heads > G_MAXINT32 || n_heads % n_groups)
    {
      pl_reject_attribute (graph, "kv_num_heads");
      return FALSE;
    }
  if (!pl_graph_operand (graph, node, KEY) || !pl_graph_operand (graph, node, VALUE))
    {
      PlDim size = pl_dim_div (query->type->dims[2], n_heads + 2 * n_groups),
            narrow = pl_dim_mul (size, n_groups);

      return split_projection (graph, node, query, (PlDim[]) { pl_dim_mul (size, n_heads), narrow, narrow },
                               "kv_num_heads", heads);
    }
  heads->query = pl_attention_split_heads (graph, node, query, "num_heads");
  heads->key = pl_attention_split_heads (graph, node, pl_graph_operand (graph, node, KEY), "kv_num_heads");
  heads->value =
      pl_attention_split_heads (graph, node, pl_graph_operand (graph, node, VALUE), "kv_num_heads");
  return TRUE;
}

static const PlNode *
plus_number (PlGraph *graph, const PlNode *x, gint64 number)
{
  return PL_MAKE (graph, "Add", x, pl_make_scalar (graph, PL_I64, (double) number));
}

/* @starts has the position of each sample's first query. */
static void
rotate_grouped_heads (PlGraph *graph, const PlNode *node, Heads *heads, const PlNode *starts)
{
  const PlNode *positions = pl_graph_operand (graph, node, POSITIONS), *tables[2];
  gboolean interleaved = pl_node_get_int (node, "rotary_interleaved", 0) != 0;

  if (!positions)
    {
      starts = pl_make_along_axis (graph, starts, 0, 2);
      positions = PL_MAKE (graph, "Add", starts, pl_compose_positions (graph, heads->query->type->dims[2]));
    }
  for (guint i = 0; i < 2; i++)
    {
      const PlNode *table = pl_graph_operand (graph, node, COSINES + i);

      tables[i] = table && table->type->rank == 2 && positions->type->rank == 2
                      ? PL_MAKE (graph, "Gather", table, positions)
                      : pl_compose_rejected (graph, node, COSINES + i);
    }
  heads->query = pl_attention_rotate (graph, heads->query, 2, tables[0], tables[1], interleaved);
  heads->key = pl_attention_rotate (graph, heads->key, 2, tables[0], tables[1], interleaved);
}

/* A sink is one more score in each row, which takes a share of the weight and has no value. */
static const PlNode *
softmax_with_sinks (PlGraph *graph, const PlNode *node, const PlNode *scores)
{
  const PlNode *sinks = pl_graph_operand (graph, node, SINKS);
  const PlDim *dims = scores->type->dims;
  PlDim column[] = { pl_element_from_dim (dims[0]), pl_element_from_dim (dims[1]),
                     pl_element_from_dim (dims[2]), 1 };

  if (!sinks && pl_node_get_int (node, "smooth_softmax", 0) != 1)
    return PL_MAKE (graph, "Softmax", scores);
  sinks = sinks ? pl_make_along_axis (graph, pl_make_cast (graph, sinks, scores->type->dtype), 1, 4)
                : pl_make_scalar (graph, scores->type->dtype, 0);
  sinks = PL_MAKE (graph, "Expand", sinks, pl_make_ints (graph, 4, column));
  scores = PL_MAKE_WITH (graph, "Concat", PL_ATTRS (PL_INT ("axis", 3)), scores, sinks);
  return pl_make_slice (graph, PL_MAKE (graph, "Softmax", scores), 3, 0, pl_element_from_dim (dims[3]));
}

/* The cache may be a buffer with room to spare, in which case the present is as long as the past. */
static PlDim
cache_length (PlGraph *graph, const PlNode *node)
{
  const PlType *past = pl_operand_type (graph, node, PAST_KEY);
  PlInts total;

  if (!pl_elements_of (graph, pl_graph_operand (graph, node, TOTAL_LENGTH), &total) || total.n != 1)
    return PL_DIM_UNKNOWN;
  if (pl_element_is_number (total.at[0]) && total.at[0] < 1)
    pl_reject_operand (graph, node, TOTAL_LENGTH);
  return total.at[0] < 0 || !past ? pl_dim_from_element (total.at[0])
         : past->dims[2] < 0      ? PL_DIM_UNKNOWN
                                  : MAX (total.at[0], past->dims[2]);
}

static const PlNode *
grouped_scores (PlGraph *graph, const PlNode *node, const Heads *heads, const PlNode *starts,
                const PlNode *ends)
{
  const PlNode *scores =
      pl_attention_cap (graph, node, pl_attention_scores (graph, node, heads->query, heads->key));
  gint64 window = MIN (pl_node_get_int (node, "local_window_size", -1), G_MAXINT32);
  const PlNode *first = window >= 0 ? plus_number (graph, starts, 1 - window) : NULL;

  scores = pl_compose_plus (graph, scores, node, SCORE_BIAS);
  scores = pl_attention_keep_range (graph, scores, NULL, ends, -INFINITY);
  return pl_attention_keep_band (graph, scores, first,
                                 pl_node_get_int (node, "causal", 1) ? plus_number (graph, starts, 1) : NULL);
}

static const PlNode *
group_query_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *ends = pl_graph_operand (graph, node, LAST_POSITIONS), *starts, *y;
  PlAttr length;
  Heads heads;

  if (!ends || !pl_graph_operand (graph, node, TOTAL_LENGTH)
      || pl_type_count (pl_operand_type (graph, node, TOTAL_LENGTH)) > 1)
    return pl_reject_operand (graph, node, ends ? TOTAL_LENGTH : LAST_POSITIONS);
  if (!check_supported (graph, node, SINKS + 1,
                        (const char *[]) { "kv_cache_bit_width", "qk_output", "sliding_window_cache", NULL })
      || !read_grouped_heads (graph, node, &heads))
    return NULL;
  ends = plus_number (graph, pl_make_along_axis (graph, pl_make_cast (graph, ends, PL_I64), 0, 1), 1);
  /* A prompt that is padded on the right has fewer keys than queries, and starts at 0. */
  starts = plus_number (graph, ends, -MAX (heads.query->type->dims[2], 0));
  starts = PL_MAKE (graph, "Max", starts, pl_make_scalar (graph, PL_I64, 0));
  if (pl_node_get_int (node, "do_rotary", 0))
    rotate_grouped_heads (graph, node, &heads, starts);

  length = PL_INT ("length", cache_length (graph, node));
  heads.key = PL_MAKE_WITH (graph, "FillCache", PL_ATTRS (length), heads.key, starts,
                            pl_graph_operand (graph, node, PAST_KEY));
  heads.value = PL_MAKE_WITH (graph, "FillCache", PL_ATTRS (length), heads.value, starts,
                              pl_graph_operand (graph, node, PAST_VALUE));
  y = pl_attention_mix (graph,
                        softmax_with_sinks (graph, node, grouped_scores (graph, node, &heads, starts, ends)),
                        heads.value);
  return pl_compose_results (graph, node,
                             PL_NODES (pl_attention_merge_heads (graph, y), heads.key, heads.value));
}

const PlOpDef pl_fused_attention_ops[] = {
  { "com.microsoft.Attention", N_ ("Projects its input to queries, keys and values, and applies attention."),
    2, 7, PL_WHOLE, PL_SYMBOLIC, .expand = self_attention_expand, .flops = self_attention_flops },
  { "com.microsoft.QAttention", N_ ("Attention whose projection is a product of quantized matrices."), 5, 9,
    PL_WHOLE, PL_SYMBOLIC, .expand = quantized_attention_expand, .flops = self_attention_flops },
  { "com.microsoft.MultiHeadAttention",
    N_ ("Attention on queries, keys and values that are projected already."), 1, 10, PL_WHOLE, PL_SYMBOLIC,
    .expand = multi_head_expand, .flops = cached_attention_flops },
  { "com.microsoft.GroupQueryAttention",
    N_ ("Causal attention over a cache, in which several query heads share a key head."), 1, 17, PL_WHOLE,
    PL_SYMBOLIC, .expand = group_query_expand, .static_operands = PL_OPERAND (TOTAL_LENGTH),
    .flops = cached_attention_flops },
  { "FillCache", N_ ("Puts new keys or values after the earlier ones of each sample."), 2, 3, PL_GATHERING,
    PL_SYMBOLIC | PL_INTERNAL, fill_cache_infer, fill_cache_element },
  { NULL },
};
