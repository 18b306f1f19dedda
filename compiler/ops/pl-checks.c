/* What shape rules are written with. */
#include "compiler/ops/pl-infer.h"
#include "core/pl-error.h"

#include <glib/gi18n.h>

static void
fail_located (PlGraph *graph, GError *error)
{
  const PlNode *root = pl_graph_get_root (graph);

  pl_context_locate (pl_context_of (graph), root ? root->origin : PL_ORIGIN_NONE, &error);
  pl_graph_fail (graph, error);
}

gpointer
pl_reject (PlGraph *graph, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  fail_located (graph, g_error_new_valist (PL_ERROR, PL_ERROR_INPUT, format, arguments));
  va_end (arguments);
  return NULL;
}

gpointer
pl_unsupported (PlGraph *graph, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  fail_located (graph, g_error_new_valist (PL_ERROR, PL_ERROR_UNSUPPORTED, format, arguments));
  va_end (arguments);
  return NULL;
}

gpointer
pl_reject_operand (PlGraph *graph, const PlNode *node, guint operand)
{
  g_autoptr (GString) all = g_string_new (NULL);

  for (guint i = 0; i < MIN (node->n_operands, 8); i++)
    g_string_append_printf (all, "%s%s", i ? ", " : "",
                            pl_operand_type (graph, node, i) ? pl_operand_type (graph, node, i)->text : "–");
  return pl_reject (
      graph,
      _ ("Its input %u, %s, does not fit the operator or the other inputs (%s). Check the input sizes, or "
         "export the model again."),
      operand, pl_operand_type (graph, node, operand) ? pl_operand_type (graph, node, operand)->text : "–",
      all->str);
}

gpointer
pl_reject_attribute (PlGraph *graph, const char *name)
{
  return pl_reject (graph,
                    _ ("Its “%s” is missing, or has a value that does not fit the operator and its inputs. "
                       "Correct it or export the model again."),
                    name);
}

gboolean
pl_check_rank (PlGraph *graph, const PlNode *node, guint operand, int least, int most)
{
  const PlType *type = pl_operand_type (graph, node, operand);

  if (!type || (type->rank >= least && type->rank <= most))
    return TRUE;
  return pl_reject (graph,
                    type->rank < least ? _ ("Its input %u is %s, but needs a rank of at least %d. Check the "
                                            "input sizes, or export the model again.")
                                       : _ ("Its input %u is %s, but needs a rank of at most %d. Check the "
                                            "input sizes, or export the model again."),
                    operand, type->text, type->rank < least ? least : most)
         != NULL;
}

gboolean
pl_check_same_dtype (PlGraph *graph, const PlNode *node, guint operand, guint other)
{
  const PlType *a = pl_operand_type (graph, node, operand), *b = pl_operand_type (graph, node, other);

  if (!a || !b || a->dtype == b->dtype)
    return TRUE;
  return pl_reject (graph,
                    _ ("Its inputs %s and %s must have the same element type. Add a Cast, or export the "
                       "model again."),
                    a->text, b->text)
         != NULL;
}

gboolean
pl_check_vector (PlGraph *graph, const PlNode *node, guint operand, PlDim count)
{
  const PlType *type = pl_operand_type (graph, node, operand);

  if (!type || pl_type_count (type) == 1 || pl_type_count (type) < 0
      || (type->rank == 1 && !pl_dims_clash (type->dims[0], count)))
    return TRUE;
  return pl_reject_operand (graph, node, operand) != NULL;
}

gboolean
pl_check_broadcast (PlGraph *graph, const PlNode *node, guint operand, const PlType *target)
{
  const PlType *type = pl_operand_type (graph, node, operand);

  for (int i = 1; type && i <= type->rank; i++)
    if (type->dims[type->rank - i] != 1
        && (i > target->rank || pl_dims_clash (type->dims[type->rank - i], target->dims[target->rank - i])))
      return pl_reject_operand (graph, node, operand) != NULL;
  return TRUE;
}

gboolean
pl_check_axis (PlGraph *graph, gint64 *axis, int rank)
{
  if (*axis < -rank || *axis >= rank)
    return pl_reject (
               graph,
               _ ("Axis %ld does not exist in a tensor of rank %d. Correct it or export the model again."),
               (long) *axis, rank)
           != NULL;
  *axis += *axis < 0 ? rank : 0;
  return TRUE;
}

gboolean
pl_check_axes (PlGraph *graph, PlInts *axes, int rank, guint *mask)
{
  *mask = 0;
  for (int i = 0; i < axes->n; i++)
    {
      if (!pl_check_axis (graph, &axes->at[i], rank))
        return FALSE;
      if (*mask & 1u << axes->at[i])
        return pl_reject (graph, _ ("Axis %ld is named twice. Correct it or export the model again."),
                          (long) axes->at[i])
               != NULL;
      *mask |= 1u << axes->at[i];
    }
  return TRUE;
}

int
pl_axis_of (const PlNode *node, gint64 fallback, int rank)
{
  gint64 axis = pl_node_get_int (node, "axis", fallback);

  return (int) (axis < 0 ? axis + rank : axis);
}

const PlType *
pl_broadcast (PlGraph *graph, const PlType *a, const PlType *b)
{
  int rank = MAX (a->rank, b->rank);
  PlDim dims[PL_MAX_RANK];

  for (int i = 1; i <= rank; i++)
    {
      PlDim left = i <= a->rank ? a->dims[a->rank - i] : 1, right = i <= b->rank ? b->dims[b->rank - i] : 1;

      if (left != 1 && right != 1 && pl_dims_clash (left, right))
        return pl_reject (graph,
                          _ ("The shapes %s and %s cannot be broadcast together. Check the input sizes, or "
                             "export the model again."),
                          a->text, b->text);
      /* Of two different symbols, either may turn out to be 1. */
      dims[rank - i] = left == 1                                ? right
                       : right == 1                             ? left
                       : left < 0 && right < 0 && left != right ? PL_DIM_UNKNOWN
                                                                : MAX (left, right);
    }
  return pl_type_tensor (a->dtype, rank, dims);
}

const PlType *
pl_checked_tensor (PlGraph *graph, PlDtype dtype, int rank, const PlDim *dims)
{
  if (rank > PL_MAX_RANK)
    return pl_reject (graph, _ ("Its result has rank %d, and the limit is %d. Merge some of its axes."), rank,
                      PL_MAX_RANK);
  return pl_type_tensor (dtype, rank, dims);
}

PlDtype
pl_dtype_attribute (PlGraph *graph, const PlNode *node, const char *name, PlDtype fallback)
{
  gint64 number = pl_node_get_int (node, name, fallback);

  if (number > 0 && number < PL_N_DTYPES)
    return (PlDtype) number;
  pl_reject_attribute (graph, name);
  return PL_DTYPE_UNKNOWN;
}

int
pl_choice_attribute (PlGraph *graph, const PlNode *node, const char *name, const char *const *choices)
{
  const char *chosen = pl_node_get_string (node, name, "");

  for (int i = 0; choices[i]; i++)
    if (!*chosen || g_str_equal (chosen, choices[i]))
      return i;
  pl_reject_attribute (graph, name);
  return -1;
}

const PlType *
pl_type_join (const PlType *a, const PlType *b)
{
  PlDim dims[PL_MAX_RANK];
  const PlType *item;

  a = pl_type_plain (a);
  b = pl_type_plain (b);
  if (a == b)
    return a;
  if (a->kind != b->kind || a->dtype != b->dtype || a->kind == PL_KIND_TUPLE)
    return pl_type_unknown ();
  if (a->kind != PL_KIND_TENSOR)
    {
      item = pl_type_join (a->items[0], b->items[0]);
      return pl_type_compound (a->kind, 1, &item);
    }
  for (int i = 0; i < a->rank; i++)
    dims[i] = a->dims[i] == b->dims[i] ? a->dims[i] : PL_DIM_UNKNOWN;
  return pl_type_tensor (a->dtype, a->rank == b->rank ? a->rank : PL_RANK_UNKNOWN, dims);
}

static PlValue *
value_of (PlGraph *graph, const PlNode *node)
{
  PlConstant *constant = pl_constant_of (node);
  GError *error = NULL;
  PlValue *value = constant && pl_dtype_size (node->type->dtype)
                       ? pl_constant_evaluate (pl_context_of (graph), constant, &error)
                       : NULL;

  if (error)
    fail_located (graph, error);
  return value;
}

PlValue *
pl_operand_value (PlGraph *graph, const PlNode *node, guint operand)
{
  return value_of (graph, pl_graph_operand (graph, node, operand));
}

gboolean
pl_elements_of (PlGraph *graph, const PlNode *value, PlInts *out)
{
  gint64 count = pl_type_count (value->type);
  const PlDim *traced = value->facts ? ((const PlFacts *) value->facts)->elements : NULL;
  g_autoptr (PlValue) known = NULL;

  if (count < 0 || count > PL_MAX_INTS)
    return FALSE;
  known = value_of (graph, value);
  out->n = (int) count;
  for (int i = 0; i < out->n; i++)
    out->at[i] = known    ? pl_value_get_int (known, i)
                 : traced ? traced[i]
                          : pl_element_from_dim (PL_DIM_UNKNOWN);
  return TRUE;
}

gboolean
pl_static_ints (PlGraph *graph, const PlNode *node, guint operand, const char *name, PlInts *out)
{
  const PlNode *value = pl_graph_operand (graph, node, operand);
  guint length = 0;
  const gint64 *ints = !value && name ? pl_node_get_ints (node, name, &length) : NULL;

  out->n = 0;
  if (length > PL_MAX_INTS || (value && pl_type_count (value->type) > PL_MAX_INTS))
    return (value ? pl_reject_operand (graph, node, operand) : pl_reject_attribute (graph, name)) != NULL;
  if (value)
    return pl_constant_of (value) && pl_elements_of (graph, value, out) && !pl_graph_has_failed (graph);

  for (; out->n < (int) length; out->n++)
    out->at[out->n] = ints[out->n];
  return TRUE;
}

const PlType *
pl_infer_same (PlGraph *graph, const PlNode *node)
{
  return pl_type_plain (pl_operand_type (graph, node, 0));
}

const PlType *
pl_infer_broadcast (PlGraph *graph, const PlNode *node)
{
  const PlType *type = pl_infer_same (graph, node);

  for (guint i = 1; type && i < node->n_operands; i++)
    type = pl_check_same_dtype (graph, node, 0, i)
               ? pl_broadcast (graph, type, pl_operand_type (graph, node, i))
               : NULL;
  return type;
}

gboolean
pl_same_elements (PlGraph *graph, const PlNode *node, PlInts *out)
{
  const PlNode *operand = pl_graph_operand (graph, node, 0);

  return !pl_dtype_is_float (operand->type->dtype)
         && (node->type->dtype != PL_BOOL || operand->type->dtype == PL_BOOL)
         && pl_elements_of (graph, operand, out);
}
