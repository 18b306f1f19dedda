/* Operators that pick, repeat or reorder the elements of one tensor by their positions. */
#include "compiler/ops/pl-families.h"

static gboolean
read_permutation (PlGraph *graph, const PlNode *node, PlInts *perm)
{
  int rank = pl_operand_type (graph, node, 0)->rank;
  guint mask;

  if (!pl_static_ints (graph, node, PL_NO_OPERAND, "perm", perm))
    return FALSE;
  for (gboolean absent = perm->n == 0; absent && perm->n < rank; perm->n++)
    perm->at[perm->n] = rank - 1 - perm->n;
  return perm->n == rank ? pl_check_axes (graph, perm, rank, &mask)
                         : pl_reject_attribute (graph, "perm") != NULL;
}

static const PlType *
transpose_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  PlInts perm;

  if (!read_permutation (graph, node, &perm))
    return NULL;
  for (int i = 0; i < perm.n; i++)
    perm.at[i] = input->dims[perm.at[i]];
  return pl_type_tensor (input->dtype, perm.n, perm.at);
}

static const PlNode *
transpose_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  PlIndex source = { .rank = index->rank };
  PlInts perm;

  read_permutation (b->graph, node, &perm);
  for (int i = 0; i < perm.n; i++)
    source.at[perm.at[i]] = index->at[i];
  return pl_read (b, node, 0, &source);
}

typedef struct
{
  gint64 start[PL_MAX_RANK];
  gint64 step[PL_MAX_RANK];
  PlDim size[PL_MAX_RANK];
} Slice;

static void
slice_axis (Slice *slice, int axis, PlDim start, PlDim end, gint64 step)
{
  PlDim size = slice->size[axis];

  slice->step[axis] = step = CLAMP (step, -((gint64) 1 << 48), (gint64) 1 << 48);
  if (size < 0 || !pl_element_is_number (start) || !pl_element_is_number (end))
    {
      /* x[:sequence] is taken to stay within x; the sizes are checked again once they are bound. */
      gboolean from_start = start == 0 && step == 1;

      slice->size[axis] = from_start && !pl_element_is_number (end) ? pl_dim_from_element (end)
                          : from_start && end >= G_MAXINT32         ? size
                                                                    : PL_DIM_UNKNOWN;
      return;
    }
  start += start < 0 ? size : 0;
  end += end < 0 ? size : 0;
  slice->start[axis] = start = step > 0 ? CLAMP (start, 0, size) : MIN (MAX (start, 0), size - 1);
  end = step > 0 ? CLAMP (end, 0, size) : CLAMP (end, -1, size - 1);
  slice->size[axis] = MAX (0, (end - start + step + (step > 0 ? -1 : 1)) / step);
}

static gboolean
read_bounds (PlGraph *graph, const PlNode *node, guint operand, const char *name, PlInts *out)
{
  const PlNode *value = pl_graph_operand (graph, node, operand);

  return value ? pl_elements_of (graph, value, out) : pl_static_ints (graph, node, PL_NO_OPERAND, name, out);
}

static gboolean
read_slice (PlGraph *graph, const PlNode *node, Slice *slice)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  PlInts starts, ends, axes, steps;
  gboolean known =
      read_bounds (graph, node, 1, "starts", &starts) && read_bounds (graph, node, 2, "ends", &ends)
      && pl_static_ints (graph, node, 3, "axes", &axes) && pl_static_ints (graph, node, 4, NULL, &steps);
  guint mask;

  for (int i = 0; i < input->rank; i++)
    {
      slice->start[i] = 0;
      slice->step[i] = 1;
      slice->size[i] = known ? input->dims[i] : PL_DIM_UNKNOWN;
    }
  if (!known)
    return TRUE;

  for (gboolean absent = axes.n == 0; absent && axes.n < starts.n; axes.n++)
    axes.at[axes.n] = axes.n;
  if (ends.n != starts.n || axes.n != starts.n || (steps.n && steps.n != starts.n))
    return pl_reject_attribute (graph, "starts") != NULL;
  if (!pl_check_axes (graph, &axes, input->rank, &mask))
    return FALSE;
  for (int i = 0; i < axes.n; i++)
    {
      if (steps.n && steps.at[i] == 0)
        return pl_reject_attribute (graph, "steps") != NULL;
      slice_axis (slice, (int) axes.at[i], starts.at[i], ends.at[i], steps.n ? steps.at[i] : 1);
    }
  return TRUE;
}

static const PlType *
slice_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  Slice slice;

  return read_slice (graph, node, &slice) ? pl_type_tensor (input->dtype, input->rank, slice.size) : NULL;
}

static const PlNode *
slice_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  PlIndex source = *index;
  Slice slice = { 0 };

  read_slice (b->graph, node, &slice);
  for (int i = 0; i < index->rank; i++)
    source.at[i] = pl_scale (b, index->at[i], slice.step[i], slice.start[i]);
  return pl_read (b, node, 0, &source);
}

static gboolean
slice_elements (PlGraph *graph, const PlNode *node, PlInts *out)
{
  Slice slice = { 0 };
  PlInts all;

  if (node->type->rank != 1 || !pl_elements_of (graph, pl_graph_operand (graph, node, 0), &all)
      || !read_slice (graph, node, &slice))
    return FALSE;
  for (out->n = 0; out->n < slice.size[0]; out->n++)
    out->at[out->n] = all.at[slice.start[0] + out->n * slice.step[0]];
  return TRUE;
}

static const PlType *
expand_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  const PlType *target;
  PlInts shape;

  if (!pl_elements_of (graph, pl_graph_operand (graph, node, 1), &shape))
    return pl_type_tensor (input->dtype, PL_RANK_UNKNOWN, NULL);
  for (int i = 0; i < shape.n; i++)
    {
      if (pl_element_is_number (shape.at[i]) && shape.at[i] < 0)
        return pl_reject_attribute (graph, "shape");
      shape.at[i] = pl_dim_from_element (shape.at[i]);
    }
  target = pl_checked_tensor (graph, input->dtype, shape.n, shape.at);
  return target ? pl_broadcast (graph, input, target) : NULL;
}

static const PlNode *
expand_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  return pl_read_broadcast (b, node, 0, index);
}

static const PlType *
tile_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  PlInts repeats;

  if (!pl_elements_of (graph, pl_graph_operand (graph, node, 1), &repeats))
    return pl_type_tensor (input->dtype, PL_RANK_UNKNOWN, NULL);
  if (repeats.n != input->rank)
    return pl_reject_operand (graph, node, 1);
  for (int i = 0; i < repeats.n; i++)
    {
      if (pl_element_is_number (repeats.at[i]) && repeats.at[i] < 0)
        return pl_reject_attribute (graph, "repeats");
      repeats.at[i] = pl_dim_mul (input->dims[i], pl_dim_from_element (repeats.at[i]));
    }
  return pl_type_tensor (input->dtype, repeats.n, repeats.at);
}

static const PlNode *
tile_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  PlIndex source = *index;

  for (int i = 0; i < index->rank; i++)
    source.at[i] = pl_remainder (b, index->at[i], pl_read_type (b, node, 0)->dims[i]);
  return pl_read (b, node, 0, &source);
}

const PlOpDef pl_view_ops[] = {
  { "Transpose", N_ ("Reorders the axes."), 1, 1, PL_VIEW, PL_SYMBOLIC, transpose_infer, transpose_element },
  { "Slice", N_ ("A part of a tensor."), 1, 5, PL_VIEW, PL_SYMBOLIC | PL_KEEPS_AXES, slice_infer,
    slice_element, .static_operands = ~PL_OPERAND (0), .elements = slice_elements },
  { "Expand", N_ ("Broadcasts a tensor to a larger shape."), 2, 2, PL_VIEW, PL_SYMBOLIC, expand_infer,
    expand_element, .static_operands = PL_OPERAND (1) },
  { "Tile", N_ ("Repeats a tensor along each axis."), 2, 2, PL_VIEW, PL_SYMBOLIC, tile_infer, tile_element,
    .static_operands = PL_OPERAND (1) },
  { NULL },
};
