/* Made-up inputs that a model can run on: normal floats, indices within their tables, and masks of ones. */
#include "compiler/ops/pl-infer.h"
#include "compiler/runtime/pl-inputs-private.h"

#include <math.h>

/* The size of the smallest table that @input indexes, directly or through views and casts; 0 if it indexes
 * none. */
static gint64
find_index_limit (const PlStage *stage, PlId input)
{
  g_autoptr (GArray) order = pl_stage_sort (stage);
  g_autofree guint8 *carries = g_new0 (guint8, pl_stage_get_id_end (stage) + 1);
  gint64 limit = 0;

  carries[input] = TRUE;
  for (guint i = 0; i < order->len; i++)
    {
      const PlNode *node = pl_stage_get (stage, g_array_index (order, PlId, i));
      const PlOpDef *definition = pl_definition (node);
      const PlType *table = node->n_operands > 1 && carries[node->operands[1]] && node->operands[0]
                                ? pl_stage_get (stage, node->operands[0])->type
                                : NULL;
      int axis = table ? pl_axis_of (node, 0, table->rank) : -1;

      if (!definition || node->n_operands == 0)
        continue;
      if (definition->access == PL_VIEW || pl_node_is (node, "Cast") || pl_node_is (node, "Identity"))
        carries[node->id] = carries[node->operands[0]];
      if (table && (strstr (node->op->name, "Gather") || strstr (node->op->name, "Scatter")) && axis >= 0
          && axis < table->rank && table->dims[axis] > 0)
        limit = limit ? MIN (limit, table->dims[axis]) : table->dims[axis];
    }
  return limit;
}

static double
normal (GRand *random)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (random)));

  return radius * cos (2 * G_PI * g_rand_double (random));
}

gboolean
pl_inputs_seed (PlInputs *self, PlInput *input, const PlStage *stage, gboolean decides_shape, GError **error)
{
  const PlType *type = input->binding.type;
  guint64 seed = self->context->options->seed;
  g_autoptr (GRand) random = g_rand_new_with_seed_array (
      (guint32[]) { (guint32) seed, (guint32) (seed >> 32), g_str_hash (input->name) }, 3);
  g_autofree char *lowered = g_ascii_strdown (input->name, -1);
  gboolean ones = decides_shape || strstr (lowered, "mask") || type->dtype == PL_BOOL;
  gint64 limit = pl_dtype_is_integer (type->dtype) && !ones ? find_index_limit (stage, input->id) : 0;
  gint64 count = pl_dtype_size (type->dtype) ? pl_type_count (type) : 0;
  PlValue *value = type->kind == PL_KIND_TENSOR ? pl_value_new (type, error) : pl_value_new_container (type);

  /* Bytes are pixels or quantized values. Wider integers that index nothing are lengths or counts. */
  if (pl_dtype_is_integer (type->dtype) && pl_dtype_size (type->dtype) == 1)
    limit = MIN (limit ? limit : 128, type->dtype == PL_I4 || type->dtype == PL_U4 ? 8 : 128);
  for (gint64 i = 0; value && i < count; i++)
    if (ones || (!limit && !pl_dtype_is_float (type->dtype)))
      pl_value_set_int (value, i, 1);
    else if (limit)
      pl_value_set_int (value, i, g_rand_int_range (random, 0, (gint32) MIN (limit, G_MAXINT32)));
    else
      pl_value_set_float (value, i, normal (random));
  input->binding.value = value;
  return value != NULL;
}
