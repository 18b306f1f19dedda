/* Between real numbers and their quantized form: real = (quantized − zero point) × scale. */
#include "compiler/ops/pl-compose.h"
#include "compiler/ops/pl-families.h"

#include <string.h>

/* Adding 1.5 × 2²³ to a small f32 rounds it to even, and leaves the integer in the low bits. */
#define ROUNDER 0x1.8p23
#define ROUNDER_BITS 0x4b400000

enum
{
  INPUT,
  SCALE,
  ZERO_POINT
};

/* One number for the tensor, one for each index along the axis, or one for each block along it. */
static gboolean
check_parameter (PlGraph *graph, const PlNode *node, guint operand)
{
  const PlType *input = pl_operand_type (graph, node, INPUT), *given = pl_operand_type (graph, node, operand);
  gint64 axis = pl_node_get_int (node, "axis", 1), block = pl_node_get_int (node, "block_size", 0);

  if (block < 0 || block > G_MAXINT32)
    return pl_reject_attribute (graph, "block_size") != NULL;
  if (!given || pl_type_count (given) == 1 || pl_type_count (given) < 0)
    return TRUE;
  if (!pl_check_axis (graph, &axis, input->rank))
    return FALSE;
  if (block == 0)
    return pl_check_vector (graph, node, operand, input->dims[axis]);
  if (!pl_check_rank (graph, node, operand, input->rank, input->rank))
    return FALSE;
  for (int i = 0; i < input->rank; i++)
    if (input->dims[i] >= 0
        && given->dims[i] != (i == axis ? (input->dims[i] + block - 1) / block : input->dims[i]))
      return pl_reject_operand (graph, node, operand) != NULL;
  return TRUE;
}

/* The input's shape, with the element type that `output_dtype` names, or else @fallback. */
static const PlType *
converted_type (PlGraph *graph, const PlNode *node, PlDtype fallback)
{
  PlDtype dtype = pl_node_get_int (node, "output_dtype", 0)
                      ? pl_dtype_attribute (graph, node, "output_dtype", fallback)
                      : fallback;

  if (pl_dtype_size (dtype) == 0 || dtype == PL_BOOL)
    return pl_reject_attribute (graph, "output_dtype");
  return check_parameter (graph, node, SCALE) && check_parameter (graph, node, ZERO_POINT)
             ? pl_type_with_dtype (pl_operand_type (graph, node, INPUT), dtype)
             : NULL;
}

/* An absent zero point is 0. */
static const PlNode *
read_parameter (PlBuilder *b, const PlNode *node, guint operand, const PlIndex *index, PlDtype dtype)
{
  const PlType *given = pl_read_type (b, node, operand);
  gint64 block = pl_node_get_int (node, "block_size", 0);
  PlIndex source;
  int axis;

  if (!given)
    return pl_literal (b, dtype, 0);
  if (pl_type_count (given) == 1)
    return pl_cast (b, pl_read_flat (b, node, operand, pl_int (b, 0)), dtype);
  axis = pl_axis_of (node, 1, index->rank);
  source = block ? pl_index_with (index, axis, pl_quotient (b, index->at[axis], block))
                 : (PlIndex) { 1, { index->at[axis] } };
  return pl_cast (b, pl_read (b, node, operand, &source), dtype);
}

static const PlType *
quantize_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *zero = pl_operand_type (graph, node, ZERO_POINT);
  const PlType *type = converted_type (graph, node, zero ? zero->dtype : PL_U8);
  gint64 precision = pl_node_get_int (node, "precision", 0);

  if (precision && (precision < 0 || precision >= PL_N_DTYPES || !pl_dtype_is_float ((PlDtype) precision)))
    return pl_reject_attribute (graph, "precision");
  if (type && (pl_dtype_size (type->dtype) > 4 || (zero && zero->dtype != type->dtype)))
    return pl_reject_attribute (graph, "output_dtype");
  return type;
}

static const PlNode *
round_and_saturate (PlBuilder *b, const PlNode *node, const PlIndex *index, const PlNode *steps)
{
  PlDtype dtype = node->type->dtype;
  int bits = dtype == PL_U4 || dtype == PL_I4 ? 4 : 8 * (int) pl_dtype_size (dtype);
  double lowest = pl_dtype_is_signed (dtype) ? -ldexp (1, bits - 1) : 0,
         highest = lowest + ldexp (1, bits) - 1;
  PlDtype real = bits > 16 ? PL_F64 : pl_dtype_of (steps);
  const PlNode *zero = read_parameter (b, node, ZERO_POINT, index, real);
  const PlNode *sum = pl_add (b, pl_unary (b, PL_ROUND, pl_cast (b, steps, real)), zero);

  /* In this order a NaN becomes the lowest number. */
  sum = pl_with_number (b, PL_MIN, pl_max (b, pl_number (b, sum, lowest), sum), highest);
  if (real == PL_F64)
    return sum;
  /* Unlike a cast, which goes through i64, this stays in vector registers. */
  return pl_with_number (b, PL_SUB, pl_bitcast (b, pl_with_number (b, PL_ADD, sum, ROUNDER), PL_I32),
                         ROUNDER_BITS);
}

static const PlNode *
quantize_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  PlDtype fallback = pl_read_type (b, node, SCALE)->dtype == PL_F64 ? PL_F64 : PL_F32;
  PlDtype asked = (PlDtype) pl_node_get_int (node, "precision", 0), precision = asked ? asked : fallback;
  PlDtype real = pl_compute_dtype (precision);
  const PlNode *x = pl_convert (b, pl_read (b, node, INPUT, index), precision, FALSE);
  const PlNode *scale = pl_convert (b, read_parameter (b, node, SCALE, index, real), precision, FALSE);
  const PlNode *steps = pl_convert (b, pl_div (b, x, scale), precision, FALSE);

  if (!pl_dtype_is_float (node->type->dtype))
    return round_and_saturate (b, node, index, steps);
  if (pl_read_type (b, node, ZERO_POINT))
    steps = pl_add (b, steps, read_parameter (b, node, ZERO_POINT, index, real));
  return pl_convert (b, steps, node->type->dtype, pl_node_get_int (node, "saturate", 1) != 0);
}

static const PlType *
dequantize_infer (PlGraph *graph, const PlNode *node)
{
  PlDtype scale = pl_operand_type (graph, node, SCALE)->dtype;
  const PlType *type = pl_check_same_dtype (graph, node, INPUT, ZERO_POINT)
                           ? converted_type (graph, node, scale == PL_F8E8M0 ? PL_F32 : scale)
                           : NULL;

  return !type || pl_dtype_is_float (type->dtype) ? type : pl_reject_operand (graph, node, SCALE);
}

static const PlNode *
dequantize_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlNode *x = pl_read (b, node, INPUT, index);
  PlDtype real = pl_compute_dtype (node->type->dtype);
  PlDtype exact = pl_dtype_of (x) == PL_I32 ? PL_I32 : real;
  const PlNode *steps = pl_sub (b, pl_cast (b, x, exact), read_parameter (b, node, ZERO_POINT, index, exact));

  return pl_mul (b, pl_cast (b, steps, real), read_parameter (b, node, SCALE, index, real));
}

/* The range is widened to hold 0, so that zero has an exact code. */
static const PlNode *
range_end (PlGraph *graph, const PlNode *x, const char *reduction, const char *widening)
{
  const PlNode *extreme = PL_MAKE_WITH (graph, reduction, PL_ATTRS (PL_INT ("keepdims", 0)), x);

  return PL_MAKE (graph, widening, extreme, pl_make_scalar (graph, PL_F32, 0));
}

static const PlNode *
dynamic_quantize_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *x = pl_make_cast (graph, pl_graph_operand (graph, node, INPUT), PL_F32);
  const PlNode *low = range_end (graph, x, "ReduceMin", "Min");
  const PlNode *high = range_end (graph, x, "ReduceMax", "Max");
  const PlNode *span = PL_MAKE (graph, "Sub", high, low);
  const PlNode *scale = PL_MAKE (graph, "Div", span, pl_make_scalar (graph, PL_F32, G_MAXUINT8));
  const PlNode *all_zero = PL_MAKE (graph, "Equal", high, low);
  const PlNode *zero;

  scale = PL_MAKE (graph, "Where", all_zero, pl_make_scalar (graph, PL_F32, 1), scale);
  zero = PL_MAKE (graph, "QuantizeLinear", PL_MAKE (graph, "Neg", low), scale);
  return pl_compose_results (graph, node,
                             PL_NODES (PL_MAKE (graph, "QuantizeLinear", x, scale, zero), scale, zero));
}

/* ONNX Runtime had these for 4 and 16 bits before the standard did. They are the standard's now. */
static const PlNode *
standard_expand (PlGraph *graph, const PlNode *node)
{
  return PL_MAKE_WITH (graph, strrchr (node->op->name, '.') + 1,
                       PL_ATTRS (PL_INT ("axis", pl_node_get_int (node, "axis", 1))),
                       pl_graph_operand (graph, node, INPUT), pl_graph_operand (graph, node, SCALE),
                       pl_graph_operand (graph, node, ZERO_POINT));
}

#define QUANTIZES N_ ("Divides by a scale, adds a zero point and rounds to a narrow type.")
#define DEQUANTIZES N_ ("(x − zero point) × scale: the real numbers that quantized ones stand for.")

const PlOpDef pl_quantize_ops[] = {
  { "QuantizeLinear", QUANTIZES, 2, 3, PL_POINTWISE, PL_SYMBOLIC, quantize_infer, quantize_element },
  { "DequantizeLinear", DEQUANTIZES, 2, 3, PL_POINTWISE, PL_SYMBOLIC | PL_NO_FOLD, dequantize_infer,
    dequantize_element },
  { "DynamicQuantizeLinear",
    N_ ("Quantizes to bytes, with a scale and a zero point that fit the tensor’s range."), 1, 1, PL_WHOLE,
    PL_SYMBOLIC, .expand = dynamic_quantize_expand },
  { "com.microsoft.QuantizeLinear", QUANTIZES, 2, 3, PL_WHOLE, PL_SYMBOLIC, .expand = standard_expand },
  { "com.microsoft.DequantizeLinear", DEQUANTIZES, 2, 3, PL_WHOLE, PL_SYMBOLIC | PL_NO_FOLD,
    .expand = standard_expand },
  { NULL },
};
