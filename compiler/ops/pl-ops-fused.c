/* What ONNX Runtime's optimizers fuse, taken apart again: the compiler does its own fusing. */
#include "compiler/ops/pl-compose.h"
#include "compiler/ops/pl-families.h"

#define DEFAULT_EPSILON 1e-12
#define MAX_PARAMETERS 2

typedef struct
{
  const char *op;
  const char *parameters[MAX_PARAMETERS];
} Activation;

static const Activation activations[] = {
  { "Clip", { "min", "max" } },
  { "Elu", { "alpha" } },
  { "HardSigmoid", { "alpha", "beta" } },
  { "HardSwish" },
  { "LeakyRelu", { "alpha" } },
  { "Relu" },
  { "Selu", { "alpha", "gamma" } },
  { "Sigmoid" },
  { "Softplus" },
  { "Softsign" },
  { "Tanh" },
  { "ThresholdedRelu", { "alpha" } },
};

/* FusedConv lists the parameters, and FusedGemm has an attribute for each. */
static const PlNode *
apply_activation (PlGraph *graph, const PlNode *node, const Activation *activation, const PlNode *x)
{
  guint n_listed, n_attrs = 0;
  const double *listed = pl_node_get_floats (node, "activation_params", &n_listed);
  PlAttr attrs[MAX_PARAMETERS];

  for (guint i = 0; i < MAX_PARAMETERS && activation->parameters[i]; i++)
    {
      g_autofree char *name = g_strconcat ("activation_", activation->parameters[i], NULL);

      if (i < n_listed || pl_node_find_attr (node, name))
        attrs[n_attrs++] = PL_FLOAT (activation->parameters[i],
                                     i < n_listed ? listed[i] : pl_node_get_float (node, name, 0));
    }
  return pl_make (graph, activation->op, 1, &x, n_attrs, attrs);
}

static const PlNode *
activate (PlGraph *graph, const PlNode *node, const PlNode *x)
{
  const char *name = pl_node_get_string (node, "activation", "");

  for (gsize i = 0; i < G_N_ELEMENTS (activations); i++)
    if (g_str_equal (name, activations[i].op))
      return apply_activation (graph, node, &activations[i], x);
  return *name ? pl_reject_attribute (graph, "activation") : x;
}

static const PlNode *
conv_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *y =
      pl_compose_windowed (graph, "Conv", node,
                           PL_NODES (pl_graph_operand (graph, node, 0), pl_graph_operand (graph, node, 1),
                                     pl_graph_operand (graph, node, 2)));

  return activate (graph, node, pl_compose_plus (graph, y, node, 3));
}

static double
conv_flops (PlGraph *graph, const PlNode *node)
{
  return pl_composed_conv_flops (graph, node, 1);
}

static const PlNode *
gemm_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *y = PL_MAKE_WITH (graph, "Gemm",
                                  PL_ATTRS (PL_INT ("transA", pl_node_get_int (node, "transA", 0)),
                                            PL_INT ("transB", pl_node_get_int (node, "transB", 0)),
                                            PL_FLOAT ("alpha", pl_node_get_float (node, "alpha", 1)),
                                            PL_FLOAT ("beta", pl_node_get_float (node, "beta", 1))),
                                  pl_graph_operand (graph, node, 0), pl_graph_operand (graph, node, 1),
                                  pl_graph_operand (graph, node, 2));

  return activate (graph, node, y);
}

/* With transBatch, the matrix's first axis is the tensor's first, before the axes of the stack. */
static const PlNode *
matmul_factor (PlGraph *graph, const PlNode *node, guint operand)
{
  const PlNode *x = pl_graph_operand (graph, node, operand);

  if (pl_node_get_int (node, operand ? "transBatchB" : "transBatchA", 0))
    x = pl_compose_move_axis (graph, x, 0, -2);
  return pl_node_get_int (node, operand ? "transB" : "transA", 0) ? pl_compose_move_axis (graph, x, -1, -2)
                                                                  : x;
}

static const PlNode *
matmul_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *left = matmul_factor (graph, node, 0);

  return pl_compose_times (graph, PL_MAKE (graph, "MatMul", left, matmul_factor (graph, node, 1)),
                           pl_node_get_float (node, "alpha", 1));
}

enum
{
  EXACT,
  BY_TANH
};

static const PlNode *
gelu_expand (PlGraph *graph, const PlNode *node)
{
  return PL_MAKE_WITH (graph, "Gelu",
                       PL_ATTRS (PL_STRING ("approximate", pl_variant (node) == BY_TANH ? "tanh" : "none")),
                       pl_compose_plus (graph, pl_graph_operand (graph, node, 0), node, 1));
}

static const PlNode *
quick_gelu_expand (PlGraph *graph, const PlNode *node)
{
  return PL_MAKE_WITH (graph, "Swish",
                       PL_ATTRS (PL_FLOAT ("alpha", pl_node_get_float (node, "alpha", 1.702))),
                       pl_graph_operand (graph, node, 0));
}

/* Of the rows from @axis on, in f32, with those axes kept. */
static const PlNode *
inverse_root_mean_square (PlGraph *graph, const PlNode *x, int axis, double epsilon)
{
  gint64 axes[PL_MAX_RANK] = { 0 };
  int n_axes = 0;

  for (int i = MAX (axis, 0); i < x->type->rank; i++)
    axes[n_axes++] = i;
  x = pl_make_cast (graph, x, PL_F32);
  x = PL_MAKE_WITH (graph, "ReduceMean", PL_ATTRS (PL_INTS ("axes", axes, n_axes)),
                    PL_MAKE (graph, "Mul", x, x));
  return PL_MAKE (
      graph, "Reciprocal",
      PL_MAKE (graph, "Sqrt", PL_MAKE (graph, "Add", x, pl_make_scalar (graph, PL_F32, epsilon))));
}

static const PlNode *
simplified_norm_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *x = pl_graph_operand (graph, node, 0), *y;
  double epsilon = pl_node_get_float (node, "epsilon", 1e-5);
  gint64 axis = pl_node_get_int (node, "axis", -1);

  if (!pl_check_axis (graph, &axis, x->type->rank))
    return NULL;
  y = PL_MAKE_WITH (graph, "RMSNormalization",
                    PL_ATTRS (PL_INT ("axis", axis), PL_FLOAT ("epsilon", epsilon)), x,
                    pl_graph_operand (graph, node, 1));
  return pl_compose_results (graph, node,
                             PL_NODES (y, inverse_root_mean_square (graph, x, (int) axis, epsilon)));
}

/* Result @index of the LayerNormalization of @x, whose scale and shift are the operands @scale and the next.
 */
static const PlNode *
layer_norm (PlGraph *graph, const PlNode *node, const PlNode *x, guint scale, int index)
{
  PlAttr attrs[] = { PL_FLOAT ("epsilon", pl_node_get_float (node, "epsilon", DEFAULT_EPSILON)),
                     PL_INT ("result", index) };

  return pl_make (
      graph, "LayerNormalization",
      PL_NODES (x, pl_graph_operand (graph, node, scale), pl_graph_operand (graph, node, scale + 1)),
      index ? 2 : 1, attrs);
}

static const PlNode *
skip_sum (PlGraph *graph, const PlNode *node, guint bias)
{
  return pl_compose_plus (graph, pl_compose_plus (graph, pl_graph_operand (graph, node, 0), node, bias), node,
                          1);
}

/* Operands: input, skip, scale, shift, bias. Results: the output, two statistics, and the sum. */
static const PlNode *
skip_norm_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *results[4];

  results[3] = skip_sum (graph, node, 4);
  for (int i = 0; i < 3; i++)
    results[i] = layer_norm (graph, node, results[3], 2, i);
  return pl_compose_results (graph, node, 4, results);
}

/* The same without a shift. The rows are not centred, so the mean that it reports is 0. */
static const PlNode *
skip_simplified_norm_expand (PlGraph *graph, const PlNode *node)
{
  double epsilon = pl_node_get_float (node, "epsilon", DEFAULT_EPSILON);
  const PlNode *sum = skip_sum (graph, node, 3);
  const PlNode *y = PL_MAKE_WITH (graph, "RMSNormalization", PL_ATTRS (PL_FLOAT ("epsilon", epsilon)), sum,
                                  pl_graph_operand (graph, node, 2));
  const PlNode *inverse = inverse_root_mean_square (graph, sum, sum->type->rank - 1, epsilon);

  return pl_compose_results (graph, node, PL_NODES (y, pl_compose_times (graph, inverse, 0), inverse, sum));
}

static double
norm_flops (PlGraph *graph, const PlNode *node)
{
  return 6.0 * (double) pl_type_count (pl_first_result_type (node));
}

enum
{
  TOKENS,
  SEGMENTS,
  WORD_TABLE,
  POSITION_TABLE,
  SEGMENT_TABLE,
  SCALE,
  SHIFT,
  MASK,
  POSITIONS
};

static const PlNode *
look_up (PlGraph *graph, const PlNode *node, guint table, const PlNode *indices)
{
  const PlNode *rows = pl_graph_operand (graph, node, table);

  return rows && rows->type->rank == 2 ? PL_MAKE (graph, "Gather", rows, indices)
                                       : pl_compose_rejected (graph, node, table);
}

/* How many tokens of each sample the mask lets through; 0 without a mask. */
static const PlNode *
count_unmasked (PlGraph *graph, const PlNode *node)
{
  const PlNode *mask = pl_graph_operand (graph, node, MASK);
  PlDim batch = pl_element_from_dim (pl_operand_type (graph, node, TOKENS)->dims[0]);

  if (!mask)
    return PL_MAKE_WITH (graph, "ConstantOfShape", PL_ATTRS (PL_STRING ("value_type", "i32[1]")),
                         pl_make_ints (graph, 1, &batch));
  return PL_MAKE_WITH (graph, "ReduceSum",
                       PL_ATTRS (PL_INTS ("axes", &(gint64) { 1 }, 1), PL_INT ("keepdims", 0)),
                       pl_make_cast (graph, mask, PL_I32));
}

static const PlNode *
embed_norm_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *tokens = pl_graph_operand (graph, node, TOKENS),
               *segments = pl_graph_operand (graph, node, SEGMENTS);
  const PlNode *positions = pl_graph_operand (graph, node, POSITIONS), *sum, *y;

  if (!pl_check_rank (graph, node, TOKENS, 2, 2) || !pl_check_broadcast (graph, node, SEGMENTS, tokens->type)
      || !pl_check_broadcast (graph, node, POSITIONS, tokens->type))
    return NULL;
  positions = positions ? positions : pl_compose_positions (graph, tokens->type->dims[1]);
  sum = look_up (graph, node, WORD_TABLE, tokens);
  sum = PL_MAKE (graph, "Add", sum, look_up (graph, node, POSITION_TABLE, positions));
  if (segments)
    sum = PL_MAKE (graph, "Add", sum, look_up (graph, node, SEGMENT_TABLE, segments));
  y = layer_norm (graph, node, sum, SCALE, 0);
  return pl_compose_results (graph, node, PL_NODES (y, count_unmasked (graph, node), sum));
}

/* clang-format off */
#define FUSED(name, text, least, most, function, ...) { name, text, least, most, PL_WHOLE, PL_SYMBOLIC, .expand = (function), __VA_ARGS__ }
/* clang-format on */

const PlOpDef pl_fused_ops[] = {
  FUSED ("com.microsoft.FusedConv", N_ ("A convolution, an optional sum and an activation."), 2, 4,
         conv_expand, .flops = conv_flops),
  FUSED ("com.microsoft.FusedGemm", N_ ("A dense layer and an activation."), 2, 3, gemm_expand,
         .flops = pl_composed_product_flops),
  FUSED ("com.microsoft.FusedMatMul", N_ ("A matrix product of transposed factors, times “alpha”."), 2, 2,
         matmul_expand, .flops = pl_composed_product_flops),
  FUSED ("com.microsoft.Gelu", N_ ("x times the normal distribution function of x."), 1, 1, gelu_expand,
         .variant = EXACT),
  FUSED ("com.microsoft.BiasGelu", N_ ("Adds a bias, then applies GELU."), 2, 2, gelu_expand,
         .variant = EXACT),
  FUSED ("com.microsoft.FastGelu", N_ ("Adds an optional bias, then applies GELU’s approximation by tanh."),
         1, 2, gelu_expand, .variant = BY_TANH),
  FUSED ("com.microsoft.QuickGelu", N_ ("x × sigmoid(alpha × x)."), 1, 1, quick_gelu_expand),
  FUSED ("SimplifiedLayerNormalization", N_ ("Divides each row by its root mean square, then scales it."), 2,
         2, simplified_norm_expand, .flops = norm_flops),
  FUSED ("com.microsoft.SkipLayerNormalization",
         N_ ("Adds a skip connection and a bias, then normalizes each row."), 3, 5, skip_norm_expand,
         .flops = norm_flops),
  FUSED ("com.microsoft.SkipSimplifiedLayerNormalization",
         N_ ("Adds a skip connection and a bias, then divides each row by its root mean square."), 3, 4,
         skip_simplified_norm_expand, .flops = norm_flops),
  FUSED ("com.microsoft.EmbedLayerNormalization",
         N_ ("Adds the embeddings of words, positions and segments, then normalizes each row."), 1, 9,
         embed_norm_expand, .flops = norm_flops),
  { NULL },
};
