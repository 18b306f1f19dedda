/* The operators that ONNX Runtime fuses, against their formulas. */
#include "tests/compiler/pl-test-graph.h"

#include <math.h>

/* The sum comes before the activation. */
static void
test_conv (void)
{
  pl_assert_output (
      "x = Const {value=[-3,0,1,5]} : f32[1,1,4]\n"
      "w = Const {value=[2]} : f32[1,1,1]\n"
      "b = Const {value=[1]} : f32[1]\n"
      "y = com.microsoft.FusedConv(x, w, b, x) {activation=\"Clip\", activation_params=[0.0,6.0]}\n"
      "o = Output(y)\n",
      0, "f32[1,1,4]", 0, 1, 4, 6);
}

static void
test_gemm (void)
{
  pl_assert_output (
      "a = Const {value=[1,2]} : f32[1,2]\n"
      "b = Const {value=[1,1,-2,-1]} : f32[2,2]\n"
      "y = com.microsoft.FusedGemm(a, b) {transB=1, activation=\"LeakyRelu\", activation_alpha=0.25}\n"
      "o = Output(y)\n",
      0, "f32[1,2]", 3, -1);
}

static void
test_matmul (void)
{
  pl_assert_output ("a = Const {value=[1,2,3,4]} : f32[2,2,1]\n"
                    "b = Const {value=[1]} : f32[2,2,1]\n"
                    "y = com.microsoft.FusedMatMul(a, b) {transA=1, transBatchA=1, alpha=0.5}\n"
                    "o = Output(y)\n",
                    0, "f32[2,1,1]", 2, 3);
}

static void
test_gelus (void)
{
  pl_assert_output ("x = Const {value=[0.5]} : f32[1]\n"
                    "y = com.microsoft.BiasGelu(x, x)\n"
                    "o = Output(y)\n",
                    0, "f32[1]", (1 + erf (1 / G_SQRT2)) / 2);
  pl_assert_output ("x = Const {value=[0.5]} : f32[1]\n"
                    "y = com.microsoft.FastGelu(x, x)\n"
                    "o = Output(y)\n",
                    0, "f32[1]", (1 + tanh (sqrt (2 / G_PI) * 1.044715)) / 2);
  pl_assert_output ("x = Const {value=[0.5]} : f32[1]\n"
                    "y = com.microsoft.QuickGelu(x)\n"
                    "o = Output(y)\n",
                    0, "f32[1]", 0.5 / (1 + exp (-0.851)));
}

/* The sum is (1, 7), with a mean of 4, a deviation of 3 and a root mean square of 5. */
static void
test_skip_norms (void)
{
  pl_assert_output ("x = Const {value=[0,2]} : f32[1,1,2]\n"
                    "b = Const {value=[1,3]} : f32[2]\n"
                    "g = Const {value=[10]} : f32[2]\n"
                    "y = com.microsoft.SkipLayerNormalization(x, x, g, g, b)\n"
                    "o = Output(y)\n",
                    0, "f32[1,1,2]", 0, 20);
  pl_assert_output ("x = Const {value=[0,2]} : f32[1,1,2]\n"
                    "b = Const {value=[1,3]} : f32[2]\n"
                    "g = Const {value=[10]} : f32[2]\n"
                    "y = com.microsoft.SkipLayerNormalization(x, x, g, g, b) {results=4}\n"
                    "r = Result(y) {index=3}\n"
                    "p = Output(r)\n",
                    0, "f32[1,1,2]", 1, 7);
  pl_assert_output ("x = Const {value=[0,2]} : f32[1,1,2]\n"
                    "b = Const {value=[1,3]} : f32[2]\n"
                    "g = Const {value=[10]} : f32[2]\n"
                    "y = com.microsoft.SkipSimplifiedLayerNormalization(x, x, g, b)\n"
                    "o = Output(y)\n",
                    0, "f32[1,1,2]", 2, 14);
}

static void
test_embeddings (void)
{
  pl_assert_output ("t = Const {value=[1,0]} : i32[1,2]\n"
                    "w = Const {value=[0,4,4,0]} : f32[2,2]\n"
                    "e = Const {value=[0,1,9,0]} : f32[2,2]\n"
                    "g = Const {value=[1]} : f32[2]\n"
                    "y = com.microsoft.EmbedLayerNormalization(t, _, w, e, _, g, g, t) {results=3}\n"
                    "r = Result(y) {index=0}\n"
                    "p = Output(r)\n",
                    0, "f32[1,2,2]", 2, 0, 2, 0);
  pl_assert_output ("t = Const {value=[1,0]} : i32[1,2]\n"
                    "w = Const {value=[0,4,4,0]} : f32[2,2]\n"
                    "e = Const {value=[0,1,9,0]} : f32[2,2]\n"
                    "g = Const {value=[1]} : f32[2]\n"
                    "y = com.microsoft.EmbedLayerNormalization(t, _, w, e, _, g, g, t) {results=3}\n"
                    "r = Result(y) {index=1}\n"
                    "p = Output(r)\n",
                    0, "i32[1]", 1);
  pl_assert_output ("t = Const {value=[1,0]} : i32[1,2]\n"
                    "w = Const {value=[0,4,4,0]} : f32[2,2]\n"
                    "e = Const {value=[0,1,9,0]} : f32[2,2]\n"
                    "g = Const {value=[1]} : f32[2]\n"
                    "y = com.microsoft.EmbedLayerNormalization(t, _, w, e, _, g, g, t) {results=3}\n"
                    "r = Result(y) {index=2}\n"
                    "p = Output(r)\n",
                    0, "f32[1,2,2]", 4, 1, 9, 4);
}

static void
test_unknown_activation (void)
{
  pl_assert_refused ("x = Input \"x\" : f32[2,2]\n"
                     "y = com.microsoft.FusedGemm(x, x) {activation=\"Loop\"}\n"
                     "o = Output(y)\n",
                     "*activation*");
}

int
main (int argc, char **argv)
{
  pl_test_init (&argc, &argv);
  g_test_add_func ("/compiler/ops/fused/conv", test_conv);
  g_test_add_func ("/compiler/ops/fused/gemm", test_gemm);
  g_test_add_func ("/compiler/ops/fused/matmul", test_matmul);
  g_test_add_func ("/compiler/ops/fused/gelus", test_gelus);
  g_test_add_func ("/compiler/ops/fused/skip-norms", test_skip_norms);
  g_test_add_func ("/compiler/ops/fused/embeddings", test_embeddings);
  g_test_add_func ("/compiler/ops/fused/unknown-activation", test_unknown_activation);
  return g_test_run ();
}
