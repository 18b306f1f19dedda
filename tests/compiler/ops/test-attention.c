/* Attention in all its forms. Where queries are 0, each result is the mean of the values that it may see. */
#include "tests/compiler/pl-test-graph.h"

#include <math.h>

/* The scores are 0 and 4 / √4. */
static void
test_scale (void)
{
  pl_assert_output ("q = Const {value=[1]} : f32[1,1,1,4]\n"
                    "k = Const {value=[0,0,0,0,1,1,1,1]} : f32[1,1,2,4]\n"
                    "v = Const {value=[0,1]} : f32[1,1,2,1]\n"
                    "y = Attention(q, k, v)\n"
                    "o = Output(y)\n",
                    0, "f32[1,1,1,1]", 1 / (1 + exp (-2)));
}

static void
test_masks (void)
{
  pl_assert_output ("q = Const {value=[0]} : f32[1,1,2,1]\n"
                    "k = Const {value=[0]} : f32[1,1,3,1]\n"
                    "v = Const {value=[3,6,12]} : f32[1,1,3,1]\n"
                    "y = Attention(q, k, v) {is_causal=1, softcap=1.0}\n"
                    "o = Output(y)\n",
                    0, "f32[1,1,2,1]", 3, 4.5);
  pl_assert_output ("q = Const {value=[0]} : f32[1,1,2,1]\n"
                    "k = Const {value=[0]} : f32[1,1,3,1]\n"
                    "v = Const {value=[3,6,12]} : f32[1,1,3,1]\n"
                    "m = Const {value=[0,1,1,1]} : bool[2,2]\n"
                    "y = Attention(q, k, v, m)\n"
                    "o = Output(y)\n",
                    0, "f32[1,1,2,1]", 6, 4.5);
  pl_assert_output ("q = Const {value=[0]} : f32[1,1,2,1]\n"
                    "k = Const {value=[0]} : f32[1,1,3,1]\n"
                    "v = Const {value=[3,6,12]} : f32[1,1,3,1]\n"
                    "n = Const {value=[2]} : i64[1]\n"
                    "y = Attention(q, k, v, _, _, _, n)\n"
                    "o = Output(y)\n",
                    0, "f32[1,1,2,1]", 4.5, 4.5);
  pl_assert_output ("q = Const {value=[0]} : f32[1,1,2,1]\n"
                    "k = Const {value=[0]} : f32[1,1,3,1]\n"
                    "v = Const {value=[3,6,12]} : f32[1,1,3,1]\n"
                    "n = Const {value=[3]} : i64[1]\n"
                    "y = Attention(q, k, v, _, _, _, n) {is_causal=1}\n"
                    "o = Output(y)\n",
                    0, "f32[1,1,2,1]", 4.5, 7);
}

static void
test_grouped_heads_with_a_past (void)
{
  pl_assert_output ("q = Const {value=[0]} : f32[1,1,4]\n"
                    "k = Const {value=[0]} : f32[1,1,2]\n"
                    "v = Const {value=[2,20]} : f32[1,1,2]\n"
                    "pk = Const {value=[0]} : f32[1,2,1,1]\n"
                    "pv = Const {value=[4,40]} : f32[1,2,1,1]\n"
                    "y = Attention(q, k, v, _, pk, pv) {q_num_heads=4, kv_num_heads=2, is_causal=1}\n"
                    "o = Output(y)\n",
                    0, "f32[1,1,4]", 3, 3, 30, 30);
}

/* Position 1 is a quarter turn, which takes (a, b) to (−b, a). */
static void
test_rotary (void)
{
  pl_assert_output ("x = Const {value=[1,2,3,4,5,6]} : f32[1,1,1,6]\n"
                    "c = Const {value=[1,1,0,0]} : f32[2,2]\n"
                    "s = Const {value=[0,0,1,1]} : f32[2,2]\n"
                    "p = Const {value=[1]} : i64[1,1]\n"
                    "y = RotaryEmbedding(x, c, s, p) {rotary_embedding_dim=4}\n"
                    "o = Output(y)\n",
                    0, "f32[1,1,1,6]", -3, -4, 1, 2, 5, 6);
  pl_assert_output ("x = Const {value=[1,2,3,4,5,6]} : f32[1,1,1,6]\n"
                    "c = Const {value=[1,1,0,0]} : f32[2,2]\n"
                    "s = Const {value=[0,0,1,1]} : f32[2,2]\n"
                    "p = Const {value=[1]} : i64[1]\n"
                    "y = com.microsoft.RotaryEmbedding(x, p, c, s) {rotary_embedding_dim=4, interleaved=1}\n"
                    "o = Output(y)\n",
                    0, "f32[1,1,1,6]", -2, 1, -4, 3, 5, 6);
}

/* The mask gives the end of the keys, then their start. */
static void
test_self_attention (void)
{
  pl_assert_output ("x = Const {value=[1,2,4,8]} : f32[1,4,1]\n"
                    "w = Const {value=[0,0,2]} : f32[1,3]\n"
                    "b = Const {value=[0,0,1]} : f32[3]\n"
                    "m = Const {value=[3,1]} : i32[2]\n"
                    "y = com.microsoft.Attention(x, w, b, m) {num_heads=1}\n"
                    "o = Output(y)\n",
                    0, "f32[1,4,1]", 7, 7, 7, 7);
}

static void
test_packed_multi_head (void)
{
  pl_assert_output ("x = Const {value=[0,0,2,0,0,4]} : f32[1,2,1,3,1]\n"
                    "y = com.microsoft.MultiHeadAttention(x) {num_heads=1, unidirectional=1}\n"
                    "o = Output(y)\n",
                    0, "f32[1,2,1]", 2, 3);
}

/* Two of the four places are taken, and the new value goes in the third. */
static void
test_cache_with_room (void)
{
  pl_assert_output (
      "q = Const {value=[0]} : f32[1,1,2]\n"
      "k = Const {value=[0]} : f32[1,1,1]\n"
      "v = Const {value=[12]} : f32[1,1,1]\n"
      "pk = Const {value=[0]} : f32[1,1,4,1]\n"
      "pv = Const {value=[3,6,99,99]} : f32[1,1,4,1]\n"
      "last = Const {value=[2]} : i32[1]\n"
      "total = Const {value=[3]} : i32[]\n"
      "y = com.microsoft.GroupQueryAttention(q, k, v, pk, pv, last, total) {num_heads=2, kv_num_heads=1}\n"
      "o = Output(y)\n",
      0, "f32[1,1,2]", 7, 7);
  pl_assert_output ("q = Const {value=[0]} : f32[1,1,2]\n"
                    "k = Const {value=[0]} : f32[1,1,1]\n"
                    "v = Const {value=[12]} : f32[1,1,1]\n"
                    "pk = Const {value=[0]} : f32[1,1,4,1]\n"
                    "pv = Const {value=[3,6,99,99]} : f32[1,1,4,1]\n"
                    "last = Const {value=[2]} : i32[1]\n"
                    "total = Const {value=[3]} : i32[]\n"
                    "y = com.microsoft.GroupQueryAttention(q, k, v, pk, pv, last, total) {num_heads=2, "
                    "kv_num_heads=1, local_window_size=2}\n"
                    "o = Output(y)\n",
                    0, "f32[1,1,2]", 9, 9);
  pl_assert_output ("q = Const {value=[0]} : f32[1,1,2]\n"
                    "k = Const {value=[0]} : f32[1,1,1]\n"
                    "v = Const {value=[12]} : f32[1,1,1]\n"
                    "pk = Const {value=[0]} : f32[1,1,4,1]\n"
                    "pv = Const {value=[3,6,99,99]} : f32[1,1,4,1]\n"
                    "last = Const {value=[2]} : i32[1]\n"
                    "total = Const {value=[3]} : i32[]\n"
                    "y = com.microsoft.GroupQueryAttention(q, k, v, pk, pv, last, total) {num_heads=2, "
                    "kv_num_heads=1, smooth_softmax=1}\n"
                    "o = Output(y)\n",
                    0, "f32[1,1,2]", 5.25, 5.25);
}

static void
test_symbolic_sizes (void)
{
  g_autoptr (PlTestGraph) graph =
      pl_test_graph_new ("q = Input \"q\" : f32[batch,sequence,64]\n"
                         "k = Input \"k\" : f32[batch,keys,16]\n"
                         "y = Attention(q, k, k) {q_num_heads=8, kv_num_heads=2, is_causal=1}\n"
                         "o = Output(y)\n");

  g_assert_cmpstr (pl_test_graph_node (graph, "infer-shapes", "y")->type->text, ==, "f32[batch,sequence,64]");
}

static void
test_refusals (void)
{
  pl_assert_refused ("x = Input \"x\" : f32[1,2,8]\n"
                     "y = Attention(x, x, x) {q_num_heads=3, kv_num_heads=1}\n"
                     "o = Output(y)\n",
                     "*q_num_heads*");
  pl_assert_refused ("x = Input \"x\" : f32[1,1,2,8]\n"
                     "m = Input \"m\" : f32[3,1,2,2]\n"
                     "y = Attention(x, x, x, m)\n"
                     "o = Output(y)\n",
                     "*input 3*does not fit*");
  pl_assert_refused ("x = Input \"x\" : f32[1,1,1,2]\n"
                     "c = Input \"c\" : f32[4,1]\n"
                     "p = Const {value=[4]} : i64[1,1]\n"
                     "y = RotaryEmbedding(x, c, c, p)\n"
                     "o = Output(y)\n",
                     "*index 4 is out of range*");
}

int
main (int argc, char **argv)
{
  pl_test_init (&argc, &argv);
  g_test_add_func ("/compiler/ops/attention/scale", test_scale);
  g_test_add_func ("/compiler/ops/attention/masks", test_masks);
  g_test_add_func ("/compiler/ops/attention/grouped-heads-with-a-past", test_grouped_heads_with_a_past);
  g_test_add_func ("/compiler/ops/attention/rotary", test_rotary);
  g_test_add_func ("/compiler/ops/attention/self-attention", test_self_attention);
  g_test_add_func ("/compiler/ops/attention/packed-multi-head", test_packed_multi_head);
  g_test_add_func ("/compiler/ops/attention/cache-with-room", test_cache_with_room);
  g_test_add_func ("/compiler/ops/attention/symbolic-sizes", test_symbolic_sizes);
  g_test_add_func ("/compiler/ops/attention/refusals", test_refusals);
  return g_test_run ();
}
