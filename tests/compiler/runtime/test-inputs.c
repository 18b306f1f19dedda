#include "tests/compiler/pl-test-graph.h"

#include "compiler/onnx/pl-onnx-builder.h"

#include <string.h>

static const char *const model =
    "ids = Input \"ids\" : i64[batch,sequence]\n mask = Input \"attention_mask\" : f32[batch,sequence]\n"
    "table = Const : f32[7]\n picked = Gather(table, ids)\n y = Mul(picked, mask)\n o = Output(y)\n";

static char *
scratch (const char *name)
{
  g_mkdir_with_parents (g_get_user_cache_dir (), 0700);
  return g_build_filename (g_get_user_cache_dir (), name, NULL);
}

static void
save_zeros (const char *file, const char *name, const char *type)
{
  static const gint64 zeros[64];
  g_autoptr (PlOnnxBuilder) builder = pl_onnx_builder_new (17);
  g_autofree char *path = scratch (file);

  g_assert_true (
      pl_onnx_save_message (&pl_onnx_builder_tensor (builder, name, type, zeros)->base, path, NULL));
}

/* The output's type, or the error. */
static char *
run_with (gboolean from_folder, const char *symbol, gint64 size)
{
  g_autoptr (PlTestGraph) graph = pl_test_graph_new (model);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) outputs = NULL;
  Pl__NamedSizes dim = { .name = (char *) symbol, .n_sizes = 1, .sizes = &size }, *dims = &dim;

  graph->options.dims = &dims;
  graph->options.n_dims = symbol ? 1 : 0;
  if (from_folder)
    graph->options.data_folder =
        (ProtobufCBinaryData) { strlen (g_get_user_cache_dir ()), (guint8 *) g_get_user_cache_dir () };
  outputs = pl_test_graph_run (graph, &error);
  return g_strdup (outputs ? ((PlValue *) outputs->pdata[0])->type->text : error->message);
}

static void
assert_outcome (gboolean from_folder, const char *symbol, gint64 size, const char *pattern)
{
  g_autofree char *outcome = run_with (from_folder, symbol, size);

  if (!g_pattern_match_simple (pattern, outcome))
    g_error ("“%s” does not match “%s”", outcome, pattern);
}

static void
test_sizes (void)
{
  assert_outcome (FALSE, NULL, 0, "f32[1,1]");
  assert_outcome (FALSE, "sequence", 5, "f32[1,5]");
  assert_outcome (FALSE, "sequenze", 5, "*has a size named “sequenze”*");
  assert_outcome (FALSE, "sequence", G_MAXINT64 / 2, "*too large to address*");
  assert_outcome (FALSE, "sequence", (gint64) 1 << 44, "*of memory at once*");

  assert_outcome (TRUE, NULL, 0, "*has no input_0.pb*");
  save_zeros ("input_0.pb", NULL, "i64[2,3]");
  assert_outcome (TRUE, NULL, 0, "f32[2,3]");
  assert_outcome (TRUE, "sequence", 5, "*“ids” is given with sequence = 3, but that size was set to 5*");
}

static void
test_wrong_inputs (void)
{
  save_zeros ("input_0.pb", "ids", "i32[2,3]");
  assert_outcome (TRUE, NULL, 0, "*“ids” must be i64[batch,sequence], but is given as i32[2,3]*");
  save_zeros ("input_0.pb", "ids", "i64[6]");
  assert_outcome (TRUE, NULL, 0, "*“ids” must be i64[batch,sequence], but is given as i64[6]*");

  /* A tensor's own name counts for more than its file's. */
  save_zeros ("input_0.pb", "attention_mask", "f32[2,4]");
  save_zeros ("input_1.pb", "ids", "i64[2,3]");
  assert_outcome (TRUE, NULL, 0,
                  "*“attention_mask” is given with sequence = 4, but the input “ids” with sequence = 3*");
}

static void
test_seeded_values (void)
{
  g_autoptr (PlTestGraph) graph = pl_test_graph_new (model);
  Pl__NamedSizes dim = { .name = (char *) "sequence", .n_sizes = 1, .sizes = &(gint64) { 500 } },
                 *dims = &dim;
  guint seen = 0;

  graph->options.dims = &dims;
  graph->options.n_dims = 1;
  g_assert_true (pl_job_load (graph->job, NULL));
  for (int i = 0; i < 500; i++)
    {
      g_assert_cmpfloat (pl_value_get_float (graph->job->values->pdata[1], i), ==, 1);
      seen |= 1u << pl_value_get_int (graph->job->values->pdata[0], i);
    }
  g_assert_cmphex (seen, ==, 0x7f);
}

int
main (int argc, char **argv)
{
  pl_test_init (&argc, &argv);
  g_test_add_func ("/compiler/inputs/sizes", test_sizes);
  g_test_add_func ("/compiler/inputs/wrong-inputs", test_wrong_inputs);
  g_test_add_func ("/compiler/inputs/seeded-values", test_seeded_values);
  return g_test_run ();
}
