/* Operators that scale each element by statistics of its row or channel. */
#include "compiler/ops/pl-families.h"

/* The elements that share an element's statistics: those that differ from it only along some axes. */
typedef struct
{
  PlBuilder *b;
  const PlNode *node;
  const PlIndex *index;
  int first_axis;
  int end_axis;
  PlIndex loops;
} Row;

/* Starts a new loop over the row, and gives the element within it. */
static const PlNode *
row_read (Row *row)
{
  const PlType *input = pl_read_type (row->b, row->node, 0);
  PlIndex source = *row->index;

  row->loops = pl_ranges (row->b, row->end_axis - row->first_axis, input->dims + row->first_axis);
  for (int i = 0; i < row->loops.rank; i++)
    source.at[row->first_axis + i] = row->loops.at[i];
  return pl_read (row->b, row->node, 0, &source);
}

static const PlNode *
row_reduce (Row *row, PlLoopOp code, const PlNode *value)
{
  return pl_reduce (row->b, code, value, row->loops.rank, row->loops.at);
}

static const PlNode *
row_mean (Row *row, const PlNode *value)
{
  PlDim count = pl_dim_product (pl_read_type (row->b, row->node, 0)->dims + row->first_axis,
                                row->end_axis - row->first_axis);

  return pl_with_number (row->b, PL_DIV, row_reduce (row, PL_ADD, value), (double) count);
}

/* 1 / √(mean ((x − centre)²) + epsilon); @centre may be NULL for none. */
static const PlNode *
row_inverse_deviation (Row *row, const PlNode *centre)
{
  PlBuilder *b = row->b;
  const PlNode *x = row_read (row);
  const PlNode *distance = centre ? pl_sub (b, x, centre) : x;
  const PlNode *variance = row_mean (row, pl_mul (b, distance, distance));
  const PlNode *deviation = pl_unary (
      b, PL_SQRT, pl_with_number (b, PL_ADD, variance, pl_node_get_float (row->node, "epsilon", 1e-5)));

  return pl_div (b, pl_number (b, deviation, 1), deviation);
}

enum
{
  SOFTMAX,
  LOG_SOFTMAX,
  HARDMAX
};

/* Before opset 13, a row is everything from the axis on. */
static gint64
softmax_default_axis (const PlNode *node)
{
  return pl_opset (node) < 13 ? 1 : -1;
}

static const PlType *
softmax_infer (PlGraph *graph, const PlNode *node)
{
  gint64 axis = pl_node_get_int (node, "axis", softmax_default_axis (node));

  return pl_check_axis (graph, &axis, pl_operand_type (graph, node, 0)->rank) ? pl_infer_same (graph, node)
                                                                              : NULL;
}

static const PlNode *
hardmax (Row *row, const PlNode *largest)
{
  PlBuilder *b = row->b;
  const PlDim *dims = row->node->type->dims + row->first_axis;
  const PlNode *is_largest = pl_eq (b, row_read (row), largest);
  const PlNode *first = row_reduce (
      row, PL_MIN, pl_select (b, is_largest, pl_flatten (b, &row->loops, dims), pl_int (b, G_MAXINT64)));
  PlIndex own = row->loops;

  for (int i = 0; i < own.rank; i++)
    own.at[i] = row->index->at[row->first_axis + i];
  return pl_eq (b, pl_flatten (b, &own, dims), first);
}

static const PlNode *
softmax_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  int axis = pl_axis_of (node, softmax_default_axis (node), index->rank);
  Row row = { b, node, index, axis, pl_opset (node) < 13 ? index->rank : axis + 1 };
  const PlNode *largest = row_reduce (&row, PL_MAX, row_read (&row));
  const PlNode *shifted = pl_sub (b, pl_read (b, node, 0, index), largest);
  const PlNode *sum = row_reduce (&row, PL_ADD, pl_unary (b, PL_EXP, pl_sub (b, row_read (&row), largest)));

  if (pl_variant (node) == HARDMAX)
    return hardmax (&row, largest);
  if (pl_variant (node) == LOG_SOFTMAX)
    return pl_sub (b, shifted, pl_unary (b, PL_LOG, sum));
  return pl_mul (b, pl_unary (b, PL_EXP, shifted), pl_div (b, pl_number (b, sum, 1), sum));
}

static double
row_flops (PlGraph *graph, const PlNode *node)
{
  return 5.0 * (double) pl_type_count (pl_operand_type (graph, node, 0));
}

enum
{
  CENTRED,
  UNCENTRED
};

/* The result, then each row's mean and inverse deviation. */
static const PlType *
layer_norm_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_infer_same (graph, node);
  gint64 axis = pl_node_get_int (node, "axis", -1);
  PlDim dims[PL_MAX_RANK];
  const PlType *statistics;

  if (!pl_check_axis (graph, &axis, input->rank) || !pl_check_broadcast (graph, node, 1, input)
      || !pl_check_broadcast (graph, node, 2, input))
    return NULL;
  if (pl_variant (node) == UNCENTRED)
    return pl_type_with_dtype (input, pl_operand_type (graph, node, 1)->dtype);
  for (int i = 0; i < input->rank; i++)
    dims[i] = i < axis ? input->dims[i] : 1;
  statistics = pl_type_tensor (PL_F32, input->rank, dims);
  return pl_type_compound (PL_KIND_TUPLE, 3, (const PlType *[]) { input, statistics, statistics });
}

static const PlNode *
layer_norm_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  Row row = { b, node, index, pl_axis_of (node, -1, index->rank), index->rank };
  const PlNode *mean = pl_variant (node) == CENTRED ? row_mean (&row, row_read (&row)) : NULL;
  const PlNode *scale = row_inverse_deviation (&row, mean);
  const PlNode *x;

  if (pl_result_index (node) > 0)
    return pl_result_index (node) == 1 ? mean : scale;
  x = pl_read (b, node, 0, index);
  x = pl_mul (b, mean ? pl_sub (b, x, mean) : x, scale);
  x = pl_mul (b, x, pl_read_broadcast (b, node, 1, index));
  return pl_read_type (b, node, 2) ? pl_add (b, x, pl_read_broadcast (b, node, 2, index)) : x;
}

static const PlType *
per_channel_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);

  if (!pl_check_rank (graph, node, 0, 2, PL_MAX_RANK))
    return NULL;
  for (guint i = 1; i < node->n_operands; i++)
    if (!pl_check_vector (graph, node, i, input->dims[1]))
      return NULL;
  return pl_type_plain (input);
}

static const PlNode *
instance_norm_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  Row row = { b, node, index, 2, index->rank };
  const PlNode *mean = row_mean (&row, row_read (&row));
  const PlNode *scale =
      pl_mul (b, row_inverse_deviation (&row, mean), pl_read_flat (b, node, 1, index->at[1]));
  const PlNode *centred = pl_sub (b, pl_read (b, node, 0, index), mean);

  return pl_fma (b, centred, scale, pl_read_flat (b, node, 2, index->at[1]));
}

static const PlType *
batch_norm_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *type = per_channel_infer (graph, node);

  if (!type || !pl_node_get_int (node, "training_mode", 0))
    return type;
  return pl_type_compound (
      PL_KIND_TUPLE, 3,
      (const PlType *[]) { type, pl_operand_type (graph, node, 3), pl_operand_type (graph, node, 4) });
}

static const PlNode *
channel_mean (PlGraph *graph, const PlNode *x)
{
  gint64 axes[PL_MAX_RANK] = { 0 };

  for (int i = 2; i < x->type->rank; i++)
    axes[i - 1] = i;
  return PL_MAKE_WITH (graph, "ReduceMean",
                       PL_ATTRS (PL_INTS ("axes", axes, MAX (x->type->rank - 1, 1)), PL_INT ("keepdims", 0)),
                       x);
}

static const PlNode *
running_average (PlGraph *graph, const PlNode *node, guint operand, const PlNode *current)
{
  const PlNode *old = pl_graph_operand (graph, node, operand);
  const PlNode *step = PL_MAKE (graph, "Sub", pl_make_cast (graph, current, old->type->dtype), old);

  return PL_MAKE (
      graph, "Add", old,
      PL_MAKE (graph, "Mul", step,
               pl_make_scalar (graph, old->type->dtype, 1 - pl_node_get_float (node, "momentum", 0.9))));
}

static const PlNode *
per_channel (PlGraph *graph, const PlNode *vector, const PlNode *x)
{
  return pl_make_along_axis (graph, pl_make_cast (graph, vector, x->type->dtype), 1, x->type->rank);
}

/* x × factor + shift, with both worked out for each channel, where they fold to constants. */
static const PlNode *
batch_norm_expand (PlGraph *graph, const PlNode *node)
{
  PlDtype dtype = pl_compute_dtype (pl_operand_type (graph, node, 0)->dtype);
  gboolean training = pl_node_get_int (node, "training_mode", 0) != 0;
  const PlNode *in[5], *deviation, *factor, *shift, *y;

  for (guint i = 0; i < 5; i++)
    in[i] = pl_make_cast (graph, pl_graph_operand (graph, node, i), dtype);
  if (training)
    {
      in[3] = channel_mean (graph, in[0]);
      deviation = PL_MAKE (graph, "Sub", in[0], per_channel (graph, in[3], in[0]));
      in[4] = channel_mean (graph, PL_MAKE (graph, "Mul", deviation, deviation));
    }
  deviation = PL_MAKE (graph, "Sqrt",
                       PL_MAKE (graph, "Add", in[4],
                                pl_make_scalar (graph, dtype, pl_node_get_float (node, "epsilon", 1e-5))));
  factor = PL_MAKE (graph, "Div", in[1], deviation);
  shift = PL_MAKE (graph, "Sub", in[2], PL_MAKE (graph, "Mul", in[3], factor));
  y = PL_MAKE (graph, "Mul", in[0], per_channel (graph, factor, in[0]));
  y = pl_make_cast (graph, PL_MAKE (graph, "Add", y, per_channel (graph, shift, in[0])),
                    pl_operand_type (graph, node, 0)->dtype);
  return training ? PL_MAKE (graph, "Tuple", y, running_average (graph, node, 3, in[3]),
                             running_average (graph, node, 4, in[4]))
                  : y;
}

#define ROWS (PL_SYMBOLIC | PL_KEEPS_AXES)

const PlOpDef pl_normalization_ops[] = {
  { "Softmax", N_ ("Exponentials, scaled so that each row adds up to 1."), 1, 1, PL_HEAVY,
    ROWS | PL_VERSIONED, softmax_infer, softmax_element, .flops = row_flops, .variant = SOFTMAX },
  { "LogSoftmax", N_ ("The logarithm of the softmax."), 1, 1, PL_HEAVY, ROWS | PL_VERSIONED, softmax_infer,
    softmax_element, .flops = row_flops, .variant = LOG_SOFTMAX },
  { "Hardmax", N_ ("1 at the first largest element of each row, and 0 elsewhere."), 1, 1, PL_HEAVY,
    ROWS | PL_VERSIONED, softmax_infer, softmax_element, .variant = HARDMAX },
  { "LayerNormalization", N_ ("Gives each row a mean of 0 and a variance of 1, then scales and shifts it."),
    2, 3, PL_HEAVY, PL_SYMBOLIC, layer_norm_infer, layer_norm_element, .flops = row_flops,
    .variant = CENTRED },
  { "RMSNormalization", N_ ("Divides each row by its root mean square, then scales it."), 2, 2, PL_HEAVY,
    PL_SYMBOLIC, layer_norm_infer, layer_norm_element, .flops = row_flops, .variant = UNCENTRED },
  { "InstanceNormalization", N_ ("Normalizes each channel of each sample by its own statistics."), 3, 3,
    PL_HEAVY, ROWS, per_channel_infer, instance_norm_element, .flops = row_flops },
  { "BatchNormalization", N_ ("Scales and shifts each channel by statistics gathered in training."), 5, 5,
    PL_WHOLE, PL_SYMBOLIC, batch_norm_infer, .expand = batch_norm_expand },
  { NULL },
};
