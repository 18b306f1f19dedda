#include "tests/compiler/pl-test-graph.h"

#include <math.h>

static void
test_lstm_in_f64 (void)
{
  static const char *const text = "x = Const {value=[1,2]} : f64[2,1,1]\n"
                                  "w = Const {value=[0,0,0,1]} : f64[1,4,1]\n"
                                  "r = Const {value=0} : f64[1,4,1]\n"
                                  "lstm = LSTM(x, w, r) {hidden_size=1, results=3}\n"
                                  "y = Result(lstm) {index=0}\n"
                                  "c = Result(lstm) {index=2}\n"
                                  "o0 = Output(y)\n"
                                  "o1 = Output(c)\n";

  /* Every gate is ½, so the cell is half of itself plus half of tanh x. */
  pl_assert_output (text, 0, "f64[2,1,1,1]", tanh (tanh (1) / 2) / 2, tanh (tanh (1) / 4 + tanh (2) / 2) / 2);
  pl_assert_output (text, 1, "f64[1,1,1]", tanh (1) / 4 + tanh (2) / 2);
}

static void
test_lengths_in_both_directions (void)
{
  static const char *const text = "x = Const {value=[1,2,3,10,20,30]} : f32[2,3,1]\n"
                                  "w = Const {value=1} : f32[2,1,1]\n"
                                  "lengths = Const {value=[3,2]} : i32[2]\n"
                                  "rnn = RNN(x, w, w, _, lengths) {direction=\"bidirectional\", "
                                  "activations=\"Relu,Relu\", layout=1, results=2}\n"
                                  "all = Result(rnn) {index=0}\n"
                                  "last = Result(rnn) {index=1}\n"
                                  "o0 = Output(all)\n"
                                  "o1 = Output(last)\n";

  pl_assert_output (text, 0, "f32[2,3,2,1]", 1, 6, 3, 5, 6, 3, 10, 30, 30, 20, 0, 0);
  pl_assert_output (text, 1, "f32[2,2,1]", 6, 6, 30, 30);
}

static void
test_gru_reset_order (void)
{
  static const char *const text =
      "x = Const {value=0} : f32[1,1,1]\n"
      "w = Const {value=[0,0,1]} : f32[1,3,1]\n"
      "b = Const {value=[0,0,0,0,0,4]} : f32[1,6]\n"
      "h = Const {value=2} : f32[1,1,1]\n"
      "before = GRU(x, w, w, b, _, h) {activations=\"Sigmoid,Relu\"}\n"
      "after = GRU(x, w, w, b, _, h) {activations=\"Sigmoid,Relu\", linear_before_reset=1}\n"
      "o0 = Output(before)\n"
      "o1 = Output(after)\n";

  pl_assert_output (text, 0, "f32[1,1,1,1]", (2 / 2.0 + 4) / 2 + 1);
  pl_assert_output (text, 1, "f32[1,1,1,1]", (2 + 4) / 2.0 / 2 + 1);
}

static void
test_refusals (void)
{
  pl_assert_refused ("x = Input : f32[2,1,1]\n"
                     "w = Const : f32[1,1,1]\n"
                     "y = RNN(x, w, w) {activations=\"Swish\"}\n"
                     "o0 = Output(y)\n",
                     "*“activations”*");
  pl_assert_refused ("x = Input : f32[2,1,1]\n"
                     "w = Const : f32[1,1,1]\n"
                     "y = RNN(x, w, w) {hidden_size=2}\n"
                     "o0 = Output(y)\n",
                     "*“hidden_size”*");
  pl_assert_refused ("x = Input : f32[2,1,1]\n"
                     "w = Const : f32[1,1,1]\n"
                     "y = GRU(x, w, w)\n"
                     "o0 = Output(y)\n",
                     "*input 1*");
  pl_assert_refused ("x = Input : f32[2,1,1]\n"
                     "w = Const : f32[1,1,1]\n"
                     "n = Const {value=3} : i32[1]\n"
                     "y = RNN(x, w, w, _, n)\n"
                     "o0 = Output(y)\n",
                     "*length 3 *0 and 2*");
}

int
main (int argc, char **argv)
{
  pl_test_init (&argc, &argv);
  g_test_add_func ("/compiler/ops/recurrent/lstm-in-f64", test_lstm_in_f64);
  g_test_add_func ("/compiler/ops/recurrent/lengths-in-both-directions", test_lengths_in_both_directions);
  g_test_add_func ("/compiler/ops/recurrent/gru-reset-order", test_gru_reset_order);
  g_test_add_func ("/compiler/ops/recurrent/refusals", test_refusals);
  return g_test_run ();
}
