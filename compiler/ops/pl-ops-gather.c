/* Reading and writing at indices that come from data. Every such index is checked as the model runs. */
#include "compiler/ops/pl-families.h"

static gboolean
check_indices (PlGraph *graph, const PlNode *node)
{
  return pl_dtype_is_integer (pl_operand_type (graph, node, 1)->dtype) || pl_reject_operand (graph, node, 1);
}

static const PlType *
gather_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *data = pl_operand_type (graph, node, 0), *indices = pl_operand_type (graph, node, 1);
  gint64 axis = pl_node_get_int (node, "axis", 0);
  PlDim dims[2 * PL_MAX_RANK];
  int rank = 0;

  if (!check_indices (graph, node) || !pl_check_axis (graph, &axis, data->rank))
    return NULL;
  for (int i = 0; i < data->rank; i++)
    for (int k = 0; k < (i == axis ? indices->rank : 1); k++)
      dims[rank++] = i == axis ? indices->dims[k] : data->dims[i];
  return pl_checked_tensor (graph, data->dtype, rank, dims);
}

static const PlNode *
gather_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlType *data = pl_read_type (b, node, 0);
  int axis = pl_axis_of (node, 0, data->rank);
  PlIndex position = { .rank = pl_read_type (b, node, 1)->rank }, source = { .rank = data->rank };

  for (int i = 0; i < position.rank; i++)
    position.at[i] = index->at[axis + i];
  for (int i = 0; i < data->rank; i++)
    source.at[i] = i == axis ? pl_checked_index (b, pl_read (b, node, 1, &position), data->dims[axis])
                             : index->at[i < axis ? i : i + position.rank - 1];
  return pl_read (b, node, 0, &source);
}

static gboolean
gather_elements_of_shape (PlGraph *graph, const PlNode *node, PlInts *out)
{
  PlInts all;

  if (pl_operand_type (graph, node, 0)->rank != 1
      || !pl_elements_of (graph, pl_graph_operand (graph, node, 0), &all)
      || !pl_static_ints (graph, node, 1, NULL, out))
    return FALSE;
  for (int i = 0; i < out->n; i++)
    {
      if (out->at[i] < -all.n || out->at[i] >= all.n)
        return FALSE;
      out->at[i] = all.at[out->at[i] < 0 ? out->at[i] + all.n : out->at[i]];
    }
  return TRUE;
}

/* Indices of the data's rank, no larger than it along the other axes. */
static gboolean
check_elementwise_indices (PlGraph *graph, const PlNode *node)
{
  const PlType *data = pl_operand_type (graph, node, 0), *indices = pl_operand_type (graph, node, 1);
  gint64 axis = pl_node_get_int (node, "axis", 0);

  if (!check_indices (graph, node) || !pl_check_axis (graph, &axis, data->rank)
      || !pl_check_rank (graph, node, 1, data->rank, data->rank))
    return FALSE;
  for (int i = 0; i < data->rank; i++)
    if (i != axis && data->dims[i] >= 0 && indices->dims[i] > data->dims[i])
      return pl_reject_operand (graph, node, 1) != NULL;
  return TRUE;
}

static PlIndex
elementwise_target (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  int axis = pl_axis_of (node, 0, index->rank);

  return pl_index_with (
      index, axis, pl_checked_index (b, pl_read (b, node, 1, index), pl_read_type (b, node, 0)->dims[axis]));
}

static const PlType *
gather_elements_infer (PlGraph *graph, const PlNode *node)
{
  return check_elementwise_indices (graph, node)
             ? pl_type_with_dtype (pl_operand_type (graph, node, 1), pl_operand_type (graph, node, 0)->dtype)
             : NULL;
}

static const PlNode *
gather_elements_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  PlIndex source = elementwise_target (b, node, index);

  return pl_read (b, node, 0, &source);
}

/* The shape of what the index tuples, along the indices' last axis, pick from the data. */
static const PlType *
gather_nd_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *data = pl_operand_type (graph, node, 0), *indices = pl_operand_type (graph, node, 1);
  gint64 n_batch = pl_node_get_int (node, "batch_dims", 0);
  PlDim dims[2 * PL_MAX_RANK], depth;
  int rank = 0;

  if (!check_indices (graph, node) || !pl_check_rank (graph, node, 1, 1, PL_MAX_RANK))
    return NULL;
  depth = indices->dims[indices->rank - 1];
  if (depth < 0)
    return pl_type_tensor (data->dtype, PL_RANK_UNKNOWN, NULL);
  if (n_batch < 0 || n_batch >= indices->rank || n_batch + depth > data->rank)
    return pl_reject_operand (graph, node, 1);
  for (; rank < indices->rank - 1; rank++)
    {
      if (rank < n_batch && pl_dims_clash (indices->dims[rank], data->dims[rank]))
        return pl_reject_operand (graph, node, 1);
      dims[rank] = indices->dims[rank];
    }
  for (gint64 i = n_batch + depth; i < data->rank; i++)
    dims[rank++] = data->dims[i];
  return pl_checked_tensor (graph, data->dtype, rank, dims);
}

static PlIndex
tuple_target (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlType *data = pl_read_type (b, node, 0), *indices = pl_read_type (b, node, 1);
  int n_batch = (int) pl_node_get_int (node, "batch_dims", 0), last = indices->rank - 1;
  PlIndex position = *index, target = { .rank = data->rank };

  position.rank = indices->rank;
  for (int i = 0; i < data->rank; i++)
    {
      position.at[last] = pl_int (b, i - n_batch);
      if (i < n_batch)
        target.at[i] = index->at[i];
      else if (i - n_batch < indices->dims[last])
        target.at[i] = pl_checked_index (b, pl_read (b, node, 1, &position), data->dims[i]);
      else
        target.at[i] = index->at[index->rank - data->rank + i];
    }
  return target;
}

static const PlNode *
gather_nd_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  PlIndex source = tuple_target (b, node, index);

  return pl_read (b, node, 0, &source);
}

enum
{
  BY_ELEMENT,
  BY_TUPLE
};

static int
read_reduction (PlGraph *graph, const PlNode *node)
{
  return pl_choice_attribute (graph, node, "reduction",
                              (const char *[]) { "none", "add", "mul", "min", "max", NULL });
}

static const PlType *
scatter_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *updates = pl_operand_type (graph, node, 2);
  const PlType *picked =
      pl_variant (node) == BY_TUPLE ? gather_nd_infer (graph, node) : gather_elements_infer (graph, node);

  if (!picked || read_reduction (graph, node) < 0 || !pl_check_same_dtype (graph, node, 0, 2))
    return NULL;
  if (picked->rank >= 0 && picked->rank != updates->rank)
    return pl_reject_operand (graph, node, 2);
  for (int i = 0; i < picked->rank; i++)
    if (pl_dims_clash (picked->dims[i], updates->dims[i]))
      return pl_reject_operand (graph, node, 2);
  return pl_infer_same (graph, node);
}

static void
scatter_write (PlBuilder *b, const PlNode *node)
{
  static const PlLoopOp combiners[] = { PL_NOT_A_LOOP_OP, PL_ADD, PL_MUL, PL_MIN, PL_MAX };
  const PlType *updates = pl_read_type (b, node, 2);
  PlLoopOp code = combiners[MAX (read_reduction (b->graph, node), 0)];
  PlIndex all = pl_ranges (b, node->type->rank, node->type->dims);
  PlIndex each = pl_ranges (b, updates->rank, updates->dims);
  PlIndex target =
      pl_variant (node) == BY_TUPLE ? tuple_target (b, node, &each) : elementwise_target (b, node, &each);
  const PlNode *update = pl_read (b, node, 2, &each);

  pl_write (b, &all, &all, pl_read (b, node, 0, &all), FALSE);
  pl_write (b, &each, &target, code ? pl_binary (b, code, pl_read_result (b, &target), update) : update,
            TRUE);
}

const PlOpDef pl_gather_ops[] = {
  { "Gather", N_ ("Picks slices along an axis, such as the rows of an embedding table."), 2, 2, PL_GATHERING,
    PL_SYMBOLIC, gather_infer, gather_element, .elements = gather_elements_of_shape },
  { "GatherElements", N_ ("Picks single elements along an axis."), 2, 2, PL_GATHERING, PL_SYMBOLIC,
    gather_elements_infer, gather_elements_element },
  { "GatherND", N_ ("Picks slices by tuples of indices."), 2, 2, PL_GATHERING, PL_SYMBOLIC, gather_nd_infer,
    gather_nd_element },
  { "Scatter", N_ ("The older name of ScatterElements."), 3, 3, PL_HEAVY, PL_SYMBOLIC, scatter_infer,
    .write = scatter_write, .variant = BY_ELEMENT },
  { "ScatterElements", N_ ("A copy with single elements along an axis replaced."), 3, 3, PL_HEAVY,
    PL_SYMBOLIC, scatter_infer, .write = scatter_write, .variant = BY_ELEMENT },
  { "ScatterND", N_ ("A copy with slices replaced, by tuples of indices."), 3, 3, PL_HEAVY, PL_SYMBOLIC,
    scatter_infer, .write = scatter_write, .variant = BY_TUPLE },
  { NULL },
};
