/* The arithmetic on profiles: spreads, blocks, comparisons, rooflines and the memory plan. */
#include "core/document/pl-record.h"
#include "core/profile/pl-report.h"
#include "core/profile/pl-roofline.h"
#include "core/profile/pl-statistics.h"
#include "core/profile/pl-time-change.h"

#include <math.h>

#define MOST_NODES 12
#define assert_near(actual, expected) g_assert_cmpfloat_with_epsilon (actual, expected, 1e-6)

/* A model whose nodes are named after their modules, and each a step of its own. */
typedef struct
{
  Pl__Model model;
  Pl__Profile profile;
  Pl__Source sources[MOST_NODES], *source_list[MOST_NODES];
  Pl__Step steps[MOST_NODES], *step_list[MOST_NODES];
  uint32_t indices[MOST_NODES];
  double whole;
} Timed;

static void
timed_init (Timed *self)
{
  *self = (Timed) { PL__MODEL__INIT, PL__PROFILE__INIT, .whole = 1 };
  self->model.sources = self->source_list;
  self->profile.steps = self->step_list;
  self->profile.runs = 25;
}

static Pl__Step *
add_node (Timed *self, const char *name, double ms, double spread_ms)
{
  gsize i = self->model.n_sources++;
  Pl__Step *step = self->step_list[self->profile.n_steps++] = &self->steps[i];

  pl__source__init (self->source_list[i] = &self->sources[i]);
  self->sources[i].name = self->sources[i].module = (char *) name;
  self->indices[i] = (uint32_t) i;
  pl__step__init (step);
  step->name = (char *) name;
  step->device = (char *) "cpu";
  step->ms = ms;
  step->spread_ms = spread_ms;
  step->n_sources = step->n_shares = 1;
  step->sources = &self->indices[i];
  step->shares = &self->whole;
  self->profile.instrumented_ms = self->profile.plain_ms += ms;
  return step;
}

static const PlRollupRow *
find_row (const GArray *rows, const char *name)
{
  for (guint i = 0; i < rows->len; i++)
    if (g_str_equal (g_array_index (rows, PlRollupRow, i).name, name))
      return &g_array_index (rows, PlRollupRow, i);
  g_error ("There is no row “%s”", name);
}

static void
test_estimate (void)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (double));

  assert_near (pl_estimate (times).median, 0);
  g_array_append_vals (times, (double[]) { 1000, 3, 1, 4, 2 }, 5);
  assert_near (pl_estimate (times).median, 3);
  assert_near (pl_estimate (times).spread, 2);
  g_array_set_size (times, 4);
  assert_near (pl_estimate (times).median, 2.5);
  assert_near (pl_estimate (times).spread, 1.5);
}

static gboolean
is_noisy (const Pl__Profile *profile)
{
  g_autofree char *noise = pl_profile_describe_noise (profile);

  return noise != NULL;
}

static void
test_noise (void)
{
  Timed timed;

  timed_init (&timed);
  add_node (&timed, "a", 10, 0);
  timed.profile.plain_spread_ms = 0.9;
  g_assert_false (is_noisy (&timed.profile));
  timed.profile.plain_spread_ms = 1.1;
  g_assert_true (is_noisy (&timed.profile));
  timed.profile.plain_spread_ms = 0;
  timed.profile.instrumented_ms = 12;
  g_assert_true (is_noisy (&timed.profile));
}

static void
test_blocks (void)
{
  static const char *const names[] = { "layers.0.fc1", "layers.0.fc2", "layers.11.fc2", "7",    "d1.x",
                                       "d2.x",         "d3.x",         "d4.x",          "d10.x" };
  g_autoptr (GArray) rows = NULL;
  Timed timed;

  timed_init (&timed);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    add_node (&timed, names[i], 1 << i, 0);
  rows = pl_rollup_new (&timed.profile, &timed.model, PL_ROLLUP_BLOCK);
  assert_near (find_row (rows, "layers.*")->ms, 1 + 2 + 4);
  assert_near (find_row (rows, "layers.*.fc2")->ms, 2 + 4);
  assert_near (find_row (rows, "*")->ms, 8);
  g_assert_cmpuint (find_row (rows, "d*.x")->count, ==, 5);
}

static void
test_comparison (void)
{
  g_autoptr (GArray) nodes = NULL, modules = NULL, kernels = NULL;
  Timed before, after;
  PlTimes times = { &after.model, &after.profile, NULL, &before.model, &before.profile };

  timed_init (&before);
  timed_init (&after);
  add_node (&before, "m.steady", 10, 0.1);
  add_node (&before, "m.jumpy", 10, 8);
  add_node (&before, "m.gone", 3, 0);
  add_node (&after, "m.new", 1, 0);
  add_node (&after, "m.jumpy", 12, 8);
  add_node (&after, "m.steady", 12, 0.1)->name = (char *) "another kernel";
  nodes = pl_times_roll_up (&times, PL_ROLLUP_NODE);
  modules = pl_times_roll_up (&times, PL_ROLLUP_MODULE);
  kernels = pl_times_roll_up (&times, PL_ROLLUP_KERNEL);

  g_assert_cmpstr (g_array_index (nodes, PlRollupRow, 0).name, ==, "m.gone");
  g_assert_true (pl_time_change_exceeds (pl_row_get_change (find_row (nodes, "m.steady")), 0.19));
  g_assert_false (pl_time_change_exceeds (pl_row_get_change (find_row (nodes, "m.steady")), 0.21));
  g_assert_true (pl_time_change_is_noise (pl_row_get_change (find_row (nodes, "m.jumpy"))));
  g_assert_true (isinf (pl_time_change_get_ratio (pl_row_get_change (find_row (nodes, "m.new")))));
  assert_near (find_row (modules, "m")->before_ms, 23);
  assert_near (find_row (kernels, "another kernel")->before_ms, 10);

  g_assert_true (pl_time_change_exceeds (pl_times_compare_totals (&times), 0.05));
  after.profile.plain_spread_ms = 5;
  g_assert_false (pl_time_change_exceeds (pl_times_compare_totals (&times), 0.05));
  after.profile.runs = 2500;
  g_assert_true (pl_time_change_exceeds (pl_times_compare_totals (&times), 0.05));
}

static void
test_roofline (void)
{
  Pl__Bandwidth cache = { PROTOBUF_C_MESSAGE_INIT (&pl__bandwidth__descriptor), 1e5, 100 },
                memory = { cache.base, 1e7, 10 };
  Pl__Ceilings ceilings = { PROTOBUF_C_MESSAGE_INIT (&pl__ceilings__descriptor), 50, 100, 2,
                            (Pl__Bandwidth *[]) { &cache, &memory } };
  g_autoptr (GArray) rows = NULL;
  g_autoptr (GPtrArray) ranked = NULL;
  Pl__Step *step;
  Timed timed;

  timed_init (&timed);
  timed.profile.ceilings = &ceilings;
  add_node (&timed, "floats", 2.5, 0)->flops = 1e8;
  step = add_node (&timed, "pairs", 2, 0);
  step->flops = 1e8;
  step->multiplies_pairs = TRUE;
  add_node (&timed, "cached", 0.1, 0)->bytes = 6e6;
  for (int i = 0; i < 2; i++)
    {
      step = add_node (&timed, "streamed", 0.7, 0);
      step->bytes = step->weight_bytes = 6e6;
    }
  step = add_node (&timed, "offloaded", 9, 0);
  step->flops = 1e8;
  step->device = (char *) "opencl";

  rows = pl_rollup_new (&timed.profile, &timed.model, PL_ROLLUP_KERNEL);
  ranked = pl_roofline_rank (rows);
  assert_near (find_row (rows, "floats")->least_ms, 2);
  assert_near (find_row (rows, "pairs")->least_ms, 1);
  assert_near (find_row (rows, "cached")->least_ms, 0.06);
  assert_near (find_row (rows, "streamed")->least_ms, 1.2);
  g_assert_cmpuint (ranked->len, ==, 4);
  g_assert_cmpstr (((PlRollupRow *) ranked->pdata[0])->name, ==, "pairs");
}

static void
test_memory (void)
{
  static const guint plan[][3] = { { 0, 100, 2 }, { 100, 50, 2 }, { 150, 70, 3 }, { 0, 120, 3 } };
  Pl__Buffer buffers[G_N_ELEMENTS (plan)], *list[G_N_ELEMENTS (plan)];
  Pl__Report report = PL__REPORT__INIT;
  g_autoptr (GArray) alive = NULL;
  g_auto (PlMemoryUse) use = { 0 };

  for (report.buffers = list; report.n_buffers < G_N_ELEMENTS (plan); report.n_buffers++)
    {
      Pl__Buffer *buffer = list[report.n_buffers] = &buffers[report.n_buffers];

      pl__buffer__init (buffer);
      buffer->offset = plan[report.n_buffers][0];
      buffer->bytes = plan[report.n_buffers][1];
      buffer->last = plan[report.n_buffers][2];
    }
  pl_memory_use_init (&use, &report);
  alive = pl_memory_use_list_peak (&use, &report);
  g_assert_cmpmem (use.alive, 4 * sizeof (double), ((double[]) { 100, 150, 220, 190 }), 4 * sizeof (double));
  g_assert_cmpmem (alive->data, alive->len * sizeof (guint), ((guint[]) { 0, 2, 1 }), 3 * sizeof (guint));
  assert_near (use.blocks[0], 220);
}

static void
test_damaged_timeline (void)
{
  Pl__Timeline timeline = { PROTOBUF_C_MESSAGE_INIT (&pl__timeline__descriptor),
                            1,
                            1,
                            (char *) "",
                            1,
                            (uint32_t[]) { 0 },
                            1,
                            (uint32_t[]) { 0 },
                            1,
                            (double[]) { 0 },
                            1,
                            (double[]) { 1 } };
  Timed timed;
  Pl__Record record = { .kind_case = PL__RECORD__KIND_PROFILE, .profile = &timed.profile };

  timed_init (&timed);
  add_node (&timed, "a", 1, 0);
  timed.profile.timeline = &timeline;
  g_assert_true (pl_record_fits_model (&record, &timed.model));
  for (int fault = 0; fault < 4; fault++)
    {
      timeline.lanes[0] = fault == 0;
      timeline.steps[0] = fault == 1;
      timeline.ends[0] = fault == 2 ? NAN : 1;
      timeline.n_begins = fault != 3;
      g_assert_false (pl_record_fits_model (&record, &timed.model));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/core/times/estimate", test_estimate);
  g_test_add_func ("/core/times/noise", test_noise);
  g_test_add_func ("/core/times/blocks", test_blocks);
  g_test_add_func ("/core/times/comparison", test_comparison);
  g_test_add_func ("/core/times/roofline", test_roofline);
  g_test_add_func ("/core/times/memory", test_memory);
  g_test_add_func ("/core/times/damaged-timeline", test_damaged_timeline);
  return g_test_run ();
}
