/* What a diagram and a listing make of a stage. */
#include "core/layout/pl-diagram.h"
#include "core/layout/pl-lines.h"
#include "tests/core/support/pl-fixture.h"

static const char network[] = "%1 = Input \"x\" : f32[1,4]\n"
                              "%2 = Const \"w\" : f32[4,8]\n"
                              "%3 = MatMul(%1, %2) : f32[1,8] from 1\n"
                              "%4 = Neg(%3) : f32[1,8] in %6 from 2\n"
                              "%5 = Relu(%4) : f32[1,8] in %6 from 3\n"
                              "%6 = Region \"fused\" (%5)\n"
                              "%7 = Fused(%6) : f32[1,8] from 5\n"
                              "%8 = Add(%7, %3) : f32[1,8] from 4\n";

static PlTree *
make_tree (const char *level, const char *text)
{
  g_autoptr (PlFixture) fixture =
      pl_fixture_new (PL_STRINGS ("m:MatMul:a", "n:Neg:b.0", "r:Relu:b.1", "s:Add:bb"));

  pl_fixture_unite (fixture, 2, 3);
  pl_fixture_add_stage (fixture, "import", level, text);
  return pl_tree_new (pl_fixture_load (fixture, 0), PL_TREE_COMPACT, NULL);
}

/* The titles, with those that are outside in brackets. */
static void
assert_boxes (PlTree *tree, PlDiagramPart part, const char *expected)
{
  g_autoptr (PlDiagram) diagram = pl_diagram_new (tree, &part);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < diagram->n_boxes; i++)
    g_string_append_printf (text, diagram->boxes[i].is_outside ? "[%s];" : "%s;", diagram->boxes[i].title);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_parts (void)
{
  g_autoptr (PlTree) tree = make_tree ("graph", network);

  assert_boxes (tree, (PlDiagramPart) { 0 }, "Input(x);MatMul;Neg + Relu;Add;");
  assert_boxes (tree, (PlDiagramPart) { .module = "b" }, "[MatMul];Neg + Relu;[Add];");
  assert_boxes (tree, (PlDiagramPart) { .region = 6 }, "[MatMul];Neg;Relu;");
  assert_boxes (tree, (PlDiagramPart) { .focus = 1, .is_neighbourhood = TRUE }, "Input(x);[MatMul];");
  assert_boxes (tree, (PlDiagramPart) { .focus = 8, .is_neighbourhood = TRUE, .input_steps = 1 },
                "[Input(x)];MatMul;Neg + Relu;Add;");
}

static void
test_folding (void)
{
  g_autoptr (PlTree) tree = make_tree ("graph", network);
  g_autoptr (PlDiagram) diagram = pl_diagram_new (tree, &(PlDiagramPart) { 0 });
  guint product = pl_diagram_find (diagram, 3), fused = pl_diagram_find (diagram, 7);
  const PlLayeredNode *node = pl_layered_get_node (diagram->layout, product);

  g_assert_cmpstr (diagram->boxes[product].weights, ==, "4×8");
  g_assert_cmpuint (pl_diagram_find (diagram, 2), ==, product);
  g_assert_cmpuint (pl_diagram_find (diagram, 4), ==, fused);
  g_assert_cmpuint (diagram->layout->edges->len, ==, 4);
  g_assert_cmpuint (pl_diagram_find_beside (diagram, product, 0, 1), ==, fused);
  g_assert_cmpuint (pl_diagram_find_beside (diagram, product, 1, 0), ==, PL_BOX_NONE);
  g_assert_cmpuint (pl_diagram_find_at (diagram, (PlPoint) { node->x + 1, node->y + 1 }), ==, product);
  g_assert_cmpuint (pl_diagram_find_at (diagram, (PlPoint) { node->x + 1, node->y - 1 }), ==, PL_BOX_NONE);
}

static void
test_long_chain (void)
{
  g_autoptr (GString) text = g_string_new ("%1 = Input\n");
  g_autoptr (PlTree) tree = NULL;
  g_autoptr (PlDiagram) diagram = NULL;

  for (guint id = 2; id <= 100000; id++)
    g_string_append_printf (text, "%%%u = Relu(%%%u)\n", id, id - 1);
  tree = make_tree ("graph", text->str);
  diagram = pl_diagram_new (tree, &(PlDiagramPart) { .focus = 70000 });
  g_assert_cmpuint (diagram->n_wanted, ==, 100000);
  g_assert_cmpuint (diagram->n_boxes, ==, PL_DIAGRAM_MAX_BOXES + 2);
  g_assert_cmpuint (pl_diagram_find (diagram, 70000), ==, PL_DIAGRAM_MAX_BOXES / 2 + 1);
}

static char *
print_lines (const PlLines *lines)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < pl_lines_get_count (lines); i++)
    {
      pl_lines_print (lines, i, text);
      g_string_append_c (text, '\n');
    }
  return g_string_free (text, FALSE);
}

static void
test_lines (void)
{
  g_autoptr (PlTree) tree = make_tree ("graph", network);
  g_autoptr (PlLines) lines = pl_lines_new (tree);
  g_autofree char *text = print_lines (lines);
  g_autoptr (GArray) relu =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint32)), &(guint32) { 2 }, 1);
  guint n_marked;
  g_autofree guint8 *marks = pl_lines_mark_sources (lines, relu, &n_marked);

  pl_assert_contains (
      text, "%6 = Region \"fused\" (%5)\n  %4 = Neg(%3) : f32[1,8]\n  %5 = Relu(%4) : f32[1,8]\n%7 = Fused");
  g_assert_cmpstr (pl_lines_get_note (lines, pl_lines_find (lines, 5)), ==, "r");
  g_assert_cmpuint (n_marked, ==, 2);
  g_assert_true (marks[pl_lines_find (lines, 5)] && marks[pl_lines_find (lines, 7)]);
}

/* Code keeps the order of its text, whatever its ids, and gets its braces back. */
static void
test_code (void)
{
  g_autoptr (PlTree) tree = make_tree ("machine", "%1 = Statement \"b ();\" in %5\n"
                                                  "%2 = Statement \"a ();\" in %5\n"
                                                  "%3 = Block \"if (x)\" (%1) in %5\n"
                                                  "%4 = Function \"void f ()\" (%2, %3) in %5\n"
                                                  "%5 = Kernel \"k\" (%4)\n");
  g_autoptr (PlLines) lines = pl_lines_new (tree);
  g_autofree char *text = print_lines (lines);

  g_assert_cmpstr (text, ==, "Kernel k:\n  void f () {\n    a ();\n    if (x) {\n      b ();\n    }\n  }\n");
  assert_boxes (tree, (PlDiagramPart) { 0 }, "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/diagram/parts", test_parts);
  g_test_add_func ("/diagram/folding", test_folding);
  g_test_add_func ("/diagram/long-chain", test_long_chain);
  g_test_add_func ("/lines/graph", test_lines);
  g_test_add_func ("/lines/code", test_code);
  return g_test_run ();
}
