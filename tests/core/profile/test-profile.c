#include "core/profile/pl-heat.h"
#include "core/profile/pl-placement.h"
#include "core/profile/pl-rollup.h"
#include "tests/core/support/pl-fixture.h"

#define assert_ms(actual, expected) g_assert_cmpfloat_with_epsilon (actual, expected, 1e-6)

/* Two calls of one kernel take 10 and 30 ms, and their convolutions 80% of that. */
static uint32_t sources[2][2] = { { 0, 1 }, { 2, 3 } };
static double shares[] = { 0.8, 0.2 };
static Pl__Step steps[2];
static Pl__Step *step_list[] = { &steps[0], &steps[1] };
static Pl__Profile profile = PL__PROFILE__INIT;

static void
make_profile (void)
{
  for (guint i = 0; i < 2; i++)
    {
      pl__step__init (&steps[i]);
      steps[i].node = 4 + 2 * i;
      steps[i].name = (char *) "conv_relu";
      steps[i].ms = 10 + 20 * i;
      steps[i].n_sources = steps[i].n_shares = 2;
      steps[i].sources = sources[i];
      steps[i].shares = shares;
    }
  profile.n_steps = 2;
  profile.steps = step_list;
}

static PlFixture *
make_compile (void)
{
  PlFixture *fixture =
      pl_fixture_new (PL_STRINGS ("c1:Conv:net.a", "r1:Relu:net.a", "c2:Conv:net.b", "r2:Relu:net.b"));

  pl_fixture_unite (fixture, 1, 2);
  pl_fixture_unite (fixture, 3, 4);
  pl_fixture_add_stage (fixture, "decompose", "graph",
                        "1 = Input\n"
                        "2 = Const from 1\n"
                        "7 = Pad(1) from 1\n"
                        "3 = Conv(7, 2) from 1\n"
                        "4 = Relu(3) from 2\n"
                        "5 = Conv(4, 2) from 3\n"
                        "6 = Relu(5) from 4\n");
  pl_fixture_add_stage (fixture, "fuse", "graph",
                        "1 = Input\n"
                        "3 = Conv(1) in 9 from 1\n"
                        "8 = Relu(3) in 9 from 2\n"
                        "9 = Region(8) from 5\n"
                        "4 = Fused(9) from 5\n"
                        "6 = ConvRelu(4) from 6\n");
  pl_fixture_add_stage (fixture, "split", "graph",
                        "1 = Input\n"
                        "10 = Param in 9\n"
                        "3 = Conv(10) in 9 from 1\n"
                        "8 = Relu(3) in 9 from 2\n"
                        "9 = Kernel \"conv_relu\" (8) from 5\n"
                        "4 = Call(9, 1) from 5\n"
                        "6 = Call(9, 4) from 6\n");
  pl_fixture_add_stage (fixture, "emit", "machine",
                        "21 = fma \"fma\" in 24 from 1\n"
                        "22 = max \"max\" in 24 from 2\n"
                        "23 = Block \"loop:\" (21, 22) in 24\n"
                        "24 = Kernel \"conv_relu\" (23) from 5\n");
  return fixture;
}

/* Also checks that the rows at the top add up to the whole run, so that nothing is counted twice. */
static PlHeat *
paint (PlFixture *fixture, guint index)
{
  g_autoptr (PlTree) tree = pl_tree_new (pl_fixture_load (fixture, index), PL_TREE_COMPACT, NULL);
  PlHeat *heat = pl_heat_new (&profile, tree);
  double total = 0;

  for (guint row = 0; row < pl_tree_get_n_rows (tree); row = pl_tree_get_row (tree, row)->end)
    total += pl_heat_get_subtree_ms (heat, row);
  assert_ms (total, 40);
  assert_ms (pl_heat_get_total_ms (heat), 40);
  return heat;
}

static void
test_heat_by_origin (void)
{
  g_autoptr (PlFixture) fixture = make_compile ();
  g_autoptr (PlHeat) heat = paint (fixture, 0);

  assert_ms (pl_heat_get_node_ms (heat, 2), 0);
  assert_ms (pl_heat_get_node_ms (heat, 7) + pl_heat_get_node_ms (heat, 3), 8);
  assert_ms (pl_heat_get_node_ms (heat, 4), 2);
  assert_ms (pl_heat_get_node_ms (heat, 5), 24);
  assert_ms (pl_heat_get_peak_ms (heat, PL_ROW_NODE), 24);
  assert_ms (pl_heat_get_peak_ms (heat, PL_ROW_MODULE), 40);
  g_assert_false (pl_heat_is_measured (heat, 5));
}

static void
test_heat_of_regions (void)
{
  g_autoptr (PlFixture) fixture = make_compile ();
  g_autoptr (PlHeat) heat = paint (fixture, 1);

  assert_ms (pl_heat_get_node_ms (heat, 3), 8);
  assert_ms (pl_heat_get_node_ms (heat, 9), 10);
  assert_ms (pl_heat_get_node_ms (heat, 4), 10);
  assert_ms (pl_heat_get_node_ms (heat, 6), 30);
}

static void
test_heat_of_kernels (void)
{
  g_autoptr (PlFixture) fixture = make_compile ();
  g_autoptr (PlHeat) calls = paint (fixture, 2);
  g_autoptr (PlHeat) listing = paint (fixture, 3);

  assert_ms (pl_heat_get_node_ms (calls, 4), 10);
  assert_ms (pl_heat_get_node_ms (calls, 6), 30);
  assert_ms (pl_heat_get_node_ms (calls, 9), 40);
  assert_ms (pl_heat_get_node_ms (calls, 3), 32);
  g_assert_true (pl_heat_is_measured (calls, 6));
  assert_ms (pl_heat_get_node_ms (listing, 24), 40);
  assert_ms (pl_heat_get_node_ms (listing, 22), 8);
}

static void
test_heat_by_samples (void)
{
  g_autoptr (PlFixture) fixture = make_compile ();
  g_autoptr (PlHeat) heat = NULL;
  Pl__Samples samples = { PROTOBUF_C_MESSAGE_INIT (&pl__samples__descriptor),
                          3,
                          3,
                          (uint32_t[]) { 21, 22, 999 },
                          3,
                          (double[]) { 10, 30, 5 } };

  profile.samples = (Pl__Samples *[]) { &samples };
  profile.n_samples = 1;
  heat = paint (fixture, 3);
  profile.n_samples = 0;
  profile.samples = NULL;
  g_assert_true (pl_heat_is_sampled (heat));
  assert_ms (pl_heat_get_node_ms (heat, 21), 10);
  assert_ms (pl_heat_get_node_ms (heat, 23), 40);
  assert_ms (pl_heat_get_part_inside (heat, 21, 10), 1.0 / 3);
}

static void
assert_rollup (const Pl__Model *model, PlRollupKind kind, const char *expected)
{
  g_autoptr (GArray) rows = pl_rollup_new (&profile, model, kind);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++)
    {
      const PlRollupRow *row = &g_array_index (rows, PlRollupRow, i);

      g_string_append_printf (text, "%s %s%.0f x%u;", row->name, row->is_shared ? "~" : "", row->ms,
                              row->count);
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_rollups (void)
{
  g_autoptr (PlFixture) fixture = make_compile ();
  const Pl__Model *model = pl_document_get_model (pl_fixture_open (fixture));

  assert_rollup (model, PL_ROLLUP_NODE, "c2 ~24 x1;c1 ~8 x1;r2 ~6 x1;r1 ~2 x1;");
  assert_rollup (model, PL_ROLLUP_OP, "Conv ~32 x2;Relu ~8 x2;");
  assert_rollup (model, PL_ROLLUP_KERNEL, "conv_relu 40 x2;");
  assert_rollup (model, PL_ROLLUP_MODULE, "net 40 x4;net.b 30 x2;net.a 10 x2;");
}

static void
test_placement (void)
{
  g_autoptr (PlFixture) fixture = make_compile ();
  PlLoadedStage *first = pl_fixture_load (fixture, 0), *split = pl_fixture_load (fixture, 2);
  Pl__Placed device = PL__PLACED__INIT, cpu = PL__PLACED__INIT, none = PL__PLACED__INIT;
  Pl__Placed *nodes[] = { &device, &none, &none, &cpu };
  Pl__Placement placement = PL__PLACEMENT__INIT;

  placement.target = device.device = (char *) "opencl";
  cpu.device = (char *) "cpu";
  none.device = (char *) "none";
  placement.n_nodes = G_N_ELEMENTS (nodes);
  placement.nodes = nodes;

  g_assert_null (pl_placement_find (&placement, first, pl_stage_get (first->nodes, 1)));
  g_assert_null (pl_placement_find (&placement, first, pl_stage_get (first->nodes, 2)));
  g_assert_true (pl_placement_find (&placement, split, pl_stage_get (split->nodes, 4)) == &device);
  g_assert_true (pl_placement_find (&placement, split, pl_stage_get (split->nodes, 6)) == &cpu);
  g_assert_cmpint (pl_placement_classify (&placement, &cpu), ==, PL_PLACED_FALLBACK);
  placement.target = cpu.device;
  g_assert_cmpint (pl_placement_classify (&placement, &cpu), ==, PL_PLACED_CPU);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  make_profile ();
  g_test_add_func ("/core/profile/heat-by-origin", test_heat_by_origin);
  g_test_add_func ("/core/profile/heat-of-regions", test_heat_of_regions);
  g_test_add_func ("/core/profile/heat-of-kernels", test_heat_of_kernels);
  g_test_add_func ("/core/profile/heat-by-samples", test_heat_by_samples);
  g_test_add_func ("/core/profile/rollups", test_rollups);
  g_test_add_func ("/core/profile/placement", test_placement);
  return g_test_run ();
}
