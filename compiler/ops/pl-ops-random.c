/* Random numbers. Each is a hash of the node's seed, the trips of the loops around it and its own position,
 * so every run gives the same, compiled or interpreted. A node without a seed takes its place in the model as
 * one. */
#include "compiler/ops/pl-library.h"
#include "kernels/pl-random.h"

enum
{
  UNIFORM,
  NORMAL,
  BERNOULLI
};

static guint64
stream_of (const PlNode *node)
{
  union
  {
    double seed;
    guint64 bits;
  } key = { pl_node_get_float (node, "seed", 0) };

  return pl_random_bits (pl_node_find_attr (node, "seed") ? key.bits : ~(guint64) node->origin,
                         pl_surroundings ()->trips);
}

static const PlType *
shaped_infer (PlGraph *graph, const PlNode *node)
{
  guint rank;
  const gint64 *shape = pl_node_get_ints (node, "shape", &rank);
  PlDtype dtype = pl_dtype_attribute (graph, node, "dtype", PL_F32);

  if (!pl_dtype_is_float (dtype))
    return pl_reject_attribute (graph, "dtype");
  for (guint i = 0; i < rank; i++)
    if (shape[i] < 0)
      return pl_reject_attribute (graph, "shape");
  return pl_checked_tensor (graph, dtype, (int) rank, shape);
}

static const PlType *
like_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *like = pl_operand_type (graph, node, 0);
  PlDtype dtype = pl_dtype_attribute (graph, node, "dtype", like->dtype);

  if (pl_variant (node) == BERNOULLI ? !pl_dtype_size (dtype) : !pl_dtype_is_float (dtype))
    return pl_reject_attribute (graph, "dtype");
  return pl_type_with_dtype (like, dtype);
}

static PlValue *
random_run (const PlNode *node, PlValue *const *operands, GError **error)
{
  gboolean normal = pl_variant (node) == NORMAL;
  double shift = pl_node_get_float (node, normal ? "mean" : "low", 0);
  double scale = normal ? pl_node_get_float (node, "scale", 1) : pl_node_get_float (node, "high", 1) - shift;
  PlValue *result = pl_value_new (node->type, error);
  guint64 stream = stream_of (node), count = result ? (guint64) pl_type_count (node->type) : 0;

  for (guint64 i = 0; i < count; i++)
    {
      double drawn = normal ? pl_random_normal (stream, i) : pl_random_uniform (stream, i);

      pl_value_set_float (result, (gint64) i,
                          pl_variant (node) == BERNOULLI
                              ? drawn < pl_value_get_float (operands[0], (gint64) i)
                              : shift + scale * drawn);
    }
  return result;
}

static const PlType *
multinomial_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *logits = pl_operand_type (graph, node, 0);
  gint64 dtype = pl_node_get_int (node, "dtype", PL_I32),
         n_samples = pl_node_get_int (node, "sample_size", 1);

  if (!pl_check_rank (graph, node, 0, 2, 2))
    return NULL;
  if (logits->dims[1] == 0)
    return pl_reject_operand (graph, node, 0);
  if ((dtype != PL_I32 && dtype != PL_I64) || n_samples < 0)
    return pl_reject_attribute (graph, n_samples < 0 ? "sample_size" : "dtype");
  return pl_type_tensor ((PlDtype) dtype, 2, (PlDim[]) { logits->dims[0], n_samples });
}

static PlValue *
multinomial_run (const PlNode *node, PlValue *const *operands, GError **error)
{
  gint64 n_classes = operands[0]->type->dims[1], n_samples = node->type->dims[1];
  g_autofree double *shares = pl_scratch_new (n_classes, sizeof (double), error);
  PlValue *result = shares ? pl_value_new (node->type, error) : NULL;
  guint64 stream = stream_of (node);

  for (gint64 row = 0; result && row < node->type->dims[0]; row++)
    {
      for (gint64 i = 0; i < n_classes; i++)
        shares[i] = pl_value_get_float (operands[0], row * n_classes + i);
      pl_accumulate_logits (shares, n_classes);
      for (gint64 i = row * n_samples; i < (row + 1) * n_samples; i++)
        pl_value_set_int (result, i,
                          pl_pick_class (shares, n_classes, pl_random_uniform (stream, (guint64) i)));
    }
  return result;
}

#define RANDOM (PL_SYMBOLIC | PL_RANDOM)

const PlOpDef pl_random_ops[] = {
  { "RandomUniform", N_ ("Random numbers, spread evenly over an interval."), 0, 0, PL_WHOLE, RANDOM,
    shaped_infer, .run = random_run, .variant = UNIFORM },
  { "RandomUniformLike", N_ ("Evenly spread random numbers in the shape of its operand."), 1, 1, PL_WHOLE,
    RANDOM, like_infer, .run = random_run, .variant = UNIFORM },
  { "RandomNormal", N_ ("Random numbers from a normal distribution."), 0, 0, PL_WHOLE, RANDOM, shaped_infer,
    .run = random_run, .variant = NORMAL },
  { "RandomNormalLike", N_ ("Normally distributed random numbers in the shape of its operand."), 1, 1,
    PL_WHOLE, RANDOM, like_infer, .run = random_run, .variant = NORMAL },
  { "Bernoulli", N_ ("1 with the given probability, and else 0."), 1, 1, PL_WHOLE, RANDOM, like_infer,
    .run = random_run, .variant = BERNOULLI },
  { "Multinomial", N_ ("Draws classes by their log-probabilities."), 1, 1, PL_WHOLE, RANDOM,
    multinomial_infer, .run = multinomial_run },
  { NULL },
};
