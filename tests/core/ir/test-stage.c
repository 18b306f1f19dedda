#include "core/ir/pl-text.h"
#include "core/pl-error.h"

#include <string.h>

static void
put (PlStage *stage, PlId id, PlId operand, PlId scope)
{
  pl_stage_put (stage, pl_node_new (&(PlNode) { .id = id,
                                                .op = pl_op_intern ("Neg"),
                                                .type = pl_type_unknown (),
                                                .n_operands = 1,
                                                .operands = &operand,
                                                .scope = scope }));
}

static void
test_node_is_a_deep_copy (void)
{
  char text[] = "name";
  gint64 ints[] = { 1, 2 };
  const PlAttr attrs[] = { PL_INTS (text, ints, 2), PL_STRING ("s", text) };
  g_autoptr (PlNode) node = pl_node_new (&(PlNode) { .label = text, .n_attrs = 2, .attrs = attrs });
  guint length;

  text[0] = 'X';
  ints[1] = 9;
  g_assert_cmpstr (node->label, ==, "name");
  g_assert_cmpstr (pl_node_get_string (node, "s", NULL), ==, "name");
  g_assert_cmpint (pl_node_get_ints (node, "name", &length)[1], ==, 2);
  g_assert_cmpint (pl_node_get_int (node, "s", -1), ==, -1);
}

static void
test_node_comparison (void)
{
  g_autoptr (PlStage) stage = pl_text_parse ("1 = A(_) {k=[nan,0.0]} from 1\n"
                                             "2 = A(_) {k=[nan,0.0]} from 2\n"
                                             "3 = A \"label\" (_) {k=[nan,0.0]}\n"
                                             "4 = A(_) {k=[nan,-0.0]}\n"
                                             "5 = A(1) {k=[nan,0.0]}\n"
                                             "6 = A(_) {k=[nan,0.0]} : f32\n"
                                             "7 = B(_) {k=[nan,0.0]}\n",
                                             "test", NULL);
  const PlNode *first = pl_stage_get (stage, 1);

  g_assert_true (pl_node_equal (first, pl_stage_get (stage, 2)));
  g_assert_false (pl_node_equal (first, pl_stage_get (stage, 3)));
  g_assert_true (pl_node_same_value (first, pl_stage_get (stage, 3)));
  g_assert_cmpuint (pl_node_hash_value (first), ==, pl_node_hash_value (pl_stage_get (stage, 3)));
  for (PlId id = 4; id <= 7; id++)
    g_assert_false (pl_node_same_value (first, pl_stage_get (stage, id)));
}

static void
note_difference (const PlNode *before, const PlNode *after, gpointer text)
{
  g_string_append_printf (text, "%u>%u ", before ? before->id : 0, after ? after->id : 0);
}

static void
test_forks (void)
{
  g_autoptr (PlStage) parent = pl_stage_new ();
  g_autoptr (PlStage) child = NULL;
  g_autoptr (GString) differences = g_string_new (NULL);

  for (PlId id = 1; id <= 1000; id++)
    put (parent, id, id - 1, PL_ID_NONE);
  child = pl_stage_fork (parent);
  put (child, 5, 1, PL_ID_NONE);
  put (child, 5000, 1, PL_ID_NONE);
  pl_stage_remove (child, 300);
  pl_stage_remove (child, 9999);
  pl_stage_remove (parent, 1000);

  g_assert_cmpuint (pl_stage_get (parent, 5)->operands[0], ==, 4);
  g_assert_cmpuint (pl_stage_get_n_nodes (parent), ==, 999);
  g_assert_cmpuint (pl_stage_get_n_nodes (child), ==, 1000);
  g_assert_true (pl_stage_get (parent, 6) == pl_stage_get (child, 6));
  pl_stage_compare (parent, child, note_difference, differences);
  g_assert_cmpstr (differences->str, ==, "5>5 300>0 0>1000 0>5000 ");

  g_clear_pointer (&parent, pl_stage_unref);
  g_assert_cmpuint (pl_stage_get (child, 700)->operands[0], ==, 699);
}

static void
test_sort_long_chain (void)
{
  const PlId length = 200000;
  g_autoptr (PlStage) stage = pl_stage_new ();
  g_autoptr (GArray) order = NULL;

  for (PlId id = 1; id <= length; id++)
    put (stage, id, id < length ? id + 1 : PL_ID_NONE, PL_ID_NONE);
  order = pl_stage_sort (stage);
  g_assert_cmpuint (order->len, ==, length);
  for (guint i = 0; i < length; i++)
    g_assert_cmpuint (g_array_index (order, PlId, i), ==, length - i);
  g_assert_true (pl_stage_verify (stage, NULL));
}

static void
test_verify (void)
{
  static const struct
  {
    PlId operand;
    PlId scope;
    const char *message;
  } cases[] = { { 2, 0, "cycle" }, { 1, 0, "cycle" }, { 9000, 0, "reads [9000]" }, { 0, 7, "region [7]" } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (PlStage) stage = pl_stage_new ();
      g_autoptr (GError) error = NULL;

      put (stage, 1, cases[i].operand, cases[i].scope);
      put (stage, 2, 1, PL_ID_NONE);
      g_assert_false (pl_stage_verify (stage, &error));
      g_assert_error (error, PL_ERROR, PL_ERROR_COMPILE);
      g_assert_nonnull (strstr (error->message, cases[i].message));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/core/ir/node/deep-copy", test_node_is_a_deep_copy);
  g_test_add_func ("/core/ir/node/comparison", test_node_comparison);
  g_test_add_func ("/core/ir/stage/forks", test_forks);
  g_test_add_func ("/core/ir/stage/sort-long-chain", test_sort_long_chain);
  g_test_add_func ("/core/ir/stage/verify", test_verify);
  return g_test_run ();
}
