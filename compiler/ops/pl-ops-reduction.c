/* Reductions over whole axes. */
#include "compiler/ops/pl-families.h"

enum
{
  SUM,
  MEAN,
  PRODUCT,
  LARGEST,
  SMALLEST,
  L1,
  L2,
  SUM_SQUARE,
  LOG_SUM,
  LOG_SUM_EXP,
  LP
};

/* With one of those: over all spatial axes. */
#define GLOBAL (1 << 8)

/* FALSE if the axes are not known yet, or wrong. */
static gboolean
read_axes (PlGraph *graph, const PlNode *node, guint *mask)
{
  int rank = pl_operand_type (graph, node, 0)->rank;
  PlInts axes;

  *mask = (1u << rank) - 1;
  if (pl_variant (node) & GLOBAL)
    {
      *mask &= ~3u;
      return pl_check_rank (graph, node, 0, 2, PL_MAX_RANK);
    }
  if (!pl_static_ints (graph, node, 1, "axes", &axes))
    return FALSE;
  return (axes.n == 0 && !pl_node_get_int (node, "noop_with_empty_axes", 0))
         || pl_check_axes (graph, &axes, rank, mask);
}

static const PlType *
reduced_type (const PlNode *node, const PlType *input, guint mask, PlDtype dtype)
{
  PlDim dims[PL_MAX_RANK];
  int rank = 0;

  for (int i = 0; i < input->rank; i++)
    if (!(mask & 1u << i) || pl_node_get_int (node, "keepdims", 1))
      dims[rank++] = mask & 1u << i ? 1 : input->dims[i];
  return pl_type_tensor (dtype, rank, dims);
}

static const PlType *
reduce_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  guint mask;

  return read_axes (graph, node, &mask) ? reduced_type (node, input, mask, input->dtype)
                                        : pl_type_tensor (input->dtype, PL_RANK_UNKNOWN, NULL);
}

/* Reads the operand with a new loop variable, added to @loops, along each reduced axis. */
static const PlNode *
read_along (PlBuilder *b, const PlNode *node, const PlIndex *index, guint mask, PlIndex *loops)
{
  const PlType *input = pl_read_type (b, node, 0);
  PlIndex source = { .rank = input->rank };
  int next = 0;

  loops->rank = 0;
  for (int i = 0; i < input->rank; i++)
    {
      gboolean reduced = (mask & 1u << i) != 0;

      source.at[i] = reduced ? (loops->at[loops->rank++] = pl_range (b, input->dims[i])) : index->at[next];
      next += !reduced || index->rank == input->rank;
    }
  return pl_read (b, node, 0, &source);
}

static const PlNode *
combine (PlBuilder *b, PlLoopOp code, const PlNode *value, const PlIndex *loops)
{
  return pl_reduce (b, code, value, loops->rank, loops->at);
}

/* With the largest element taken out first, so that the exponentials cannot overflow. */
static const PlNode *
log_sum_exp (PlBuilder *b, const PlNode *node, const PlIndex *index, guint mask, const PlNode *largest)
{
  PlIndex loops;
  const PlNode *x = read_along (b, node, index, mask, &loops);
  const PlNode *shift = pl_select (b, pl_with_number (b, PL_LT, pl_unary (b, PL_ABS, largest), INFINITY),
                                   largest, pl_number (b, x, 0));

  return pl_add (
      b, pl_unary (b, PL_LOG, combine (b, PL_ADD, pl_unary (b, PL_EXP, pl_sub (b, x, shift)), &loops)),
      shift);
}

static const PlNode *
reduce_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  double count = (double) pl_type_count (pl_read_type (b, node, 0)) / (double) pl_type_count (node->type);
  double p = (double) pl_node_get_int (node, "p", 2);
  const PlNode *x;
  PlIndex loops;
  guint mask;

  read_axes (b->graph, node, &mask);
  x = read_along (b, node, index, mask, &loops);
  switch (pl_variant (node) & ~GLOBAL)
    {
    case SUM:
      return combine (b, PL_ADD, x, &loops);
    case MEAN:
      return pl_with_number (b, PL_DIV, combine (b, PL_ADD, x, &loops), count);
    case PRODUCT:
      return combine (b, PL_MUL, x, &loops);
    case LARGEST:
      return combine (b, PL_MAX, x, &loops);
    case SMALLEST:
      return combine (b, PL_MIN, x, &loops);
    case L1:
      return combine (b, PL_ADD, pl_unary (b, PL_ABS, x), &loops);
    case L2:
      return pl_unary (b, PL_SQRT, combine (b, PL_ADD, pl_mul (b, x, x), &loops));
    case SUM_SQUARE:
      return combine (b, PL_ADD, pl_mul (b, x, x), &loops);
    case LOG_SUM:
      return pl_unary (b, PL_LOG, combine (b, PL_ADD, x, &loops));
    case LP:
      return pl_with_number (
          b, PL_POW, combine (b, PL_ADD, pl_with_number (b, PL_POW, pl_unary (b, PL_ABS, x), p), &loops),
          1 / p);
    default:
      return log_sum_exp (b, node, index, mask, combine (b, PL_MAX, x, &loops));
    }
}

static const PlType *
arg_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  gint64 axis = pl_node_get_int (node, "axis", 0);

  return pl_check_axis (graph, &axis, input->rank) ? reduced_type (node, input, 1u << axis, PL_I64) : NULL;
}

/* The first or last position that holds the extreme, or a NaN. */
static const PlNode *
arg_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlType *input = pl_read_type (b, node, 0);
  int axis = pl_axis_of (node, 0, input->rank);
  gboolean last = pl_node_get_int (node, "select_last_index", 0) != 0;
  PlIndex loops;
  const PlNode *x = read_along (b, node, index, 1u << axis, &loops);
  const PlNode *extreme = combine (b, pl_variant (node), x, &loops);

  x = read_along (b, node, index, 1u << axis, &loops);
  x = pl_select (b, pl_or (b, pl_eq (b, x, extreme), pl_ne (b, x, x)), loops.at[0],
                 pl_int (b, last ? 0 : input->dims[axis] - 1));
  return combine (b, last ? PL_MAX : PL_MIN, x, &loops);
}

/* clang-format off */
#define REDUCTION(name, text, most, access, kind) \
  { name, text, 1, most, access, PL_SYMBOLIC | PL_KEEPS_AXES, reduce_infer, reduce_element, .static_operands = PL_OPERAND (1), .variant = (kind) }
/* clang-format on */

const PlOpDef pl_reduction_ops[] = {
  REDUCTION ("ReduceSum", N_ ("The sum along some axes."), 2, PL_REDUCING, SUM),
  REDUCTION ("ReduceMean", N_ ("The mean along some axes."), 2, PL_REDUCING, MEAN),
  REDUCTION ("ReduceProd", N_ ("The product along some axes."), 2, PL_REDUCING, PRODUCT),
  REDUCTION ("ReduceMax", N_ ("The largest element along some axes."), 2, PL_REDUCING, LARGEST),
  REDUCTION ("ReduceMin", N_ ("The smallest element along some axes."), 2, PL_REDUCING, SMALLEST),
  REDUCTION ("ReduceL1", N_ ("The sum of absolute values along some axes."), 2, PL_REDUCING, L1),
  REDUCTION ("ReduceL2", N_ ("The Euclidean norm along some axes."), 2, PL_REDUCING, L2),
  REDUCTION ("ReduceSumSquare", N_ ("The sum of squares along some axes."), 2, PL_REDUCING, SUM_SQUARE),
  REDUCTION ("ReduceLogSum", N_ ("The logarithm of the sum along some axes."), 2, PL_REDUCING, LOG_SUM),
  REDUCTION ("ReduceLogSumExp", N_ ("The logarithm of the sum of exponentials along some axes."), 2, PL_HEAVY,
             LOG_SUM_EXP),
  REDUCTION ("GlobalAveragePool", N_ ("The mean of each channel."), 1, PL_REDUCING, GLOBAL | MEAN),
  REDUCTION ("GlobalMaxPool", N_ ("The largest element of each channel."), 1, PL_REDUCING, GLOBAL | LARGEST),
  REDUCTION ("GlobalLpPool", N_ ("The p-norm of each channel."), 1, PL_REDUCING, GLOBAL | LP),
  { "ArgMax", N_ ("The position of the largest element along an axis."), 1, 1, PL_HEAVY, PL_SYMBOLIC,
    arg_infer, arg_element, .variant = PL_MAX },
  { "ArgMin", N_ ("The position of the smallest element along an axis."), 1, 1, PL_HEAVY, PL_SYMBOLIC,
    arg_infer, arg_element, .variant = PL_MIN },
  { NULL },
};
