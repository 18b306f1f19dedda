#include "tests/compiler/pl-test-graph.h"

static void
test_running_product (void)
{
  static const char *const text = "x = Const {value=[1,2,3,4,5,6]} : i32[2,3]\n"
                                  "axis = Const {value=-1} : i64[]\n"
                                  "y = CumProd(x, axis)\n"
                                  "z = CumProd(x, axis) {exclusive=1, reverse=1}\n"
                                  "o0 = Output(y)\n"
                                  "o1 = Output(z)\n";

  pl_assert_output (text, 0, "i32[2,3]", 1, 2, 6, 4, 20, 120);
  pl_assert_output (text, 1, "i32[2,3]", 6, 3, 1, 30, 6, 1);
}

static void
test_circular_cache (void)
{
  static const char *const text = "cache = Const {value=0} : f32[2,3]\n"
                                  "update = Const {value=[1,2,3,4]} : f32[2,2]\n"
                                  "at = Const {value=[0,5]} : i64[2]\n"
                                  "y = TensorScatter(cache, update, at) {axis=1, mode=\"circular\"}\n"
                                  "o0 = Output(y)\n";

  pl_assert_output (text, 0, "f32[2,3]", 1, 2, 0, 4, 0, 3);
}

static void
test_top_k_ties_keep_their_order (void)
{
  static const char *const text = "x = Const {value=[3,7,7,-1,3]} : f16[5]\n"
                                  "k = Const {value=3} : i64[1]\n"
                                  "top = TopK(x, k) {results=2}\n"
                                  "values = Result(top) {index=0}\n"
                                  "indices = Result(top) {index=1}\n"
                                  "o0 = Output(values)\n"
                                  "o1 = Output(indices)\n";

  pl_assert_output (text, 0, "f16[3]", 7, 7, 3);
  pl_assert_output (text, 1, "i64[3]", 1, 2, 0);
}

static void
test_einsum (void)
{
  static const char *const text = "a = Const {value=[1,2,3,4]} : f32[2,2]\n"
                                  "v = Const {value=[1,10]} : f32[2]\n"
                                  "form = Einsum(v, a, v) {equation=\"i,ij,j\"}\n"
                                  "outer = Einsum(a, v) {equation=\"ii, j -> ji\"}\n"
                                  "o0 = Output(form)\n"
                                  "o1 = Output(outer)\n";

  pl_assert_output (text, 0, "f32[]", 451);
  pl_assert_output (text, 1, "f32[2,2]", 1, 4, 10, 40);
}

static void
test_weights_follow_the_pool (void)
{
  static const char *const text =
      "x = Const {value=[5,6,5]} : i64[3]\n"
      "y = TfIdfVectorizer(x) {mode=\"TFIDF\", min_gram_length=1, max_gram_length=1, pool_int64s=[5,6], "
      "ngram_counts=[0], ngram_indexes=[1,0], weights=[10.0,3.0]}\n"
      "o0 = Output(y)\n";

  pl_assert_output (text, 0, "f32[2]", 3, 20);
}

static void
test_refusals (void)
{
  pl_assert_refused ("x = Input : f32[2,3]\n"
                     "y = Einsum(x) {equation=\"ij->k\"}\n"
                     "o0 = Output(y)\n",
                     "*“equation”*");
  pl_assert_refused ("x = Input : f32[2,3]\n"
                     "y = Einsum(x) {equation=\"ii\"}\n"
                     "o0 = Output(y)\n",
                     "*input 0*");
  pl_assert_refused ("x = Input : f32[2,3]\n"
                     "y = TopK(x) {k=4}\n"
                     "o0 = Output(y)\n",
                     "*“k”*");
  pl_assert_refused ("x = Input : f32[2,3]\n"
                     "y = Det(x)\n"
                     "o0 = Output(y)\n",
                     "*input 0*");
  pl_assert_refused ("x = Input : f32[2,3]\n"
                     "n = Const {value=[1,-1,2]} : i64[3]\n"
                     "y = ReverseSequence(x, n)\n"
                     "o0 = Output(y)\n",
                     "*out of range*");
  pl_assert_refused ("x = Input : f32[2,3]\n"
                     "at = Const {value=1} : i64[2]\n"
                     "y = TensorScatter(x, x, at) {axis=1}\n"
                     "o0 = Output(y)\n",
                     "*out of range*");
}

int
main (int argc, char **argv)
{
  pl_test_init (&argc, &argv);
  g_test_add_func ("/compiler/ops/selection/running-product", test_running_product);
  g_test_add_func ("/compiler/ops/selection/circular-cache", test_circular_cache);
  g_test_add_func ("/compiler/ops/selection/top-k-ties-keep-their-order", test_top_k_ties_keep_their_order);
  g_test_add_func ("/compiler/ops/selection/einsum", test_einsum);
  g_test_add_func ("/compiler/ops/selection/weights-follow-the-pool", test_weights_follow_the_pool);
  g_test_add_func ("/compiler/ops/selection/refusals", test_refusals);
  return g_test_run ();
}
