/* What Resize expands into. A table has a row for each output position and a column for each tap. No model
 * can name these operators, so their tables are trusted. */
#include "compiler/ops/pl-families.h"

/* More taps than this are summed in a loop. */
#define MOST_UNROLLED_TAPS 4

static const PlNode *
look_up (PlBuilder *b, const PlNode *node, guint operand, const PlNode *row, const PlNode *tap)
{
  return pl_read (b, node, operand, &(PlIndex) { 2, { row, tap } });
}

static const PlType *
pick_nearest_infer (PlGraph *graph, const PlNode *node)
{
  PlType result = *pl_infer_same (graph, node);
  guint n_axes;
  const gint64 *axes = pl_node_get_ints (node, "axes", &n_axes);

  for (guint i = 0; i < n_axes; i++)
    result.dims[axes[i]] = pl_operand_type (graph, node, i + 1)->dims[0];
  return pl_type_with_dtype (&result, result.dtype);
}

static const PlNode *
pick_nearest_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  PlIndex source = *index;
  guint n_axes;
  const gint64 *axes = pl_node_get_ints (node, "axes", &n_axes);

  for (guint i = 0; i < n_axes; i++)
    source.at[axes[i]] = look_up (b, node, i + 1, index->at[axes[i]], pl_int (b, 0));
  return pl_read (b, node, 0, &source);
}

static const PlType *
interpolate_infer (PlGraph *graph, const PlNode *node)
{
  PlType result = *pl_infer_same (graph, node);

  result.dims[pl_axis_of (node, 0, result.rank)] = pl_operand_type (graph, node, 1)->dims[0];
  return pl_type_with_dtype (&result, result.dtype);
}

static const PlNode *
weighted_tap (PlBuilder *b, const PlNode *node, const PlIndex *index, const PlNode *tap)
{
  int axis = pl_axis_of (node, 0, index->rank);
  PlIndex source = pl_index_with (index, axis, look_up (b, node, 1, index->at[axis], tap));
  const PlNode *x = pl_read (b, node, 0, &source);

  return pl_mul (b, x, look_up (b, node, 2, index->at[axis], tap));
}

static const PlNode *
interpolate_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  gint64 n_taps = pl_read_type (b, node, 1)->dims[1];
  const PlNode *tap = n_taps > MOST_UNROLLED_TAPS ? pl_range (b, n_taps) : pl_int (b, 0);
  const PlNode *sum = weighted_tap (b, node, index, tap);

  if (n_taps > MOST_UNROLLED_TAPS)
    return pl_reduce (b, PL_ADD, sum, 1, &tap);
  for (gint64 i = 1; i < n_taps; i++)
    sum = pl_add (b, sum, weighted_tap (b, node, index, pl_int (b, i)));
  return sum;
}

static double
interpolate_flops (PlGraph *graph, const PlNode *node)
{
  return 2.0 * (double) pl_type_count (node->type) * (double) pl_operand_type (graph, node, 1)->dims[1];
}

#define TABLE_READER (PL_INTERNAL | PL_KEEPS_AXES)

/* Heavy, so that they stay out of a Concat or a Pad, whose guards would make each lane look up the table. */
const PlOpDef pl_interpolate_ops[] = {
  { "PickNearest", N_ ("Resizes by picking the positions that a table for each axis lists."), 2, PL_VARIADIC,
    PL_HEAVY, TABLE_READER, pick_nearest_infer, pick_nearest_element },
  { "Interpolate", N_ ("Resizes one axis by weighted sums of neighbours."), 3, 3, PL_HEAVY, TABLE_READER,
    interpolate_infer, interpolate_element, .flops = interpolate_flops },
  { NULL },
};
