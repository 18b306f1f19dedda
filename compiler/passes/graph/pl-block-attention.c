/* softmax (f (Q × K)) × V treats each query on its own, so it can be done for a few queries at a time. The
 * scores of a long sequence then never reach memory, and take no room that grows with its square. */
#include "compiler/passes/graph/pl-algorithms.h"

#define BLOCK_BYTES ((gint64) 4 << 20)
/* Each block's first kernel is compiled on its own. */
#define MOST_BLOCKS 16
#define FEWEST_QUERIES 48
#define MOST_STEPS 8

/* The operand that carries the scores: the only one of their type, and read by nothing else. */
static const PlNode *
find_scores (PlGraph *graph, const PlNode *node)
{
  for (guint i = 0; i < node->n_operands; i++)
    {
      const PlNode *operand = pl_graph_operand (graph, node, i);

      if (operand && pl_becomes_loops (operand) && !pl_device_of (operand) && operand->scope == node->scope
          && operand->type->rank == node->type->rank
          && pl_type_count (operand->type) == pl_type_count (node->type)
          && pl_graph_count_uses (graph, operand) == 1)
        return operand;
    }
  return NULL;
}

/* Fills @chain from the softmax back to the first product, and returns its length; 0 if this is no attention.
 */
static int
match_attention (PlGraph *graph, const PlNode *node, const PlNode **chain)
{
  int length = 1;

  chain[0] = pl_match (graph, node, 0, "Softmax");
  if (!chain[0] || !pl_becomes_loops (node) || !pl_becomes_loops (chain[0]) || pl_device_of (node)
      || pl_graph_count_uses (graph, chain[0]) != 1 || chain[0]->type->rank < 2
      || pl_operand_type (graph, node, 1)->rank < 2
      || pl_axis_of (chain[0], pl_opset (chain[0]) < 13 ? 1 : -1, chain[0]->type->rank)
             != chain[0]->type->rank - 1)
    return 0;
  for (; length < MOST_STEPS && (chain[length] = find_scores (graph, chain[length - 1])); length++)
    {
      if (pl_node_is (chain[length], "MatMul"))
        return MIN (pl_operand_type (graph, chain[length], 0)->rank,
                    pl_operand_type (graph, chain[length], 1)->rank)
                       < 2
                   ? 0
                   : length + 1;
      /* A quantization's scales may run along the queries without being broadcast. */
      if (pl_definition (chain[length])->access != PL_POINTWISE || pl_node_find_attr (chain[length], "axis")
          || g_str_has_suffix (chain[length]->op->name, "Linear"))
        break;
    }
  return 0;
}

static const PlNode *
rows_of (PlGraph *graph, const PlNode *x, gint64 start, gint64 end)
{
  int axis = x ? x->type->rank - 2 : -1;

  return axis >= 0 && x->type->dims[axis] > 1 ? pl_make_slice (graph, x, axis, start, end) : x;
}

/* @step for the queries from @start to @end, with @block in place of its operand @scores. */
static const PlNode *
redo (PlGraph *graph, const PlNode *step, const PlNode *scores, const PlNode *block, gint64 start, gint64 end)
{
  g_autofree const PlNode **operands = g_new (const PlNode *, step->n_operands);
  PlNode *copy;

  for (guint i = 0; i < step->n_operands; i++)
    {
      const PlNode *operand = pl_graph_operand (graph, step, i);

      operands[i] = scores && operand == scores             ? block
                    : pl_node_is (step, "MatMul") && i == 1 ? operand
                                                            : rows_of (graph, operand, start, end);
    }
  copy = (PlNode *) pl_make (graph, step->op->name, step->n_operands, operands, step->n_attrs, step->attrs);
  copy->origin = step->origin;
  return copy;
}

const PlNode *
pl_rule_attention_in_blocks (PlGraph *graph, const PlNode *node)
{
  const PlNode *chain[MOST_STEPS], *blocks[MOST_BLOCKS];
  int length = match_attention (graph, node, chain);
  const PlType *scores = length ? chain[0]->type : NULL;
  gint64 n_queries = scores ? scores->dims[scores->rank - 2] : 0;
  gint64 n_blocks =
      scores ? MIN (pl_type_bytes (scores) / BLOCK_BYTES, MIN (n_queries / FEWEST_QUERIES, MOST_BLOCKS)) : 0;
  const PlNode *first = length ? chain[length - 1] : NULL;
  gint64 height;
  guint count = 0;
  PlNode *whole;

  /* A block is not cut again. */
  if (n_blocks < 3 || pl_match (graph, first, 0, "Slice"))
    return NULL;
  height = (n_queries + n_blocks - 1) / n_blocks;
  for (gint64 start = 0; start < n_queries; start += height)
    {
      gint64 end = MIN (start + height, n_queries);
      const PlNode *block = NULL;

      for (int i = length - 1; i >= 0; i--)
        block = redo (graph, chain[i], block ? chain[i + 1] : NULL, block, start, end);
      blocks[count++] = redo (graph, node, chain[0], block, start, end);
    }
  whole = (PlNode *) pl_make (graph, "Concat", count, blocks, 1, &PL_INT ("axis", -2));
  whole->origin = node->origin;
  return whole;
}
