#include "compiler/onnx/pl-onnx-builder.h"

#include <glib/gstdio.h>
#include <string.h>

static void
free_model (Onnx__Model *model)
{
  onnx__model__free_unpacked (model, NULL);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Onnx__Model, free_model)

static Onnx__Model *
save_and_load (PlOnnxBuilder *builder)
{
  g_autofree char *path = NULL;
  g_autofree char *contents = NULL;
  gsize size;

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  g_assert_true (pl_onnx_builder_save (builder, path, NULL));
  g_assert_true (g_file_get_contents (path, &contents, &size, NULL));
  g_unlink (path);
  return onnx__model__unpack (NULL, size, (const guint8 *) contents);
}

static void
test_graph (void)
{
  g_autoptr (PlOnnxBuilder) b = pl_onnx_builder_new (17);
  const char *x = pl_onnx_builder_input (b, "x", "f32[batch,?,3]");
  const char *w = pl_onnx_builder_seeded (b, "w", "f32[3,100]", 2, 3);
  g_autoptr (Onnx__Model) model = NULL;
  const Onnx__Shape *shape;
  const Onnx__Node *node;
  const float *weights;

  for (int i = 0; i < 9; i++)
    x = pl_onnx_builder_op (
        b, NULL, "Odd", PL_ONNX_NAMES (x, "", w),
        PL_ONNX_ATTRS (PL_INT ("zero", 0), PL_ONNX_INTS ("pads", 1, i), PL_ONNX_FLOATS ("f", 0.5)));
  pl_onnx_builder_output (b, pl_onnx_builder_rename (b, "y"), "seq(i64[*])");
  pl_onnx_builder_external (b, "far", "i4[5]", "weights.bin", 16);
  model = save_and_load (b);

  shape = model->graph->inputs[0]->type->tensor->shape;
  g_assert_cmpstr (shape->dims[0]->symbol, ==, "batch");
  g_assert_false (shape->dims[1]->has_size || shape->dims[1]->symbol);
  g_assert_cmpint (shape->dims[2]->size, ==, 3);
  g_assert_null (model->graph->outputs[0]->type->sequence->element->tensor->shape);

  g_assert_cmpuint (model->graph->n_nodes, ==, 9);
  node = model->graph->nodes[8];
  g_assert_cmpstr (node->inputs[0], ==, model->graph->nodes[7]->outputs[0]);
  g_assert_cmpstr (node->inputs[1], ==, "");
  g_assert_cmpstr (node->outputs[0], ==, "y");
  g_assert_true (node->attributes[0]->has_integer);
  g_assert_cmpint (node->attributes[1]->integers[1], ==, 8);
  g_assert_cmpfloat (node->attributes[2]->reals[0], ==, 0.5);

  g_assert_cmpuint (model->graph->initializers[0]->raw.len, ==, 1200);
  weights = (const float *) model->graph->initializers[0]->raw.data;
  for (int i = 1; i < 300; i++)
    g_assert_true (weights[i] >= 2 && weights[i] <= 3 && weights[i] != weights[i - 1]);
  g_assert_cmpstr (model->graph->initializers[1]->external[1]->value, ==, "16");
  g_assert_cmpstr (model->graph->initializers[1]->external[2]->value, ==, "3");
}

static void
test_subgraph_in_function (void)
{
  g_autoptr (PlOnnxBuilder) b = pl_onnx_builder_new (17);
  g_autoptr (Onnx__Model) model = NULL;
  const Onnx__Graph *body;
  Onnx__Graph *branch;

  pl_onnx_builder_begin_graph (b, "Maybe");
  pl_onnx_builder_input (b, "c", NULL);
  pl_onnx_builder_begin_graph (b, "then");
  pl_onnx_builder_output (b, pl_onnx_builder_op (b, "inner", "Elu", PL_ONNX_NAMES ("c"), NULL), NULL);
  pl_onnx_builder_set_reference (b, pl_onnx_builder_get_last_node (b), "alpha", PL_ATTR_FLOAT, "slope");
  branch = pl_onnx_builder_end_graph (b);
  pl_onnx_builder_output (b, pl_onnx_builder_op (b, "choice", "If", PL_ONNX_NAMES ("c"), NULL), NULL);
  pl_onnx_builder_set_graph (b, pl_onnx_builder_get_last_node (b), "then_branch", branch);
  pl_onnx_builder_end_function (b, "local", PL_ONNX_NAMES ("slope"));
  pl_onnx_builder_op (b, "call", "local::Maybe", PL_ONNX_NAMES ("x"), NULL);
  model = save_and_load (b);

  g_assert_cmpuint (model->graph->n_nodes, ==, 1);
  g_assert_cmpstr (model->graph->nodes[0]->op, ==, "Maybe");
  g_assert_cmpstr (model->graph->nodes[0]->domain, ==, "local");
  g_assert_cmpstr (model->opsets[1]->domain, ==, "local");
  g_assert_cmpstr (model->functions[0]->outputs[0], ==, "choice_output_0");
  body = model->functions[0]->nodes[0]->attributes[0]->graph;
  g_assert_cmpstr (body->nodes[0]->attributes[0]->reference, ==, "slope");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/compiler/builder/graph", test_graph);
  g_test_add_func ("/compiler/builder/subgraph-in-function", test_subgraph_in_function);
  return g_test_run ();
}
