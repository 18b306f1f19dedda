/* Joining, cutting and padding tensors. */
#include "compiler/ops/pl-families.h"

static const PlType *
concat_infer (PlGraph *graph, const PlNode *node)
{
  PlType result = *pl_operand_type (graph, node, 0);
  gint64 axis = pl_node_get_int (node, "axis", 0);

  if (!pl_check_axis (graph, &axis, result.rank))
    return NULL;
  for (guint k = 1; k < node->n_operands; k++)
    {
      const PlType *part = pl_operand_type (graph, node, k);

      if (!pl_check_same_dtype (graph, node, 0, k))
        return NULL;
      if (part->rank != result.rank)
        return pl_reject_operand (graph, node, k);
      for (int i = 0; i < result.rank; i++)
        {
          if (i != axis && pl_dims_clash (result.dims[i], part->dims[i]))
            return pl_reject_operand (graph, node, k);
          result.dims[i] = i == axis ? pl_dim_add (result.dims[i], part->dims[i])
                                     : pl_dim_meet (result.dims[i], part->dims[i]);
        }
    }
  return pl_type_with_dtype (&result, result.dtype);
}

static const PlNode *
concat_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  int axis = pl_axis_of (node, 0, index->rank);
  const PlNode *value = pl_literal (b, pl_compute_dtype (node->type->dtype), 0);
  gint64 start = 0;

  for (guint k = 0; k < node->n_operands; k++)
    {
      gint64 size = pl_read_type (b, node, k)->dims[axis];
      PlIndex source = pl_index_with (index, axis, pl_scale (b, index->at[axis], 1, -start));

      if (size > 0)
        value = pl_read_if (b, node, k, &source, pl_within (b, source.at[axis], size), value);
      start += size;
    }
  return value;
}

static gboolean
concat_elements (PlGraph *graph, const PlNode *node, PlInts *out)
{
  PlInts part;

  out->n = 0;
  for (guint k = 0; k < node->n_operands; k++)
    {
      if (node->type->rank != 1 || !pl_elements_of (graph, pl_graph_operand (graph, node, k), &part))
        return FALSE;
      for (int i = 0; i < part.n; i++)
        out->at[out->n++] = part.at[i];
    }
  return TRUE;
}

/* The size of each result along the axis: given, or equal but for a smaller last one. */
static PlDim *
read_split (PlGraph *graph, const PlNode *node, PlDim total)
{
  int n_parts = pl_count_results (node);
  g_autofree PlDim *sizes = g_new (PlDim, n_parts);
  g_autoptr (PlValue) given = pl_operand_value (graph, node, 1);
  guint n_listed;
  const gint64 *listed = pl_node_get_ints (node, "split", &n_listed);
  gint64 n_given = given ? pl_type_count (given->type) : n_listed;
  gboolean hidden = !given && pl_graph_operand (graph, node, 1);
  PlDim even = total >= 0 ? (total + n_parts - 1) / n_parts : pl_dim_div (total, n_parts), sum = 0;

  if (n_given && n_given != n_parts)
    return pl_reject_attribute (graph, "split");
  for (int i = 0; i < n_parts; i++)
    {
      if (n_given)
        sizes[i] = given ? pl_value_get_int (given, i) : listed[i];
      else
        sizes[i] = hidden ? PL_DIM_UNKNOWN : total >= 0 ? MIN (even, total - sum) : even;
      if (n_given && sizes[i] < 0)
        return pl_reject_attribute (graph, "split");
      sum = pl_dim_add (sum, sizes[i]);
    }
  return pl_dims_clash (sum, total) ? pl_reject_attribute (graph, "split") : g_steal_pointer (&sizes);
}

static const PlType *
split_infer (PlGraph *graph, const PlNode *node)
{
  PlType part = *pl_operand_type (graph, node, 0);
  gint64 axis = pl_node_get_int (node, "axis", 0);
  g_autofree PlDim *sizes =
      pl_check_axis (graph, &axis, part.rank) ? read_split (graph, node, part.dims[axis]) : NULL;
  g_autofree const PlType **types = g_new (const PlType *, pl_count_results (node));

  for (int i = 0; sizes && i < pl_count_results (node); i++)
    {
      part.dims[axis] = sizes[i];
      types[i] = pl_type_with_dtype (&part, part.dtype);
    }
  return sizes ? pl_type_compound (PL_KIND_TUPLE, (guint) pl_count_results (node), types) : NULL;
}

static const PlNode *
split_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *x = pl_graph_operand (graph, node, 0);
  int axis = pl_axis_of (node, 0, x->type->rank);
  g_autofree PlDim *sizes = read_split (graph, node, x->type->dims[axis]);
  g_autofree const PlNode **parts = g_new (const PlNode *, pl_count_results (node));
  gint64 start = 0;

  for (int i = 0; i < pl_count_results (node); start += sizes[i++])
    parts[i] = pl_make_slice (graph, x, axis, start, start + sizes[i]);
  return pl_make (graph, "Tuple", (guint) pl_count_results (node), parts, 0, NULL);
}

enum
{
  PAD_CONSTANT,
  PAD_REFLECT,
  PAD_EDGE,
  PAD_WRAP
};

typedef struct
{
  int mode;
  gint64 before[PL_MAX_RANK];
  PlDim size[PL_MAX_RANK];
} Padding;

static gboolean
read_padding (PlGraph *graph, const PlNode *node, Padding *padding)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  PlInts pads, axes;
  gboolean known =
      pl_static_ints (graph, node, 1, "pads", &pads) && pl_static_ints (graph, node, 3, NULL, &axes);
  guint mask;

  *padding = (Padding) { pl_choice_attribute (
      graph, node, "mode", (const char *[]) { "constant", "reflect", "edge", "wrap", NULL }) };
  for (int i = 0; i < input->rank; i++)
    padding->size[i] = known ? input->dims[i] : PL_DIM_UNKNOWN;
  if (!known || padding->mode < 0)
    return padding->mode >= 0;

  for (gboolean absent = axes.n == 0; absent && axes.n < input->rank; axes.n++)
    axes.at[axes.n] = axes.n;
  if (!pl_check_axes (graph, &axes, input->rank, &mask))
    return FALSE;
  if (pads.n != 2 * axes.n)
    return pl_reject_attribute (graph, "pads") != NULL;
  for (int i = 0; i < axes.n; i++)
    {
      PlDim *size = &padding->size[axes.at[i]];
      gint64 before = pads.at[i], after = pads.at[axes.n + i];

      if (before < -G_MAXINT32 || before > G_MAXINT32 || after < -G_MAXINT32 || after > G_MAXINT32
          || (*size >= 0 && *size + before + after < 0))
        return pl_reject_attribute (graph, "pads") != NULL;
      padding->before[axes.at[i]] = before;
      *size = *size >= 0 ? *size + before + after : pl_dim_add (*size, before + after);
    }
  return TRUE;
}

static const PlType *
pad_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  Padding padding;

  return read_padding (graph, node, &padding) && pl_check_vector (graph, node, 2, 1)
             ? pl_type_tensor (input->dtype, input->rank, padding.size)
             : NULL;
}

static const PlNode *
fold_into_range (PlBuilder *b, const PlNode *x, gint64 size, int mode)
{
  const PlNode *phase;

  if (mode == PAD_WRAP)
    return pl_remainder (b, x, size);
  if (mode == PAD_EDGE || size < 2)
    return pl_clamp (b, x, 0, (double) size - 1);
  phase = pl_remainder (b, x, 2 * size - 2);
  return pl_min (b, phase, pl_scale (b, phase, -1, 2 * size - 2));
}

static const PlNode *
pad_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlType *input = pl_read_type (b, node, 0);
  const PlNode *inside = pl_integer (b, PL_BOOL, TRUE);
  const PlNode *filler =
      pl_literal (b, pl_compute_dtype (input->dtype), pl_node_get_float (node, "value", 0));
  PlIndex source = *index;
  Padding padding;

  read_padding (b->graph, node, &padding);
  for (int i = 0; i < index->rank; i++)
    {
      source.at[i] = pl_scale (b, index->at[i], 1, -padding.before[i]);
      if (padding.mode == PAD_CONSTANT)
        inside = pl_and (b, inside, pl_within (b, source.at[i], input->dims[i]));
      else if (padding.before[i] || padding.size[i] != input->dims[i])
        source.at[i] = fold_into_range (b, source.at[i], input->dims[i], padding.mode);
    }
  return pl_read_if (b, node, 0, &source, inside,
                     pl_read_type (b, node, 2) ? pl_read_flat (b, node, 2, pl_int (b, 0)) : filler);
}

const PlOpDef pl_join_ops[] = {
  { "Concat", N_ ("Joins tensors along an axis."), 1, PL_VARIADIC, PL_MOVING, PL_SYMBOLIC | PL_KEEPS_AXES,
    concat_infer, concat_element, .elements = concat_elements },
  { "Split", N_ ("Cuts a tensor into parts along an axis."), 1, 2, PL_WHOLE, PL_SYMBOLIC, split_infer,
    .expand = split_expand, .static_operands = PL_OPERAND (1) },
  { "Pad", N_ ("Surrounds a tensor with a constant, or with its own elements."), 1, 4, PL_MOVING,
    PL_SYMBOLIC | PL_KEEPS_AXES, pad_infer, pad_element, .static_operands = PL_OPERAND (1) | PL_OPERAND (3) },
  { NULL },
};
