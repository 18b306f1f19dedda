/* The rewrite engine, driven by toy rules. */
#include "core/ir/pl-text.h"
#include "core/pl-error.h"
#include "core/rewrite/pl-pass.h"

#include <string.h>

static const PlNode *
draft (PlGraph *graph, const char *op, const PlNode *a, const PlNode *b)
{
  const PlId operands[] = { a ? a->id : PL_ID_NONE, b ? b->id : PL_ID_NONE };

  return pl_graph_draft (graph, &(PlNode) { .op = pl_op_intern (op),
                                            .type = pl_type_unknown (),
                                            .origin = PL_ORIGIN_INHERIT,
                                            .scope = pl_graph_get_scope (graph),
                                            .n_operands = b   ? 2
                                                          : a ? 1
                                                              : 0,
                                            .operands = operands });
}

/* a - b → a + (-b), with a draft that nothing needs */
static const PlNode *
expand_sub (PlGraph *graph, const PlNode *node)
{
  draft (graph, "Unused", pl_graph_operand (graph, node, 0), NULL);
  return draft (graph, "Add", pl_graph_operand (graph, node, 0),
                draft (graph, "Neg", pl_graph_operand (graph, node, 1), NULL));
}

/* -(-x) → x */
static const PlNode *
cancel_negs (PlGraph *graph, const PlNode *node)
{
  const PlNode *inner = pl_graph_operand (graph, node, 0);

  return pl_node_is (inner, "Neg") ? pl_graph_operand (graph, inner, 0) : NULL;
}

/* relu (conv (x, w)) → convrelu (x) */
static const PlNode *
fuse_relu (PlGraph *graph, const PlNode *node)
{
  const PlNode *conv = pl_graph_operand (graph, node, 0);

  if (!pl_node_is (conv, "Conv"))
    return NULL;
  if (pl_graph_get_only_user (graph, conv) != node)
    return pl_graph_decline (graph, node, "%u uses", pl_graph_count_uses (graph, conv));
  return draft (graph, "ConvRelu", pl_graph_operand (graph, conv, 0), NULL);
}

static const PlNode *
fold_abs (PlGraph *graph, const PlNode *node)
{
  return pl_node_is (pl_graph_operand (graph, node, 0), "Const") ? draft (graph, "Const", NULL, NULL) : NULL;
}

/* exp (y) → fused (region (exp′ (y′))), where y′ asks for the id of y */
static const PlNode *
wrap_exp (PlGraph *graph, const PlNode *node)
{
  const PlNode *inner = pl_graph_operand (graph, node, 0), *moved, *last;
  PlId region = pl_graph_reserve (graph), outer = pl_graph_get_scope (graph);
  PlNode copy = *inner;

  copy.scope = region;
  moved = pl_graph_draft (graph, &copy);
  pl_graph_bequeath (graph, inner, moved);
  pl_graph_set_scope (graph, region);
  last = draft (graph, "FastExp", moved, NULL);
  pl_graph_set_scope (graph, outer);
  copy =
      (PlNode) { .op = pl_op_intern ("Region"), .type = node->type, .n_operands = 1, .operands = &last->id };
  return draft (graph, "Fused", pl_graph_fill (graph, region, &copy), NULL);
}

static const PlNode *
merge_twins (PlGraph *graph, const PlNode *node)
{
  guint n_users;
  const PlId *users = pl_graph_get_users (graph, pl_graph_operand (graph, node, 0), &n_users);
  const PlNode *first = pl_graph_get (graph, users[0]);

  return first != node && pl_node_same_value (first, node) ? pl_graph_merge (graph, first) : NULL;
}

static const PlNode *
erase_unused (PlGraph *graph, const PlNode *node)
{
  return pl_graph_count_uses (graph, node) ? NULL : pl_graph_erase ();
}

static const PlNode *
refuse (PlGraph *graph, const PlNode *node)
{
  pl_graph_fail (graph, g_error_new (PL_ERROR, PL_ERROR_UNSUPPORTED, "refused %u", node->id));
  return draft (graph, "Never", NULL, NULL);
}

static const PlNode *
spin (PlGraph *graph, const PlNode *node)
{
  return draft (graph, "Spin", NULL, NULL);
}

static const PlRule toy_rules[] = {
  { "expand-sub", "Sub", expand_sub, PL_REQUIRED },
  { "cancel-negs", "Neg", cancel_negs, 1 },
  { "fuse-relu", "Relu", fuse_relu, 2 },
  { "fold-abs", "Abs", fold_abs, 1 },
  { "wrap-exp", "Exp", wrap_exp, 1 },
  { "merge-twins", "Sin", merge_twins, 1 },
  { "erase-unused", "Tmp", erase_unused, 1 },
  { "refuse", "Bad", refuse, PL_REQUIRED },
  { "spin", "Spin", spin, 1 },
  { NULL },
};

typedef struct
{
  PlPass pass;
  PlRuleFilter filter;
  PlOrigins *origins;
  PlGraph *graph;
  PlLog *log;
  GError *error;
} Fixture;

static void
set_up (Fixture *self, gconstpointer data)
{
  self->pass = (PlPass) { .name = "toy", .rules = toy_rules };
  self->filter = (PlRuleFilter) { .level = 3, .budget = G_MAXUINT64 };
  self->origins = pl_origins_new (9);
}

static void
forget_run (Fixture *self)
{
  g_clear_pointer (&self->graph, pl_graph_free);
  g_clear_pointer (&self->log, pl_log_free);
  g_clear_error (&self->error);
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  forget_run (self);
  pl_origins_free (self->origins);
}

static const PlStage *
result (Fixture *self)
{
  return pl_graph_get_stage (self->graph);
}

static void
fail_on_difference (const PlNode *replayed, const PlNode *real, gpointer data)
{
  g_test_fail_printf ("The log does not account for node %u", (real ? real : replayed)->id);
}

/* Playing the log on the stage before must give the stage after. */
static void
assert_log_replays (Fixture *self, PlStage *stage)
{
  for (guint i = 0; i < self->log->edits->len; i++)
    {
      const PlEdit *edit = &g_array_index (self->log->edits, PlEdit, i);
      PlId id = (edit->before ? edit->before : edit->after)->id;

      g_assert_true (pl_stage_get (stage, id) == edit->before);
      if (edit->after)
        pl_stage_put (stage, pl_node_ref (edit->after));
      else
        pl_stage_remove (stage, id);
    }
  pl_stage_compare (stage, result (self), fail_on_difference, NULL);
}

/* The counts that the engine kept up must be those of a fresh count. */
static void
assert_uses_are_exact (Fixture *self)
{
  g_autoptr (PlGraph) fresh = pl_graph_new (result (self), NULL, NULL);

  for (PlId id = 1; id < pl_stage_get_id_end (result (self)); id++)
    {
      const PlNode *node = pl_stage_get (result (self), id);
      const PlId *kept, *counted;
      guint n_kept, n_counted;

      if (!node)
        continue;
      g_assert_cmpuint (pl_graph_count_uses (self->graph, node), ==, pl_graph_count_uses (fresh, node));
      kept = pl_graph_get_users (self->graph, node, &n_kept);
      counted = pl_graph_get_users (fresh, node, &n_counted);
      g_assert_cmpmem (kept, n_kept * sizeof (PlId), counted, n_counted * sizeof (PlId));
    }
}

static gboolean
run (Fixture *self, const char *text)
{
  g_autoptr (PlStage) stage = NULL;
  gboolean ok;

  forget_run (self);
  stage = pl_text_parse (text, "test", &self->error);
  g_assert_no_error (self->error);
  self->graph = pl_graph_new (stage, self->origins, NULL);
  self->log = pl_log_new ();
  ok = pl_pass_run (&self->pass, self->graph, &self->filter, self->log, &self->error);

  g_assert_true (pl_stage_verify (result (self), NULL));
  assert_log_replays (self, stage);
  assert_uses_are_exact (self);
  return ok;
}

/* @expected names each node's sources, after a #, in place of its origin. */
static void
assert_rewrites (Fixture *self, const char *text, const char *expected)
{
  g_autoptr (GString) printed = g_string_new (NULL);

  g_assert_true (run (self, text));
  for (PlId id = 1; id < pl_stage_get_id_end (result (self)); id++)
    {
      const PlNode *node = pl_stage_get (result (self), id);
      g_autoptr (GArray) sources = NULL;
      PlNode bare;

      if (!node)
        continue;
      bare = *node;
      bare.origin = PL_ORIGIN_NONE;
      pl_text_print_node (&bare, printed);
      sources = pl_origins_flatten (self->origins, node->origin);
      for (guint i = 0; i < sources->len; i++)
        g_string_append_printf (printed, " #%u", g_array_index (sources, guint32, i) + 1);
      g_string_append_c (printed, '\n');
    }
  g_assert_cmpstr (printed->str, ==, expected);
}

/* The rewrites, each as its rule and root. */
static void
assert_log (Fixture *self, const char *expected)
{
  g_autoptr (GString) printed = g_string_new (NULL);
  guint n_edits = 0;

  for (guint i = 0; i < self->log->rewrites->len; i++)
    {
      const PlRewrite *rewrite = &g_array_index (self->log->rewrites, PlRewrite, i);

      g_string_append_printf (printed, "%s%s %u", i ? ", " : "", rewrite->rule, rewrite->root);
      g_assert_cmpuint (rewrite->first_edit, ==, n_edits);
      n_edits += rewrite->n_edits;
    }
  g_assert_cmpuint (n_edits, ==, self->log->edits->len);
  g_assert_cmpstr (printed->str, ==, expected);
}

static void
test_replacement_takes_the_id (Fixture *self, gconstpointer data)
{
  assert_rewrites (self, "x = Input from 1\n s = Sub(x, x) in o from 2\n o = Output(s)",
                   "%1 = Input #1\n%2 = Add(%1, %4) in %3 #2\n%3 = Output(%2)\n%4 = Neg(%1) in %3 #2\n");
  assert_log (self, "expand-sub 2");
  g_assert_cmpuint (self->log->edits->len, ==, 2);
}

static void
test_new_nodes_are_visited (Fixture *self, gconstpointer data)
{
  assert_rewrites (self, "x = Input\n n = Neg(x)\n s = Sub(x, n)\n o = Output(s)",
                   "%1 = Input\n%3 = Add(%1, %1)\n%4 = Output(%3)\n");
  assert_log (self, "expand-sub 3, cancel-negs 5");
  g_assert_cmpuint (pl_graph_get_next_id (self->graph), ==, 6);
}

static void
test_origins_of_replaced_nodes (Fixture *self, gconstpointer data)
{
  assert_rewrites (self, "x = Input from 1\n w = Const from 2\n c = Conv(x, w) from 3\n r = Relu(c) from 4",
                   "%1 = Input #1\n%4 = ConvRelu(%1) #3 #4\n");
  assert_rewrites (self, "c = Const from 1\n a = Abs(c) from 2", "%2 = Const #1 #2\n");
  assert_rewrites (self, "c = Const from 1\n a = Abs(c) from 2\n o = Output(c)",
                   "%1 = Const #1\n%2 = Const #2\n%3 = Output(%1)\n");
}

static void
test_forwarding_gives_no_origins (Fixture *self, gconstpointer data)
{
  assert_rewrites (self,
                   "x = Cos from 1\n a = Neg(x) from 2\n b = Neg(a) from 3\n m = Mul(b, b)\n o = Output(b)",
                   "%1 = Cos #1\n%4 = Mul(%1, %1)\n%5 = Output(%1)\n");
}

static void
test_bequeath (Fixture *self, gconstpointer data)
{
  assert_rewrites (
      self, "x = Input\n c = Cos(x) from 1\n e = Exp(c) from 2",
      "%1 = Input\n%2 = Cos(%1) in %4 #1\n%3 = Fused(%4) #2\n%4 = Region(%5)\n%5 = FastExp(%2) in %4 #2\n");

  /* A node that stays keeps its id. */
  assert_rewrites (
      self, "c = Cos\n e = Exp(c)\n o = Output(c)",
      "%1 = Cos\n%2 = Fused(%4)\n%3 = Output(%1)\n%4 = Region(%6)\n%5 = Cos in %4\n%6 = FastExp(%5) in %4\n");
}

static void
test_merge (Fixture *self, gconstpointer data)
{
  assert_rewrites (self, "x = Input\n a = Sin(x) from 1\n b = Sin(x) from 2\n m = Mul(a, b) from 3",
                   "%1 = Input\n%2 = Sin(%1) #1 #2\n%4 = Mul(%2, %2) #3\n");
}

static void
test_erase (Fixture *self, gconstpointer data)
{
  assert_rewrites (self, "x = Input\n a = Cos(x)\n b = Cos(a)\n t = Tmp(b, b, _)", "%1 = Input\n");
  assert_log (self, "erase-unused 4");
  assert_rewrites (self, "t = Tmp\n o = Output(t)", "%1 = Tmp\n%2 = Output(%1)\n");
}

static const char mixed[] = "x = Input\n a = Neg(x)\n b = Neg(a)\n c = Conv(b)\n r = Relu(c)\n s = Sub(r, x)";

static void
test_budget (Fixture *self, gconstpointer data)
{
  static const char *const logs[] = { "expand-sub 6", "cancel-negs 3, expand-sub 6",
                                      "cancel-negs 3, fuse-relu 5, expand-sub 6" };

  for (guint budget = 0; budget < G_N_ELEMENTS (logs); budget++)
    {
      self->filter.budget = budget;
      run (self, mixed);
      assert_log (self, logs[budget]);
      g_assert_cmpuint (self->filter.budget, ==, 0);
    }
}

static void
test_levels_and_disabled_rules (Fixture *self, gconstpointer data)
{
  self->filter.disabled = (const char *[]) { "cancel-negs", "expand-sub", NULL };
  run (self, mixed);
  assert_log (self, "fuse-relu 5, expand-sub 6");

  self->filter.disabled = (const char *[]) { "toy", NULL };
  run (self, mixed);
  assert_log (self, "expand-sub 6");

  self->filter.disabled = NULL;
  self->filter.level = 1;
  run (self, mixed);
  assert_log (self, "cancel-negs 3, expand-sub 6");
}

static void
test_users_first (Fixture *self, gconstpointer data)
{
  self->pass.users_first = TRUE;
  run (self, mixed);
  assert_log (self, "expand-sub 6, fuse-relu 5, cancel-negs 3");
}

static void
test_remarks (Fixture *self, gconstpointer data)
{
  const PlRemark *remark;

  run (self, "c = Conv\n r = Relu(c)\n m = Mul(c, c)");
  assert_log (self, "");
  g_assert_cmpuint (self->log->remarks->len, ==, 1);
  remark = &g_array_index (self->log->remarks, PlRemark, 0);
  g_assert_cmpstr (remark->rule, ==, "fuse-relu");
  g_assert_cmpuint (remark->node, ==, 2);
  g_assert_cmpstr (remark->text, ==, "3 uses");
}

static void
test_failure_ends_the_pass (Fixture *self, gconstpointer data)
{
  g_assert_false (run (self, "a = Bad\n b = Bad\n s = Sub(a, b)"));
  g_assert_error (self->error, PL_ERROR, PL_ERROR_UNSUPPORTED);
  g_assert_cmpstr (self->error->message, ==, "refused 1");
  assert_log (self, "");
}

static void
test_endless_rule (Fixture *self, gconstpointer data)
{
  g_assert_false (run (self, "a = Spin"));
  g_assert_error (self->error, PL_ERROR, PL_ERROR_COMPILE);
  g_assert_nonnull (strstr (self->error->message, "“spin”"));
}

static void
test_long_chains (Fixture *self, gconstpointer op)
{
  g_autoptr (GString) text = g_string_new ("1 = Input\n");

  for (guint id = 2; id <= 100001; id++)
    g_string_append_printf (text, "%u = %s(%u)\n", id, (const char *) op, id - 1);
  assert_rewrites (self, text->str, "%1 = Input\n");
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*test) (Fixture *self, gconstpointer data);
    const char *data;
  } tests[] = {
    { "replacement-takes-the-id", test_replacement_takes_the_id },
    { "new-nodes-are-visited", test_new_nodes_are_visited },
    { "origins-of-replaced-nodes", test_origins_of_replaced_nodes },
    { "forwarding-gives-no-origins", test_forwarding_gives_no_origins },
    { "bequeath", test_bequeath },
    { "merge", test_merge },
    { "erase", test_erase },
    { "budget", test_budget },
    { "levels-and-disabled-rules", test_levels_and_disabled_rules },
    { "users-first", test_users_first },
    { "remarks", test_remarks },
    { "failure-ends-the-pass", test_failure_ends_the_pass },
    { "endless-rule", test_endless_rule },
    { "long-chain-of-rewrites", test_long_chains, "Neg" },
    { "long-chain-of-dead-nodes", test_long_chains, "Tmp" },
  };

  g_test_init (&argc, &argv, NULL);
  pl_op_intern ("Input")->flags = PL_OP_PINNED;
  pl_op_intern ("Const")->flags = PL_OP_CONSTANT;
  for (guint i = 0; i < G_N_ELEMENTS (tests); i++)
    {
      g_autofree char *path = g_strconcat ("/core/rewrite/", tests[i].name, NULL);

      g_test_add (path, Fixture, tests[i].data, set_up, tests[i].test, tear_down);
    }
  return g_test_run ();
}
