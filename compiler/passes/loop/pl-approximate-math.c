/* The C library computes one number at a time. These f32 formulas are arithmetic alone, so they vectorize. */
#include "compiler/passes/loop/pl-nest-edit.h"

#include <math.h>

/* The polynomial in @x with @coefficients from the constant up. */
static const PlNode *
polynomial (PlBuilder *b, const PlNode *x, const double *coefficients, int count)
{
  const PlNode *sum = pl_number (b, x, coefficients[count - 1]);

  for (int i = count - 2; i >= 0; i--)
    sum = pl_fma (b, sum, x, pl_number (b, x, coefficients[i]));
  return sum;
}

/* x = n × ln 2 + r, and exp (x) = 2^(n − 1) × 2 exp (r), with exp (r) from its series. Results below 3e-38
 * are 0. */
static const PlNode *
exponential (PlBuilder *b, const PlNode *x)
{
  static const double twice_series[] = { 2, 2, 1, 2.0 / 6, 2.0 / 24, 2.0 / 120, 2.0 / 720, 2.0 / 5040 };
  const double lowest = -86.5, ln2_head = 0.693359375;
  /* Adding this leaves the nearest integer in the low bits. */
  const double rounder = 0x1.8p23;
  const PlNode *clamped = pl_clamp (b, x, lowest, 89);
  const PlNode *shifted = pl_fma (b, clamped, pl_number (b, x, 1 / G_LN2), pl_number (b, x, rounder));
  const PlNode *n = pl_with_number (b, PL_SUB, shifted, rounder);
  const PlNode *r = pl_fma (b, n, pl_number (b, x, -ln2_head), clamped);
  const PlNode *power =
      pl_with_number (b, PL_SHL, pl_with_number (b, PL_ADD, pl_bitcast (b, shifted, PL_U32), 126), 23);
  const PlNode *result;

  r = pl_fma (b, n, pl_number (b, x, ln2_head - G_LN2), r);
  result =
      pl_mul (b, polynomial (b, r, twice_series, G_N_ELEMENTS (twice_series)), pl_bitcast (b, power, PL_F32));
  return pl_select (b, pl_with_number (b, PL_LT, x, lowest), pl_number (b, x, 0), result);
}

/* An odd function: @near where |x| < @limit or is NaN, else ±@far. */
static const PlNode *
odd_function (PlBuilder *b, const PlNode *x, double limit, const PlNode *near, const PlNode *far)
{
  const PlNode *sign = pl_with_number (b, PL_AND, pl_bitcast (b, x, PL_U32), 0x80000000u);
  const PlNode *is_far = pl_le (b, pl_number (b, x, limit), pl_unary (b, PL_ABS, x));

  return pl_select (b, is_far, pl_bitcast (b, pl_or (b, sign, pl_bitcast (b, far, PL_U32)), PL_F32), near);
}

static const PlNode *
hyperbolic_tangent (PlBuilder *b, const PlNode *x)
{
  static const double series[] = { 1, -1.0 / 3, 2.0 / 15, -17.0 / 315, 62.0 / 2835, -1382.0 / 155925 };
  const PlNode *grown =
      pl_with_number (b, PL_ADD, exponential (b, pl_with_number (b, PL_MUL, pl_unary (b, PL_ABS, x), 2)), 1);
  const PlNode *near = pl_mul (b, x, polynomial (b, pl_mul (b, x, x), series, G_N_ELEMENTS (series)));

  return odd_function (b, x, 0.35, near,
                       pl_with_number (b, PL_ADD, pl_div (b, pl_number (b, x, -2), grown), 1));
}

/* x × P (x²) / Q (x²), fitted for the least relative error up to 3.95, where erf rounds to 1. */
static const PlNode *
error_function (PlBuilder *b, const PlNode *x)
{
  static const double above[] = { 1.12837911,    0.191547945,    0.0528750755,
                                  0.00380804343, 0.000284682406, 2.02589217e-06 };
  static const double below[] = { 1, 0.50308764, 0.114558592, 0.0150548555, 0.00117069203, 3.78313562e-05 };
  const PlNode *square = pl_mul (b, x, x);
  const PlNode *near = pl_mul (b, x, polynomial (b, square, above, G_N_ELEMENTS (above)));

  near = pl_div (b, near, polynomial (b, square, below, G_N_ELEMENTS (below)));
  return odd_function (b, x, 3.95, near, pl_number (b, x, 1));
}

static const PlNode *
approximate (PlGraph *graph, const PlNode *node)
{
  const PlNode *x = pl_graph_operand (graph, node, 0);
  g_auto (PlBuilder) b = { NULL };

  if (node->type != pl_type_scalar (PL_F32, 1)
      || pl_machine_for (pl_context_of (graph), pl_graph_get (graph, node->scope))->lanes == 1)
    return NULL;
  pl_builder_init (&b, graph);
  return pl_code (node) == PL_EXP    ? exponential (&b, x)
         : pl_code (node) == PL_TANH ? hyperbolic_tangent (&b, x)
                                     : error_function (&b, x);
}

static const PlRule rules[] = {
  { "fast-exp", "Exp", approximate, 3, N_ ("Computes exp by a polynomial, to a relative error of 3e-7.") },
  { "fast-tanh", "Tanh", approximate, 3,
    N_ ("Computes tanh from that polynomial, to a relative error of 1e-6.") },
  { "fast-erf", "Erf", approximate, 3,
    N_ ("Computes erf as a ratio of polynomials, to a relative error of 1e-6.") },
  { NULL },
};

const PlPass pl_pass_approximate_math = {
  "approximate-math", N_ ("Replaces calls of exp, tanh and erf by arithmetic that vectorizes."), rules
};
