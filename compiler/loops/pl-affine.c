#include "compiler/loops/pl-affine.h"

#include <math.h>

/* Doubles count exactly up to here. */
#define LARGEST_BOUND 0x1p52
#define MAX_BOUNDS_DEPTH 10

static const PlBounds unbounded = { -INFINITY, INFINITY };

/* Tensors of i64 take this path too, and their arithmetic wraps. */
static gint64
wrapping_muladd (gint64 a, gint64 b, gint64 c)
{
  return (gint64) ((guint64) a * (guint64) b + (guint64) c);
}

static gint64
floor_divide (gint64 a, gint64 by)
{
  return a / by - (a % by < 0);
}

static gint64
gcd (gint64 a, gint64 b)
{
  while (b)
    {
      gint64 rest = a % b;

      a = b;
      b = rest;
    }
  return ABS (a);
}

static PlBounds bounds_at (const PlGraph *graph, const PlNode *x, int depth);

static PlBounds
sum_bounds (const PlGraph *graph, const PlAffine *sum, int depth)
{
  PlBounds total = { (double) sum->offset, (double) sum->offset };

  for (guint i = 0; i < sum->n_terms && fabs (total.low) < LARGEST_BOUND; i++)
    {
      PlBounds term = bounds_at (graph, sum->terms[i], depth + 1);
      double stride = (double) sum->strides[i];

      total.low += stride * (stride > 0 ? term.low : term.high);
      total.high += stride * (stride > 0 ? term.high : term.low);
    }
  return fabs (total.low) < LARGEST_BOUND && fabs (total.high) < LARGEST_BOUND ? total : unbounded;
}

static void
read_index (const PlGraph *graph, const PlNode *index, PlAffine *sum)
{
  const gint64 *strides = pl_node_get_ints (index, "strides", &sum->n_terms);

  sum->offset = pl_node_get_int (index, "offset", 0);
  for (guint i = 0; i < sum->n_terms; i++)
    {
      sum->terms[i] = pl_graph_operand (graph, index, i);
      sum->strides[i] = strides[i];
    }
}

static PlBounds
bounds_at (const PlGraph *graph, const PlNode *x, int depth)
{
  PlBounds a, c;
  PlAffine sum;
  gint64 number;

  if (pl_dtype_of (x) != PL_I64 || depth > MAX_BOUNDS_DEPTH)
    return unbounded;
  if (pl_is_integer_literal (x, &number))
    return fabs ((double) number) < LARGEST_BOUND ? (PlBounds) { (double) number, (double) number }
                                                  : unbounded;

  switch (pl_code (x))
    {
    case PL_RANGE:
      return (PlBounds) { 0, (double) MAX (pl_range_extent (x) - 1, 0) };
    case PL_LANES:
      return (PlBounds) { 0, x->type->lanes - 1 };
    case PL_CHECK:
      return (PlBounds) { 0, (double) MAX (pl_node_get_int (x, "limit", 0) - 1, 0) };
    case PL_REMAINDER:
      return (PlBounds) { 0, (double) pl_node_get_int (x, "by", 1) - 1 };
    case PL_INDEX:
      read_index (graph, x, &sum);
      return sum_bounds (graph, &sum, depth);
    case PL_QUOTIENT:
      a = bounds_at (graph, pl_graph_operand (graph, x, 0), depth + 1);
      number = pl_node_get_int (x, "by", 1);
      return (PlBounds) { floor (MAX (a.low, 0) / (double) number), floor (a.high / (double) number) };
    case PL_MIN:
    case PL_MAX:
      a = bounds_at (graph, pl_graph_operand (graph, x, 0), depth + 1);
      c = bounds_at (graph, pl_graph_operand (graph, x, 1), depth + 1);
      if (pl_code (x) == PL_MIN)
        return (PlBounds) { MIN (a.low, c.low), MIN (a.high, c.high) };
      return (PlBounds) { MAX (a.low, c.low), MAX (a.high, c.high) };
    default:
      return unbounded;
    }
}

PlBounds
pl_bounds (const PlGraph *graph, const PlNode *x)
{
  return bounds_at (graph, x, 0);
}

static void
remove_term (PlAffine *sum, guint i)
{
  for (sum->n_terms--; i < sum->n_terms; i++)
    {
      sum->terms[i] = sum->terms[i + 1];
      sum->strides[i] = sum->strides[i + 1];
    }
}

static void
add_term (PlBuilder *b, PlAffine *sum, const PlNode *term, gint64 stride)
{
  guint i = 0;

  while (i < sum->n_terms && sum->terms[i] != term)
    i++;
  if (i == PL_MAX_TERMS)
    {
      /* A long sum of tensors: what there is so far becomes one term. */
      const PlNode *partial = pl_affine_build (b, sum);

      *sum = (PlAffine) { .n_terms = 1, .terms = { partial }, .strides = { 1 } };
      i = 1;
    }
  if (i == sum->n_terms)
    {
      sum->terms[i] = term;
      sum->strides[sum->n_terms++] = 0;
    }
  sum->strides[i] = wrapping_muladd (stride, 1, sum->strides[i]);
  if (sum->strides[i] == 0)
    remove_term (sum, i);
}

static void
add_sum (PlBuilder *b, PlAffine *sum, const PlAffine *other, gint64 stride)
{
  sum->offset = wrapping_muladd (other->offset, stride, sum->offset);
  for (guint i = 0; i < other->n_terms; i++)
    add_term (b, sum, other->terms[i], wrapping_muladd (other->strides[i], stride, 0));
}

void
pl_affine_add (PlBuilder *b, PlAffine *sum, const PlNode *x, gint64 stride)
{
  PlAffine other = { .n_terms = 1, .terms = { x }, .strides = { 1 } };

  if (pl_is_integer_literal (x, &other.offset))
    other.n_terms = 0;
  else if (pl_code (x) == PL_INDEX)
    read_index (b->graph, x, &other);
  add_sum (b, sum, &other, stride);
}

/* (x / c) × c + x % c → x */
static gboolean
rejoin_division (PlBuilder *b, PlAffine *sum)
{
  for (guint r = 0; r < sum->n_terms; r++)
    for (guint q = 0; pl_code (sum->terms[r]) == PL_REMAINDER && q < sum->n_terms; q++)
      {
        const PlNode *remainder = sum->terms[r], *quotient = sum->terms[q];
        gint64 stride = sum->strides[r], by = pl_node_get_int (remainder, "by", 0);

        if (pl_code (quotient) != PL_QUOTIENT || quotient->operands[0] != remainder->operands[0]
            || pl_node_get_int (quotient, "by", 0) != by
            || sum->strides[q] != wrapping_muladd (stride, by, 0))
          continue;
        remove_term (sum, MAX (q, r));
        remove_term (sum, MIN (q, r));
        pl_affine_add (b, sum, pl_graph_operand (b->graph, remainder, 0), stride);
        return TRUE;
      }
  return FALSE;
}

static void
sort_terms (PlAffine *sum)
{
  for (guint i = 1; i < sum->n_terms; i++)
    {
      const PlNode *term = sum->terms[i];
      gint64 stride = sum->strides[i];
      guint k = i;

      for (; k > 0 && sum->strides[k - 1] < stride; k--)
        {
          sum->terms[k] = sum->terms[k - 1];
          sum->strides[k] = sum->strides[k - 1];
        }
      sum->terms[k] = term;
      sum->strides[k] = stride;
    }
}

const PlNode *
pl_affine_build (PlBuilder *b, PlAffine *sum)
{
  int lanes = 1;

  while (rejoin_division (b, sum))
    continue;
  if (sum->n_terms == 0)
    return pl_int (b, sum->offset);
  if (sum->n_terms == 1 && sum->strides[0] == 1 && sum->offset == 0)
    return sum->terms[0];

  sort_terms (sum);
  for (guint i = 0; i < sum->n_terms; i++)
    lanes = MAX (lanes, sum->terms[i]->type->lanes);
  return pl_emit (
      b, PL_INDEX, pl_type_scalar (PL_I64, lanes), sum->n_terms, sum->terms, sum->offset ? 2 : 1,
      (PlAttr[]) { PL_INTS ("strides", sum->strides, sum->n_terms), PL_INT ("offset", sum->offset) });
}

gint64
pl_index_stride (const PlNode *index, const PlNode *term)
{
  guint n_terms = 0;
  const gint64 *strides = pl_code (index) == PL_INDEX ? pl_node_get_ints (index, "strides", &n_terms) : NULL;

  for (guint i = 0; i < n_terms; i++)
    if (index->operands[i] == term->id)
      return strides[i];
  return index == term;
}

const PlNode *
pl_scale (PlBuilder *b, const PlNode *x, gint64 stride, gint64 offset)
{
  PlAffine sum = { .offset = offset };

  pl_affine_add (b, &sum, x, stride);
  return pl_affine_build (b, &sum);
}

/* @sum = @whole × @by + @rest, by the strides alone. */
static void
separate (PlBuilder *b, const PlAffine *sum, gint64 by, PlAffine *whole, PlAffine *rest)
{
  *whole = (PlAffine) { .offset = floor_divide (sum->offset, by) };
  *rest = (PlAffine) { .offset = wrapping_muladd (whole->offset, -by, sum->offset) };
  for (guint i = 0; i < sum->n_terms; i++)
    if (sum->strides[i] % by == 0)
      add_term (b, whole, sum->terms[i], sum->strides[i] / by);
    else
      add_term (b, rest, sum->terms[i], sum->strides[i]);
}

static void divide (PlBuilder *b, const PlAffine *sum, gint64 by, PlAffine *quotient, PlAffine *remainder);

/* (g × a + r) / (g × c) → a / c, where 0 ≤ r < g */
static gboolean
divide_by_factor (PlBuilder *b, const PlAffine *sum, gint64 by, PlAffine *quotient, PlAffine *remainder)
{
  for (guint i = 0; i < sum->n_terms; i++)
    {
      gint64 factor = gcd (sum->strides[i], by);
      PlAffine whole, rest, coarse;
      PlBounds bounds;

      separate (b, sum, factor, &whole, &rest);
      bounds = sum_bounds (b->graph, &rest, 0);
      if (factor == 1 || bounds.low < 0 || bounds.high >= (double) factor)
        continue;

      divide (b, &whole, by / factor, quotient, &coarse);
      *remainder = rest;
      add_sum (b, remainder, &coarse, factor);
      return TRUE;
    }
  return FALSE;
}

static void
divide (PlBuilder *b, const PlAffine *sum, gint64 by, PlAffine *quotient, PlAffine *remainder)
{
  PlAffine rest, more = { 0 };
  const PlNode *x, *left;
  PlBounds bounds;
  gint64 shift;

  separate (b, sum, by, quotient, &rest);
  bounds = sum_bounds (b->graph, &rest, 0);
  *remainder = (PlAffine) { 0 };

  if (isinf (bounds.low))
    {
      x = pl_affine_build (b, &rest);
      left = pl_binary (b, PL_REM, x, pl_int (b, by));
      left = pl_select (b, pl_lt (b, left, pl_int (b, 0)), pl_scale (b, left, 1, by), left);
      pl_affine_add (b, remainder, left, 1);
      pl_affine_add (b, quotient, pl_div (b, pl_sub (b, x, left), pl_int (b, by)), 1);
      return;
    }

  shift = floor_divide ((gint64) bounds.low, by);
  quotient->offset += shift;
  rest.offset -= shift * by;
  if (floor_divide ((gint64) bounds.high, by) == shift)
    *remainder = rest;
  else if (divide_by_factor (b, &rest, by, &more, remainder))
    add_sum (b, quotient, &more, 1);
  else
    {
      x = pl_affine_build (b, &rest);
      add_term (b, quotient, pl_emit (b, PL_QUOTIENT, x->type, 1, &x, 1, &PL_INT ("by", by)), 1);
      add_term (b, remainder, pl_emit (b, PL_REMAINDER, x->type, 1, &x, 1, &PL_INT ("by", by)), 1);
    }
}

static const PlNode *
division_part (PlBuilder *b, const PlNode *x, gint64 by, gboolean want_quotient)
{
  PlAffine sum = { 0 }, quotient, remainder;

  pl_affine_add (b, &sum, x, 1);
  /* A divisor of 0 is an axis of an empty tensor, whose elements nobody reads. */
  divide (b, &sum, MAX (by, 1), &quotient, &remainder);
  return pl_affine_build (b, want_quotient ? &quotient : &remainder);
}

const PlNode *
pl_quotient (PlBuilder *b, const PlNode *x, gint64 by)
{
  return division_part (b, x, by, TRUE);
}

const PlNode *
pl_remainder (PlBuilder *b, const PlNode *x, gint64 by)
{
  return division_part (b, x, by, FALSE);
}

const PlNode *
pl_within (PlBuilder *b, const PlNode *x, gint64 end)
{
  const PlNode *from_start = pl_le (b, pl_int (b, 0), x);

  return pl_and (b, from_start, pl_lt (b, x, pl_int (b, end)));
}
