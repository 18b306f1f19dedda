#include "compiler/ops/pl-library.h"
#include "kernels/pl-determinant.h"

static const PlType *
determinant_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *x = pl_operand_type (graph, node, 0);

  if (!pl_check_rank (graph, node, 0, 2, PL_MAX_RANK))
    return NULL;
  if (pl_dims_clash (x->dims[x->rank - 1], x->dims[x->rank - 2]))
    return pl_reject_operand (graph, node, 0);
  return pl_type_tensor (x->dtype, x->rank - 2, x->dims);
}

static PlValue *
determinant_run (const PlNode *node, PlValue *const *operands, GError **error)
{
  gint64 n = operands[0]->type->dims[node->type->rank], count = pl_type_count (node->type);
  g_autofree double *matrix = pl_scratch_new (count ? n * n : 0, sizeof *matrix, error);
  PlValue *result = matrix ? pl_value_new (node->type, error) : NULL;

  for (gint64 i = 0; result && i < count; i++)
    {
      for (gint64 k = 0; k < n * n; k++)
        matrix[k] = pl_value_get_float (operands[0], i * n * n + k);
      pl_value_set_float (result, i, pl_determinant (matrix, n));
    }
  return result;
}

static double
determinant_flops (PlGraph *graph, const PlNode *node)
{
  const PlType *x = pl_operand_type (graph, node, 0);

  return 2.0 / 3 * (double) pl_type_count (x) * (double) x->dims[x->rank - 1];
}

const PlOpDef pl_determinant_ops[] = {
  { "Det", N_ ("The determinant of each square matrix."), 1, 1, PL_WHOLE, PL_SYMBOLIC, determinant_infer,
    .run = determinant_run, .flops = determinant_flops },
  { NULL },
};
