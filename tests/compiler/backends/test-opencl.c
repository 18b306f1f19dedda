#include "tests/compiler/pl-test-graph.h"

#include "compiler/ops/pl-make.h"

#include <glib/gstdio.h>

static const char *const network =
    "x = Input : f32[2,3,9,7]\n w1 = Const : f32[10,3,3,3]\n w2 = Const : f32[10,1,3,3]\n w3 = Const : "
    "f32[7,10]\n b = Const : f32[7]\n"
    "c1 = Conv(x, w1) {pads=[1,1,1,1]}\n c2 = Conv(c1, w2) {pads=[1,0,1,0], group=10}\n relu = Relu(c2)\n "
    "mean = GlobalAveragePool(relu)\n f = Flatten(mean)\n"
    "dense = Gemm(f, w3, b) {transB=1, alpha=0.5}\n wide = Cast(dense) {to=11}\n t = Transpose(wide)\n "
    "square = MatMul(t, wide)\n o0 = Output(square)\n o1 = Output(c1)\n";

static PlTestGraph *
offloading_graph (guint level)
{
  PlTestGraph *graph = pl_test_graph_new (network);

  graph->options.target = (char *) "opencl";
  graph->options.level = level;
  return graph;
}

static void
test_placement (void)
{
  g_autoptr (PlTestGraph) graph = offloading_graph (3);

  g_assert_cmpstr (pl_device_of (pl_test_graph_node (graph, "place", "c2")), ==, "opencl");
  g_assert_cmpstr (pl_device_of (pl_test_graph_node (graph, "place", "dense")), ==, "opencl");
  g_assert_null (pl_device_of (pl_test_graph_node (graph, "place", "square")));
  g_assert_true (pl_test_graph_remarks (graph, "place", "*Relu is not supported*"));
  g_assert_true (pl_test_graph_remarks (graph, "place", "*MatMul: the element type is f64*"));
  /* Between the two convolutions the value stays on the device. */
  g_assert_cmpuint (pl_test_count (pl_test_graph_after (graph, "insert-transfers"), "ToDevice"), ==, 2);
  g_assert_cmpuint (pl_test_count (pl_test_graph_after (graph, "insert-transfers"), "ToHost"), ==, 3);
}

static void
test_results (void)
{
  for (guint level = 0; level <= 3; level += 3)
    {
      g_autoptr (PlTestGraph) graph = offloading_graph (level);

      pl_assert_runs_as_interpreted (graph, network);
    }
}

static void
test_without_a_driver (void)
{
  g_autofree char *empty = g_test_subprocess () ? g_dir_make_tmp (NULL, NULL) : NULL;
  g_autoptr (PlTestGraph) graph = offloading_graph (3);

  if (!empty)
    {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
      g_test_trap_assert_passed ();
      return;
    }
  g_setenv ("OCL_ICD_VENDORS", empty, TRUE);
  g_assert_true (pl_test_graph_remarks (graph, "place", "*No OpenCL driver is installed*"));
  pl_assert_runs_as_interpreted (graph, network);
  g_rmdir (empty);
}

int
main (int argc, char **argv)
{
  pl_test_init (&argc, &argv);
  g_test_add_func ("/compiler/opencl/without-a-driver", test_without_a_driver);
  g_test_add_func ("/compiler/opencl/placement", test_placement);
  g_test_add_func ("/compiler/opencl/results", test_results);
  return g_test_run ();
}
