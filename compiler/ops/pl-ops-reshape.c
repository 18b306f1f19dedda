/* Operators that change or report a shape, and leave the order of the elements alone. */
#include "compiler/ops/pl-families.h"

static const PlType *
unknown_rank (const PlType *like)
{
  return pl_type_tensor (like->dtype, PL_RANK_UNKNOWN, NULL);
}

static const PlNode *
reshaped_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  return pl_read_flat (b, node, 0, pl_flatten (b, index, node->type->dims));
}

static const PlType *
reshape_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  PlDim count = pl_dim_product (input->dims, input->rank), given;
  const PlType *type;
  int open_axis = -1;
  PlInts shape;

  if (!pl_elements_of (graph, pl_graph_operand (graph, node, 1), &shape))
    return unknown_rank (input);
  for (int i = 0; i < shape.n; i++)
    {
      gboolean copies = shape.at[i] == 0 && !pl_node_get_int (node, "allowzero", 0);

      if ((copies && i >= input->rank) || (shape.at[i] == -1 && open_axis >= 0)
          || (pl_element_is_number (shape.at[i]) && shape.at[i] < -1))
        return pl_reject_attribute (graph, "shape");
      open_axis = shape.at[i] == -1 ? i : open_axis;
      shape.at[i] = copies ? input->dims[i] : i == open_axis ? 1 : pl_dim_from_element (shape.at[i]);
    }
  given = pl_dim_product (shape.at, shape.n);
  if (open_axis >= 0)
    shape.at[open_axis] = pl_dim_div (count, given);

  type = pl_checked_tensor (graph, input->dtype, shape.n, shape.at);
  if (type && count >= 0 && (given >= 0 || pl_type_is_static (type)) && pl_type_count (type) != count)
    return pl_reject (graph,
                      _ ("%s cannot be reshaped to %s: the numbers of elements differ. Check the input "
                         "sizes, or export the model again."),
                      input->text, type->text);
  return type;
}

static const PlType *
flatten_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  gint64 axis = pl_node_get_int (node, "axis", 1);

  if (axis != input->rank && !pl_check_axis (graph, &axis, input->rank))
    return NULL;
  return pl_type_tensor (input->dtype, 2,
                         (PlDim[]) { pl_dim_product (input->dims, (int) axis),
                                     pl_dim_product (input->dims + axis, input->rank - (int) axis) });
}

static const PlType *
squeeze_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  PlDim dims[PL_MAX_RANK];
  int rank = 0;
  PlInts axes;
  guint mask;

  if (!pl_static_ints (graph, node, 1, "axes", &axes) || (axes.n == 0 && !pl_type_is_static (input)))
    return unknown_rank (input);
  if (!pl_check_axes (graph, &axes, input->rank, &mask))
    return NULL;
  for (int i = 0; i < input->rank; i++)
    {
      gboolean dropped = axes.n ? (mask & 1u << i) != 0 : input->dims[i] == 1;

      if (dropped && pl_dims_clash (input->dims[i], 1))
        return pl_reject (graph,
                          _ ("Axis %d of %s cannot be removed, since its size is not 1. Check the input "
                             "sizes, or export the model again."),
                          i, input->text);
      if (!dropped)
        dims[rank++] = input->dims[i];
    }
  return pl_type_tensor (input->dtype, rank, dims);
}

static const PlType *
unsqueeze_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  PlDim dims[PL_MAX_RANK];
  int next = 0;
  PlInts axes;
  guint mask;

  if (!pl_static_ints (graph, node, 1, "axes", &axes))
    return unknown_rank (input);
  if (input->rank + axes.n > PL_MAX_RANK)
    return pl_checked_tensor (graph, input->dtype, input->rank + axes.n, NULL);
  if (!pl_check_axes (graph, &axes, input->rank + axes.n, &mask))
    return NULL;
  for (int i = 0; i < input->rank + axes.n; i++)
    dims[i] = mask & 1u << i ? 1 : input->dims[next++];
  return pl_type_tensor (input->dtype, input->rank + axes.n, dims);
}

static const PlNode *
identity_expand (PlGraph *graph, const PlNode *node)
{
  return pl_graph_operand (graph, node, 0);
}

static const PlNode *
dropout_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *x = pl_graph_operand (graph, node, 0);
  g_autoptr (PlValue) ratio = pl_operand_value (graph, node, 1);
  g_autoptr (PlValue) training = pl_operand_value (graph, node, 2);
  gboolean drops = !ratio || (pl_type_count (ratio->type) > 0 && pl_value_get_float (ratio, 0) != 0);

  if (training && pl_type_count (training->type) > 0 && pl_value_get_int (training, 0) && drops)
    return pl_unsupported (
        graph,
        _ ("It is in training mode, and Passlens runs inference only. Export the model in evaluation mode."));
  if (pl_count_results (node) == 1)
    return x;
  return PL_MAKE (graph, "Tuple", x,
                  PL_MAKE (graph, "Expand",
                           pl_make_scalar (graph, pl_opset (node) < 10 ? x->type->dtype : PL_BOOL, 1),
                           PL_MAKE (graph, "Shape", x)));
}

static int
clamp_axis (gint64 axis, int rank)
{
  return (int) CLAMP (axis < 0 ? axis + rank : axis, 0, rank);
}

static void
read_shape (const PlNode *node, const PlType *input, PlInts *out)
{
  int end = clamp_axis (pl_node_get_int (node, "end", input->rank), input->rank);

  out->n = 0;
  for (int i = clamp_axis (pl_node_get_int (node, "start", 0), input->rank); i < end; i++)
    out->at[out->n++] = pl_element_from_dim (input->dims[i]);
}

static gboolean
shape_elements (PlGraph *graph, const PlNode *node, PlInts *out)
{
  read_shape (node, pl_operand_type (graph, node, 0), out);
  return TRUE;
}

static const PlType *
shape_infer (PlGraph *graph, const PlNode *node)
{
  PlInts shape;

  shape_elements (graph, node, &shape);
  return pl_type_tensor (PL_I64, 1, &(PlDim) { shape.n });
}

static PlValue *
shape_run (const PlNode *node, PlValue *const *operands, GError **error)
{
  PlValue *result = pl_value_new (node->type, error);
  PlInts shape;

  read_shape (node, operands[0]->type, &shape);
  for (int i = 0; result && i < shape.n; i++)
    pl_value_set_int (result, i, shape.at[i]);
  return result;
}

static const PlType *
size_infer (PlGraph *graph, const PlNode *node)
{
  return pl_type_tensor (PL_I64, 0, NULL);
}

static gboolean
size_elements (PlGraph *graph, const PlNode *node, PlInts *out)
{
  const PlType *input = pl_operand_type (graph, node, 0);

  *out = (PlInts) { 1, { pl_element_from_dim (pl_dim_product (input->dims, input->rank)) } };
  return TRUE;
}

static PlValue *
size_run (const PlNode *node, PlValue *const *operands, GError **error)
{
  PlValue *result = pl_value_new (node->type, error);

  if (result)
    pl_value_set_int (result, 0, pl_type_count (operands[0]->type));
  return result;
}

const PlOpDef pl_reshape_ops[] = {
  { "Reshape", N_ ("The same elements in another shape."), 2, 2, PL_VIEW, PL_SYMBOLIC, reshape_infer,
    reshaped_element, .static_operands = PL_OPERAND (1), .elements = pl_same_elements },
  { "Flatten", N_ ("The same elements as a matrix."), 1, 1, PL_VIEW, PL_SYMBOLIC, flatten_infer,
    reshaped_element },
  { "Squeeze", N_ ("Removes axes of size 1."), 1, 2, PL_VIEW, PL_SYMBOLIC, squeeze_infer, reshaped_element,
    .static_operands = PL_OPERAND (1), .elements = pl_same_elements },
  { "Unsqueeze", N_ ("Adds axes of size 1."), 1, 2, PL_VIEW, PL_SYMBOLIC, unsqueeze_infer, reshaped_element,
    .static_operands = PL_OPERAND (1), .elements = pl_same_elements },
  { "Identity", N_ ("Its operand, unchanged."), 1, 1, PL_WHOLE, PL_ANY_TYPE, pl_infer_same,
    .expand = identity_expand, .elements = pl_same_elements },
  { "Dropout", N_ ("Its operand, unchanged: dropout acts in training only."), 1, 3, PL_WHOLE,
    PL_SYMBOLIC | PL_VERSIONED, .expand = dropout_expand,
    .static_operands = PL_OPERAND (1) | PL_OPERAND (2) },
  { "Shape", N_ ("The sizes of a tensor."), 1, 1, PL_WHOLE, PL_SYMBOLIC, shape_infer, .run = shape_run,
    .elements = shape_elements },
  { "Size", N_ ("The number of elements of a tensor."), 1, 1, PL_WHOLE, PL_SYMBOLIC, size_infer,
    .run = size_run, .elements = size_elements },
  { NULL },
};
