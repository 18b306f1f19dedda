/* Operators whose elements depend on where along an axis they lie. */
#include "compiler/ops/pl-families.h"

static gboolean
check_integers (PlGraph *graph, const PlNode *node, guint operand, PlDim count)
{
  const PlType *type = pl_operand_type (graph, node, operand);

  if (type && !pl_dtype_is_integer (type->dtype))
    return pl_reject_operand (graph, node, operand) != NULL;
  return pl_check_vector (graph, node, operand, count);
}

static const PlType *
cumulative_infer (PlGraph *graph, const PlNode *node)
{
  PlInts axis;

  if (!check_integers (graph, node, 1, 1) || !pl_check_rank (graph, node, 0, 1, PL_MAX_RANK))
    return NULL;
  if (pl_static_ints (graph, node, 1, NULL, &axis)
      && !pl_check_axis (graph, &axis.at[0], pl_operand_type (graph, node, 0)->rank))
    return NULL;
  return pl_infer_same (graph, node);
}

static int
cumulative_axis (PlBuilder *b, const PlNode *node)
{
  PlInts axis;

  pl_static_ints (b->graph, node, 1, NULL, &axis);
  return (int) (axis.at[0] < 0 ? axis.at[0] + node->type->rank : axis.at[0]);
}

/* The first slice, then in order each further one from the one before it. */
static void
cumulative_write (PlBuilder *b, const PlNode *node)
{
  PlLoopOp code = (PlLoopOp) pl_variant (node);
  PlType shape = *node->type;
  int axis = cumulative_axis (b, node);
  gboolean exclusive = pl_node_get_int (node, "exclusive", 0) != 0;
  gint64 step = pl_node_get_int (node, "reverse", 0) ? -1 : 1, start = step < 0 ? shape.dims[axis] - 1 : 0;
  PlIndex ranges, previous, target;

  shape.dims[axis] = 1;
  ranges = pl_ranges (b, shape.rank, shape.dims);
  target = pl_index_with (&ranges, axis, pl_int (b, start));
  pl_write (b, &ranges, &target,
            exclusive ? pl_identity (b, code, pl_compute_dtype (shape.dtype)) : pl_read (b, node, 0, &target),
            FALSE);

  shape.dims[axis] = node->type->dims[axis] - 1;
  ranges = pl_ranges (b, shape.rank, shape.dims);
  previous = pl_index_with (&ranges, axis, pl_scale (b, ranges.at[axis], step, start));
  target = pl_index_with (&ranges, axis, pl_scale (b, ranges.at[axis], step, start + step));
  pl_write (b, &ranges, &target,
            pl_binary (b, code, pl_read_result (b, &previous),
                       pl_read (b, node, 0, exclusive ? &previous : &target)),
            TRUE);
}

static const PlType *
trilu_infer (PlGraph *graph, const PlNode *node)
{
  return pl_check_rank (graph, node, 0, 2, PL_MAX_RANK) && check_integers (graph, node, 1, 1)
             ? pl_infer_same (graph, node)
             : NULL;
}

/* 0 on the main diagonal, and positive above it. */
static const PlNode *
diagonal_of (PlBuilder *b, const PlIndex *index)
{
  return pl_sub (b, index->at[index->rank - 1], index->at[index->rank - 2]);
}

static const PlNode *
trilu_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlNode *edge = pl_read_type (b, node, 1)
                           ? pl_cast (b, pl_read_flat (b, node, 1, pl_int (b, 0)), PL_I64)
                           : pl_int (b, 0);
  const PlNode *diagonal = diagonal_of (b, index), *x = pl_read (b, node, 0, index);
  const PlNode *kept =
      pl_node_get_int (node, "upper", 1) ? pl_le (b, edge, diagonal) : pl_le (b, diagonal, edge);

  return pl_select (b, kept, x, pl_number (b, x, 0));
}

static const PlType *
eye_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *like = pl_operand_type (graph, node, 0);

  return pl_check_rank (graph, node, 0, 2, 2)
             ? pl_type_with_dtype (like, pl_dtype_attribute (graph, node, "dtype", like->dtype))
             : NULL;
}

static const PlNode *
eye_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  gint64 k = CLAMP (pl_node_get_int (node, "k", 0), -node->type->dims[0], node->type->dims[1]);

  return pl_eq (b, diagonal_of (b, index), pl_int (b, k));
}

static const PlType *
one_hot_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *indices = pl_operand_type (graph, node, 0), *values = pl_operand_type (graph, node, 2);
  gint64 axis = pl_node_get_int (node, "axis", -1);
  PlInts depth = { .at = { pl_element_from_dim (PL_DIM_UNKNOWN) } };
  PlDim dims[PL_MAX_RANK + 1];

  if (!pl_check_axis (graph, &axis, indices->rank + 1) || !pl_check_vector (graph, node, 1, 1))
    return NULL;
  if (pl_dims_clash (pl_type_count (values), 2))
    return pl_reject_operand (graph, node, 2);
  pl_elements_of (graph, pl_graph_operand (graph, node, 1), &depth);
  if (depth.at[0] < 0
      && (pl_element_is_number (depth.at[0]) || pl_constant_of (pl_graph_operand (graph, node, 1))))
    return pl_reject_attribute (graph, "depth");
  for (int i = 0; i <= indices->rank; i++)
    dims[i] = i == axis ? pl_dim_from_element (depth.at[0]) : indices->dims[i - (i > axis)];
  return pl_checked_tensor (graph, values->dtype, indices->rank + 1, dims);
}

static const PlNode *
one_hot_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  int axis = pl_axis_of (node, -1, index->rank);
  PlIndex source = { .rank = index->rank - 1 };
  const PlNode *given, *hot, *off;

  for (int i = 0; i < source.rank; i++)
    source.at[i] = index->at[i + (i >= axis)];
  given = pl_cast (b, pl_read (b, node, 0, &source), PL_I64);
  hot = pl_select (b, pl_lt (b, given, pl_int (b, 0)), pl_scale (b, given, 1, node->type->dims[axis]), given);
  hot = pl_eq (b, hot, index->at[axis]);
  off = pl_read_flat (b, node, 2, pl_int (b, 0));
  return pl_select (b, hot, pl_read_flat (b, node, 2, pl_int (b, 1)), off);
}

/* A number from data that must lie from 0 to @most. Unlike an index, a negative one does not count from the
 * end. */
static const PlNode *
checked_count (PlBuilder *b, const PlNode *value, gint64 most)
{
  const PlNode *count = pl_cast (b, value, PL_I64);

  return pl_checked_index (
      b, pl_select (b, pl_lt (b, count, pl_int (b, 0)), pl_scale (b, count, 1, -(most + 1)), count),
      most + 1);
}

static const PlType *
reverse_infer (PlGraph *graph, const PlNode *node)
{
  gint64 time = pl_node_get_int (node, "time_axis", 0);

  if ((time != 0 && time != 1) || pl_node_get_int (node, "batch_axis", 1) != 1 - time)
    return pl_reject_attribute (graph, "time_axis");
  return pl_check_rank (graph, node, 0, 2, PL_MAX_RANK)
                 && check_integers (graph, node, 1, pl_operand_type (graph, node, 0)->dims[1 - time])
             ? pl_infer_same (graph, node)
             : NULL;
}

static const PlNode *
reverse_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  int time = (int) pl_node_get_int (node, "time_axis", 0);
  const PlNode *length =
      checked_count (b, pl_read_flat (b, node, 1, index->at[1 - time]), node->type->dims[time]);
  const PlNode *mirrored = pl_sub (b, pl_scale (b, length, 1, -1), index->at[time]);
  PlIndex source = pl_index_with (
      index, time, pl_select (b, pl_lt (b, index->at[time], length), mirrored, index->at[time]));

  return pl_read (b, node, 0, &source);
}

static int
is_circular (PlGraph *graph, const PlNode *node)
{
  return pl_choice_attribute (graph, node, "mode", (const char *[]) { "linear", "circular", NULL });
}

static const PlType *
tensor_scatter_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *cache = pl_operand_type (graph, node, 0), *update = pl_operand_type (graph, node, 1);
  gint64 axis = pl_node_get_int (node, "axis", -2);

  if (!pl_check_axis (graph, &axis, cache->rank) || is_circular (graph, node) < 0
      || !pl_check_same_dtype (graph, node, 0, 1) || !pl_check_rank (graph, node, 1, cache->rank, cache->rank)
      || !check_integers (graph, node, 2, cache->dims[0]))
    return NULL;
  if (axis == 0)
    return pl_reject_attribute (graph, "axis");
  for (int i = 0; i < cache->rank; i++)
    if (pl_dims_clash (cache->dims[i], update->dims[i]) && (i != axis || update->dims[i] > cache->dims[i]))
      return pl_reject_operand (graph, node, 1);
  return pl_infer_same (graph, node);
}

static const PlNode *
tensor_scatter_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  int axis = pl_axis_of (node, -2, index->rank);
  gint64 size = node->type->dims[axis], n_written = pl_read_type (b, node, 1)->dims[axis];
  PlIndex source = *index;

  if (pl_read_type (b, node, 2))
    {
      const PlNode *start = pl_cast (b, pl_read_flat (b, node, 2, index->at[0]), PL_I64);

      /* The remainder of the start is above −size and below size, so the sum is never negative. */
      source.at[axis] = is_circular (b->graph, node)
                            ? pl_remainder (b,
                                            pl_sub (b, pl_scale (b, index->at[axis], 1, size),
                                                    pl_binary (b, PL_REM, start, pl_int (b, size))),
                                            size)
                            : pl_sub (b, index->at[axis], checked_count (b, start, size - n_written));
    }
  return pl_read_if (b, node, 1, &source, pl_within (b, source.at[axis], n_written),
                     pl_read (b, node, 0, index));
}

const PlOpDef pl_positional_ops[] = {
  { "CumSum", N_ ("The running sum along an axis."), 2, 2, PL_HEAVY, PL_SYMBOLIC, cumulative_infer,
    .write = cumulative_write, .static_operands = PL_OPERAND (1), .variant = PL_ADD },
  { "CumProd", N_ ("The running product along an axis."), 2, 2, PL_HEAVY, PL_SYMBOLIC, cumulative_infer,
    .write = cumulative_write, .static_operands = PL_OPERAND (1), .variant = PL_MUL },
  { "Trilu", N_ ("Keeps the upper or the lower triangle of each matrix, and zeroes the rest."), 1, 2,
    PL_MOVING, PL_SYMBOLIC | PL_KEEPS_AXES, trilu_infer, trilu_element },
  { "EyeLike", N_ ("A matrix with ones on one diagonal, in the shape of its operand."), 1, 1, PL_GATHERING,
    PL_SYMBOLIC, eye_infer, eye_element },
  { "OneHot", N_ ("Turns each index into a vector that stands out at that position."), 3, 3, PL_GATHERING,
    PL_SYMBOLIC, one_hot_infer, one_hot_element, .static_operands = PL_OPERAND (1) },
  { "ReverseSequence", N_ ("Reverses the start of each sequence of a batch, up to its length."), 2, 2,
    PL_GATHERING, PL_SYMBOLIC, reverse_infer, reverse_element },
  { "TensorScatter", N_ ("A cache with a stretch of each sample’s sequence replaced."), 2, 3, PL_GATHERING,
    PL_SYMBOLIC, tensor_scatter_infer, tensor_scatter_element },
  { NULL },
};
