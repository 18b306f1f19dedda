/* The standard's attention, and rotary position embeddings. */
#include "compiler/ops/pl-attention.h"
#include "compiler/ops/pl-families.h"

static const PlType *
keep_keys_infer (PlGraph *graph, const PlNode *node)
{
  const PlDim batch = pl_operand_type (graph, node, 0)->dims[0];

  return pl_check_rank (graph, node, 0, 4, 4) && pl_check_vector (graph, node, 1, batch)
                 && pl_check_vector (graph, node, 2, batch)
             ? pl_infer_same (graph, node)
             : NULL;
}

static const PlNode *
keep_keys_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlNode *key =
      pl_node_get_int (node, "band", 0) ? pl_sub (b, index->at[3], index->at[2]) : index->at[3];
  const PlNode *score = pl_read (b, node, 0, index);
  const PlNode *lowered = pl_with_number (b, PL_ADD, score, pl_node_get_float (node, "penalty", -INFINITY));

  if (pl_read_type (b, node, 1))
    score = pl_select (b, pl_lt (b, key, pl_read_flat (b, node, 1, index->at[0])), lowered, score);
  if (pl_read_type (b, node, 2))
    score = pl_select (b, pl_lt (b, key, pl_read_flat (b, node, 2, index->at[0])), score, lowered);
  return score;
}

enum
{
  QUERY,
  KEY,
  VALUE,
  MASK,
  PAST_KEY,
  PAST_VALUE,
  KEY_COUNTS
};

/* The values of `qk_matmul_output_mode`. */
enum
{
  SCALED,
  MASKED,
  CAPPED,
  WEIGHTS,
  N_STEPS
};

static const PlNode *
heads_of (PlGraph *graph, const PlNode *node, guint operand)
{
  const PlNode *x = pl_graph_operand (graph, node, operand);

  return x->type->rank == 4
             ? x
             : pl_attention_split_heads (graph, node, x, operand == QUERY ? "q_num_heads" : "kv_num_heads");
}

/* A mask may stop short of the last keys, which excludes them. In opset 23, one of size 1 is broadcast. */
static const PlNode *
full_mask (PlGraph *graph, const PlNode *node, const PlType *scores)
{
  const PlNode *mask = pl_graph_operand (graph, node, MASK);
  gint64 pads[2 * PL_MAX_RANK] = { 0 };
  int rank = mask ? mask->type->rank : 0;
  PlDim length = rank > 0 ? mask->type->dims[rank - 1] : PL_DIM_UNKNOWN;
  gboolean boolean = mask && mask->type->dtype == PL_BOOL;

  if (mask && !boolean)
    mask = pl_make_cast (graph, mask, scores->dtype);
  if (length < 0 || length >= scores->dims[3] || (length == 1 && pl_opset (node) < 24))
    return mask;
  pads[2 * rank - 1] = scores->dims[3] - length;
  return PL_MAKE_WITH (
      graph, "Pad", PL_ATTRS (PL_INTS ("pads", pads, 2 * rank), PL_FLOAT ("value", boolean ? 0 : -INFINITY)),
      mask);
}

/* Everything that rules a key out altogether. */
static const PlNode *
exclude_keys (PlGraph *graph, const PlNode *node, const PlNode *scores, const PlNode *mask)
{
  const PlType *past = pl_operand_type (graph, node, PAST_KEY);
  const PlNode *counts = pl_graph_operand (graph, node, KEY_COUNTS);

  if (mask && mask->type->dtype == PL_BOOL)
    scores = pl_attention_keep_where (graph, scores, mask, -INFINITY);
  if (pl_node_get_int (node, "is_causal", 0) && counts && !past)
    {
      /* The keys are a cache with room to spare, and the last query belongs to the last one in use. */
      const PlNode *shift = pl_make_scalar (graph, counts->type->dtype, 1 - (double) scores->type->dims[2]);

      return pl_attention_keep_band (graph, scores, NULL, PL_MAKE (graph, "Add", counts, shift));
    }
  if (pl_node_get_int (node, "is_causal", 0))
    scores = pl_attention_keep_causal (graph, scores, past ? past->dims[2] : 0);
  return counts ? pl_attention_keep_range (graph, scores, NULL, counts, -INFINITY) : scores;
}

/* Exclusions are applied after the cap, which would otherwise lift them to a finite score. */
static void
weigh_keys (PlGraph *graph, const PlNode *node, const PlNode *steps[N_STEPS])
{
  const PlType *type = steps[SCALED]->type;
  const PlNode *mask = full_mask (graph, node, type);
  const PlNode *biased =
      mask && mask->type->dtype != PL_BOOL ? PL_MAKE (graph, "Add", steps[SCALED], mask) : steps[SCALED];
  const PlNode *capped = pl_attention_cap (graph, node, biased);
  PlDtype precision = pl_node_get_int (node, "softmax_precision", 0) == PL_F64 ? PL_F64 : type->dtype;

  steps[MASKED] = exclude_keys (graph, node, biased, mask);
  steps[CAPPED] = capped == biased ? steps[MASKED] : exclude_keys (graph, node, capped, mask);
  if (steps[MASKED]->type->rank != 4
      || pl_dims_clash (pl_type_count (steps[MASKED]->type), pl_type_count (type)))
    pl_reject_operand (graph, node, MASK);
  steps[WEIGHTS] = PL_MAKE (graph, "Softmax", pl_make_cast (graph, steps[CAPPED], precision));
}

static const PlNode *
attention_expand (PlGraph *graph, const PlNode *node)
{
  const PlType *given = pl_operand_type (graph, node, QUERY);
  gint64 shown = pl_node_get_int (node, "qk_matmul_output_mode", SCALED);
  const PlNode *steps[N_STEPS], *key, *value, *y;

  if (shown < 0 || shown >= N_STEPS)
    return pl_reject_attribute (graph, "qk_matmul_output_mode");
  if (pl_node_get_int (node, "left_window_size", -1) >= 0
      || pl_node_get_int (node, "right_window_size", -1) >= 0)
    return pl_unsupported (
        graph,
        _ ("Passlens has no sliding window for this operator. Export the model with the window as a mask."));
  for (guint i = QUERY; i <= VALUE; i++)
    if (!pl_check_rank (graph, node, i, 3, 4))
      return NULL;
  key = pl_attention_append (graph, pl_graph_operand (graph, node, PAST_KEY), heads_of (graph, node, KEY));
  value =
      pl_attention_append (graph, pl_graph_operand (graph, node, PAST_VALUE), heads_of (graph, node, VALUE));
  if (pl_dims_clash (pl_dim_product (key->type->dims, 3), pl_dim_product (value->type->dims, 3)))
    return pl_reject_operand (graph, node, VALUE);
  steps[SCALED] = pl_attention_scores (graph, node, heads_of (graph, node, QUERY), key);
  weigh_keys (graph, node, steps);
  y = pl_make_cast (graph, pl_attention_mix (graph, steps[WEIGHTS], value), given->dtype);
  y = given->rank == 3 ? pl_attention_merge_heads (graph, y) : y;
  return pl_compose_results (graph, node,
                             PL_NODES (y, key, value, pl_make_cast (graph, steps[shown], given->dtype)));
}

static double
attention_flops (PlGraph *graph, const PlNode *node)
{
  const PlType *key = pl_operand_type (graph, node, KEY), *past = pl_operand_type (graph, node, PAST_KEY);

  return pl_attention_flops (node, key->dims[key->rank - 2] + (past ? past->dims[2] : 0));
}

/* Operand 0 with its heads on an axis of their own. */
static const PlNode *
rotary_heads (PlGraph *graph, const PlNode *node, PlDim n_heads)
{
  const PlNode *x = pl_graph_operand (graph, node, 0);
  const PlDim *dims = x->type->dims;

  if (x->type->rank == 4)
    return x;
  if (n_heads == 0 || (n_heads > 0 && dims[2] >= 0 && dims[2] % n_heads))
    return pl_reject_attribute (graph, "num_heads");
  return pl_make_reshape (graph, x, 4,
                          (PlDim[]) { dims[0], dims[1], n_heads, pl_dim_div (dims[2], n_heads) });
}

/* The tables are the operands @cosines and the next; with @positions, they have a row for each position. */
static const PlNode *
rotate (PlGraph *graph, const PlNode *node, PlDim n_heads, guint cosines, const PlNode *positions)
{
  const PlType *given = pl_operand_type (graph, node, 0);
  const PlNode *x = rotary_heads (graph, node, n_heads);
  gint64 width = pl_node_get_int (node, "rotary_embedding_dim", 0);
  const PlNode *tables[2];

  if (!x)
    return NULL;
  if (width < 0 || (x->type->dims[3] >= 0 && width > x->type->dims[3]))
    return pl_reject_attribute (graph, "rotary_embedding_dim");
  for (guint i = 0; i < 2; i++)
    {
      tables[i] = pl_graph_operand (graph, node, cosines + i);
      tables[i] = positions ? PL_MAKE (graph, "Gather", tables[i], positions) : tables[i];
      if (tables[i]->type->rank != 3
          || pl_dims_clash (pl_dim_mul (tables[i]->type->dims[2], 2), width ? width : x->type->dims[3]))
        return pl_reject_operand (graph, node, cosines + i);
    }
  x = pl_attention_rotate (graph, x, given->rank - 2, tables[0], tables[1],
                           pl_node_get_int (node, "interleaved", 0) != 0);
  return pl_make_reshape (graph, x, given->rank, given->dims);
}

static const PlNode *
rotary_expand (PlGraph *graph, const PlNode *node)
{
  return pl_check_rank (graph, node, 0, 3, 4)
             ? rotate (graph, node, MAX (pl_node_get_int (node, "num_heads", 0), 0), 1,
                       pl_graph_operand (graph, node, 3))
             : NULL;
}

/* Here a single position is that of the first token, and the tables may tell the size of a head. */
static const PlNode *
microsoft_rotary_expand (PlGraph *graph, const PlNode *node)
{
  const PlType *x = pl_operand_type (graph, node, 0);
  const PlNode *positions = pl_make_cast (graph, pl_graph_operand (graph, node, 1), PL_I64);
  PlDim n_heads = pl_node_get_int (node, "num_heads", 0);

  if (!pl_check_rank (graph, node, 0, 3, 4) || !pl_check_rank (graph, node, 2, 2, 2))
    return NULL;
  if (n_heads <= 0)
    n_heads = pl_dim_div (x->dims[2], pl_dim_mul (pl_operand_type (graph, node, 2)->dims[1], 2));
  if (positions->type->rank < 2)
    {
      positions = pl_make_reshape (graph, positions, 2, (PlDim[]) { 1, 1 });
      positions = PL_MAKE (graph, "Add", positions, pl_compose_positions (graph, x->dims[x->rank - 2]));
    }
  return rotate (graph, node,
                 n_heads < 0 && pl_type_is_static (x) && pl_type_is_static (pl_operand_type (graph, node, 2))
                     ? 0
                     : n_heads,
                 2, positions);
}

#define ROTATES N_ ("Turns pairs of elements in each head by angles that depend on the token’s position.")

const PlOpDef pl_attention_ops[] = {
  { "Attention", N_ ("Mixes values by the softmax of how well their keys match each query."), 3, 7, PL_WHOLE,
    PL_SYMBOLIC | PL_VERSIONED, .expand = attention_expand, .flops = attention_flops },
  { "RotaryEmbedding", ROTATES, 3, 4, PL_WHOLE, PL_SYMBOLIC, .expand = rotary_expand },
  { "com.microsoft.RotaryEmbedding", ROTATES, 4, 4, PL_WHOLE, PL_SYMBOLIC,
    .expand = microsoft_rotary_expand },
  { "KeepKeys", N_ ("Lowers the attention scores of the keys outside a range."), 1, 3, PL_POINTWISE,
    PL_SYMBOLIC | PL_INTERNAL, keep_keys_infer, keep_keys_element },
  { NULL },
};
