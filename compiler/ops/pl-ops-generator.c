/* Operators that make a tensor from a description. */
#include "compiler/ops/pl-families.h"

static const PlType *
constant_of_shape_infer (PlGraph *graph, const PlNode *node)
{
  const char *text = pl_node_get_string (node, "value_type", "f32[1]");
  const PlType *value = pl_type_parse (&text);
  PlInts shape;

  if (!value || pl_type_count (value) != 1)
    return pl_reject_attribute (graph, "value");
  if (!pl_elements_of (graph, pl_graph_operand (graph, node, 0), &shape))
    return pl_type_tensor (value->dtype, PL_RANK_UNKNOWN, NULL);
  for (int i = 0; i < shape.n; i++)
    {
      if (pl_element_is_number (shape.at[i]) && shape.at[i] < 0)
        return pl_reject_attribute (graph, "shape");
      shape.at[i] = pl_dim_from_element (shape.at[i]);
    }
  return pl_checked_tensor (graph, value->dtype, shape.n, shape.at);
}

static const PlNode *
constant_of_shape_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  PlDtype dtype = pl_compute_dtype (node->type->dtype);
  guint n_ints, n_floats;
  const gint64 *ints = pl_node_get_ints (node, "value", &n_ints);
  const double *floats = pl_node_get_floats (node, "value", &n_floats);

  return n_ints ? pl_integer (b, dtype, ints[0]) : pl_literal (b, dtype, n_floats ? floats[0] : 0);
}

static PlDim
symbolic_range_length (PlGraph *graph, const PlNode *node)
{
  PlInts given[3];

  for (guint i = 0; i < 3; i++)
    if (pl_dtype_is_float (pl_operand_type (graph, node, i)->dtype)
        || !pl_elements_of (graph, pl_graph_operand (graph, node, i), &given[i]))
      return PL_DIM_UNKNOWN;
  return given[0].at[0] == 0 && given[2].at[0] == 1 ? pl_dim_from_element (given[1].at[0]) : PL_DIM_UNKNOWN;
}

static const PlType *
range_infer (PlGraph *graph, const PlNode *node)
{
  PlDtype dtype = pl_operand_type (graph, node, 0)->dtype;
  double given[3], length;

  for (guint i = 0; i < 3; i++)
    if (!pl_check_vector (graph, node, i, 1) || !pl_check_same_dtype (graph, node, 0, i))
      return NULL;
  for (guint i = 0; i < 3; i++)
    {
      g_autoptr (PlValue) value = pl_operand_value (graph, node, i);

      if (!value)
        return pl_type_tensor (dtype, 1, &(PlDim) { symbolic_range_length (graph, node) });
      given[i] = pl_value_get_float (value, 0);
    }
  length = ceil ((given[1] - given[0]) / given[2]);
  if (!(length < 0x1p62) || given[2] == 0)
    return pl_reject_attribute (graph, "delta");
  return pl_type_tensor (dtype, 1, &(PlDim) { (PlDim) MAX (length, 0) });
}

static const PlNode *
static_scalar (PlBuilder *b, const PlNode *node, guint operand)
{
  g_autoptr (PlValue) value = pl_operand_value (b->graph, node, operand);
  PlDtype dtype = pl_compute_dtype (value->type->dtype);

  return pl_dtype_is_float (dtype) ? pl_literal (b, dtype, pl_value_get_float (value, 0))
                                   : pl_integer (b, dtype, pl_value_get_int (value, 0));
}

static const PlNode *
range_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlNode *start = static_scalar (b, node, 0);

  return pl_add (b, start, pl_mul (b, static_scalar (b, node, 2), index->at[0]));
}

const PlOpDef pl_generator_ops[] = {
  { "ConstantOfShape", N_ ("A tensor of a given shape, filled with one value."), 1, 1, PL_GATHERING,
    PL_SYMBOLIC, constant_of_shape_infer, constant_of_shape_element, .static_operands = PL_OPERAND (0) },
  { "Range", N_ ("Evenly spaced numbers. In a loop nest: a loop variable."), 3, 3, PL_GATHERING, PL_SYMBOLIC,
    range_infer, range_element, .static_operands = ~0u },
  { NULL },
};
