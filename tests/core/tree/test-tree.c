#include "core/export/pl-export.h"
#include "core/tree/pl-outline.h"
#include "tests/core/support/pl-fixture.h"

static const char *const resnet_sources[] = { "pool:MaxPool:maxpool",
                                              "c1:Conv:layer1.0.conv1",
                                              "r1:Relu:layer1.0.relu",
                                              "c2:Conv:layer1.0.conv2",
                                              "add:Add:layer1.0",
                                              "r2:Relu:layer1.0.relu",
                                              NULL };

/* One basic block of a ResNet: as imported, then with its first Relu merged away. */
static PlFixture *
make_block (void)
{
  PlFixture *fixture = pl_fixture_new (resnet_sources);

  pl_fixture_unite (fixture, 2, 3);
  pl_fixture_add_stage (fixture, "import", "graph",
                        "1 = Input \"x\" : f32[4]\n"
                        "2 = Const \"w\"\n"
                        "3 = MaxPool(1) from 1\n"
                        "4 = Conv(3, 2, _) {group=2} from 2\n"
                        "5 = Relu(4) from 3\n"
                        "6 = Conv(5, 2) from 4\n"
                        "7 = Add(6, 3) from 5\n"
                        "8 = Relu(7) from 6\n"
                        "9 = Output \"y\" (8)\n");
  pl_fixture_add_stage (fixture, "merge", "graph",
                        "1 = Input \"x\" : f32[4]\n"
                        "10 = Const \"packed\"\n"
                        "3 = MaxPool(1) from 1\n"
                        "5 = ConvRelu(3, 10) from 7\n"
                        "6 = Conv(5, 10) from 4\n"
                        "7 = Add(6, 3) from 5\n"
                        "8 = Relu(7) from 6\n"
                        "9 = Output \"y\" (8)\n");
  return fixture;
}

static PlFixture *
make_one (const char *level, const char *text)
{
  PlFixture *fixture = pl_fixture_new (NULL);

  pl_fixture_add_stage (fixture, "only", level, text);
  return fixture;
}

static void
assert_tree (PlFixture *fixture, PlExportFormat format, const char *expected)
{
  const char *path = pl_fixture_get_path (fixture, "tree.txt");
  g_autofree char *text = NULL;

  g_assert_true (pl_export_stage_to_path (pl_fixture_load (fixture, 0), NULL, format, path, NULL));
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, expected);
}

/* Every node has exactly one row of its own, and rows nest as they say. Returns the greatest depth. */
static guint
assert_complete (const PlTree *tree)
{
  guint own_rows = 0, deepest = 0;

  for (guint i = 0; i < pl_tree_get_n_rows (tree); i++)
    {
      const PlRow *row = pl_tree_get_row (tree, i);

      if (row->kind != PL_ROW_MODULE && !row->is_repeat)
        {
          g_assert_cmpuint (pl_tree_find (tree, row->id), ==, i);
          own_rows++;
        }
      if (row->parent != PL_ROW_NONE)
        {
          g_assert_cmpuint (pl_tree_get_row (tree, row->parent)->depth + 1, ==, row->depth);
          g_assert_cmpuint (pl_tree_get_row (tree, row->parent)->end, >=, row->end);
        }
      deepest = MAX (deepest, row->depth);
    }
  g_assert_cmpuint (own_rows, ==, pl_stage_get_n_nodes (pl_tree_get_stage (tree)->nodes));
  return deepest;
}

static void
test_modules (void)
{
  g_autoptr (PlFixture) fixture = make_block ();

  assert_tree (fixture, PL_EXPORT_TREE,
               "[1] Input(x) : f32[4]\n"
               "[3] MaxPool\n"
               "└── [1] Input(x) : f32[4]\n"
               "layer1.0\n"
               "  [8] Relu\n"
               "  └── [7] Add\n"
               "      ├── [6] Conv\n"
               "      │   ├── [5] Relu\n"
               "      │   │   └── [4] Conv(group=2)\n"
               "      │   │       ├── [3] → MaxPool (see above)\n"
               "      │   │       └── [2] Const(w)\n"
               "      │   └── [2] Const(w)\n"
               "      └── [3] → MaxPool (see above)\n"
               "[9] Output(y)\n"
               "└── [8] → Relu (see above)\n");
}

static void
test_full (void)
{
  g_autoptr (PlFixture) fixture = make_one ("graph", "c = Const\n a = Neg(c)\n b = Mul(a, a)\n");

  assert_tree (fixture, PL_EXPORT_TREE,
               "[3] Mul\n"
               "├── [2] Neg\n"
               "│   └── [1] Const\n"
               "└── [2] → Neg (see above)\n");
  assert_tree (fixture, PL_EXPORT_FULL,
               "[3] Mul\n"
               "├── [2] Neg\n"
               "│   └── [1] Const\n"
               "└── [2] Neg\n"
               "    └── [1] Const\n");
}

static void
test_regions (void)
{
  g_autoptr (PlFixture) fixture = make_one ("graph", "1 = Const\n"
                                                     "2 = Neg(1)\n"
                                                     "3 = Exp(2) in 6\n"
                                                     "4 = Abs(3) in 6\n"
                                                     "5 = Add(3, 4) in 6\n"
                                                     "6 = Region(5)\n"
                                                     "7 = Region(2)\n"
                                                     "8 = If(1, 6, 7)\n"
                                                     "9 = Param in 6\n");

  assert_tree (fixture, PL_EXPORT_TREE,
               "[2] Neg\n"
               "└── [1] Const\n"
               "[8] If\n"
               "├── [1] Const\n"
               "├── [6] Region\n"
               "│   ├── [9] Param\n"
               "│   ├── [3] Exp\n"
               "│   │   └── [2] → Neg (see above)\n"
               "│   └── [5] Add\n"
               "│       ├── [3] → Exp (see above)\n"
               "│       └── [4] Abs\n"
               "│           └── [3] → Exp (see above)\n"
               "└── [7] Region\n"
               "    └── [2] → Neg (see above)\n");
}

static void
test_kernels (void)
{
  g_autoptr (PlFixture) fixture = make_one ("loop", "1 = Const\n"
                                                    "2 = Call(20, 1)\n"
                                                    "3 = Call(20, 2)\n"
                                                    "10 = Range in 20\n"
                                                    "11 = Load(10) in 20\n"
                                                    "13 = Store(11) {to=0} in 20\n"
                                                    "12 = Store(11) {to=1} in 20\n"
                                                    "14 = For(10, 13, 12) in 20\n"
                                                    "20 = Kernel \"copy_0\" (14)\n");

  assert_tree (fixture, PL_EXPORT_TREE,
               "[20] Kernel copy_0\n"
               "  [14] For\n"
               "  ├── [10] Range\n"
               "  ├── [11] Load\n"
               "  │   └── [10] Range\n"
               "  ├── [13] Store(to=0)\n"
               "  │   └── [11] → Load (see above)\n"
               "  └── [12] Store(to=1)\n"
               "      └── [11] → Load (see above)\n"
               "[2] Call(copy_0)\n"
               "├── [20] → copy_0 (see above)\n"
               "└── [1] Const\n"
               "[3] Call(copy_0)\n"
               "├── [20] → copy_0 (see above)\n"
               "└── [2] → Call(copy_0) (see above)\n");
}

/* The second kernel's member has the lowest id, and its nest lists its range last. */
static void
test_kernel_order (void)
{
  g_autoptr (PlFixture) fixture = make_one ("loop", "1 = Store in 8\n"
                                                    "2 = Range in 8\n"
                                                    "3 = Nest(1, 2) in 8\n"
                                                    "8 = Kernel \"second\" (3)\n"
                                                    "9 = Kernel \"first\"\n"
                                                    "5 = Call(9)\n"
                                                    "4 = Call(8, 5)\n");

  assert_tree (fixture, PL_EXPORT_TREE,
               "[9] Kernel first\n"
               "[5] Call(first)\n"
               "└── [9] → first (see above)\n"
               "[8] Kernel second\n"
               "  [3] Nest\n"
               "  ├── [2] Range\n"
               "  └── [1] Store\n"
               "[4] Call(second)\n"
               "├── [8] → second (see above)\n"
               "└── [5] → Call(first) (see above)\n");
}

static void
test_listing (void)
{
  g_autoptr (PlFixture) fixture = make_one ("llvm", "2 = load \"%a = load ptr\" in 9\n"
                                                    "1 = ret \"ret %a\" (2) in 9\n"
                                                    "3 = Block \"entry:\" (2, 1) in 9\n"
                                                    "4 = Function \"define @k\" (3) in 9\n"
                                                    "9 = Kernel \"k\" (4)\n");

  assert_tree (fixture, PL_EXPORT_TREE,
               "[9] Kernel k\n"
               "  [4] define @k\n"
               "    [3] entry:\n"
               "      [2] %a = load ptr\n"
               "      [1] ret %a\n");
}

/* @line has the new id and the one before it as its first two arguments. */
static void
assert_long_chain (const char *line, const char *end, guint max_depth)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (PlFixture) fixture = NULL;
  g_autoptr (PlTree) tree = NULL;

  g_string_append_printf (text, "1 = Const%s\n", *end ? " in 200000" : "");
  for (guint id = 2; id <= 100000; id++)
    g_string_append_printf (text, line, id, id - 1);
  fixture = make_one ("graph", g_string_append (text, end)->str);
  tree = pl_tree_new (pl_fixture_load (fixture, 0), PL_TREE_COMPACT, NULL);
  g_assert_cmpuint (assert_complete (tree), <=, max_depth);
  g_assert_cmpuint (pl_tree_get_n_rows (tree), <=, 300000);
}

static void
test_long_chains (void)
{
  assert_long_chain ("%u = Neg(%u)\n", "", 8);
  assert_long_chain ("%1$u = Add(%2$u, %2$u)\n", "", 8);
  assert_long_chain ("%u = Neg(%u) in 200000\n", "200000 = Region(100000)\n", 9);
  assert_long_chain ("%u = For(%u)\n", "", 110);
}

/* No compiler makes these, but a file can hold them. */
static void
test_random_stages (void)
{
  static const char *const ops[] = { "Add", "Const", "For", "Region", "Kernel", "Call", "Input", "Add" };

  for (guint32 seed = 0; seed < 100; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (GString) text = g_string_new ("1 = Const\n");
      g_autoptr (PlFixture) fixture = NULL;

      for (int id = 2; id <= 40; id++)
        {
          g_string_append_printf (text, "%d = %s(%d, %d)", id,
                                  ops[g_rand_int_range (random, 0, G_N_ELEMENTS (ops))], id - 1,
                                  g_rand_int_range (random, 1, id));
          if (id < 40 && g_rand_boolean (random))
            g_string_append_printf (text, " in %d", g_rand_int_range (random, id + 1, 41));
          g_string_append (text, "\n");
        }
      fixture = make_one ("graph", text->str);
      for (PlTreeStyle style = PL_TREE_COMPACT; style <= PL_TREE_USERS; style++)
        {
          g_autoptr (PlTree) tree = pl_tree_new (pl_fixture_load (fixture, 0), style, NULL);

          assert_complete (tree);
        }
    }
}

static void
test_folds (void)
{
  g_autoptr (PlFixture) fixture = make_block ();
  g_autoptr (PlTree) tree = pl_tree_new (pl_fixture_load (fixture, 0), PL_TREE_COMPACT, NULL);
  g_autoptr (PlTree) next = pl_tree_new (pl_fixture_load (fixture, 1), PL_TREE_COMPACT, NULL);
  g_autoptr (PlFolds) folds = pl_folds_new ();
  g_autoptr (PlOutline) outline = pl_outline_new (tree, folds);
  g_autoptr (PlOutline) stepped = NULL;
  guint heading = 3;

  g_assert_cmpstr (pl_tree_get_module (tree, heading), ==, "layer1.0");
  g_assert_cmpuint (pl_outline_get_n_visible (outline), ==, 15);
  g_assert_cmpint (pl_outline_set_folded (outline, pl_tree_find (tree, 6), TRUE), ==, -5);
  g_assert_cmpint (pl_outline_set_folded (outline, heading, TRUE), ==, -4);
  g_assert_cmpuint (pl_outline_get_position (outline, pl_tree_find (tree, 4)), ==, heading);
  g_assert_cmpuint (pl_outline_get_row (outline, heading + 1), ==, pl_tree_find (tree, 9));

  stepped = pl_outline_new (next, folds);
  g_assert_true (pl_outline_is_folded (stepped, heading));
  g_assert_true (pl_outline_is_folded (stepped, pl_tree_find (next, 6)));

  g_assert_cmpuint (pl_outline_reveal (outline, pl_tree_find (tree, 4)), ==, 9);
  pl_outline_set_all_folded (outline, TRUE);
  g_assert_cmpuint (pl_outline_get_n_visible (outline), ==, 4);
}

static void
test_merged_rows (void)
{
  g_autoptr (PlFixture) fixture =
      make_one ("graph", "1 = Input\n"
                         "2 = Const {value=2.0}\n"
                         "3 = Conv(1) {dilations=[1,1], strides=[1,2], kernel_shape=[3,3]} in 5\n"
                         "4 = Pow(3, 2) in 5\n"
                         "5 = Region(4)\n"
                         "6 = Fused(5)\n");
  g_autoptr (PlTree) tree = pl_tree_new (pl_fixture_load (fixture, 0), PL_TREE_COMPACT, NULL);
  g_autoptr (PlFolds) folds = pl_folds_new ();
  g_autoptr (PlOutline) outline = pl_outline_new (tree, folds);

  assert_tree (fixture, PL_EXPORT_TREE,
               "[1] Input\n"
               "[6] Fused\n"
               "└── [4] Pow(·, 2.0)\n"
               "    └── [3] Conv(kernel_shape=[3,3], strides=[1,2])\n"
               "        └── [1] Input\n");
  g_assert_cmpuint (pl_outline_get_n_visible (outline), ==, 5);
  g_assert_cmpuint (pl_outline_get_position (outline, pl_tree_find (tree, 5)), ==, 1);
  g_assert_cmpuint (pl_outline_get_position (outline, pl_tree_find (tree, 2)), ==, 2);
}

/* 100 blocks of four nodes in a chain. The third block has another operator, and the fourth other wiring. */
static void
test_large_model (void)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) text = g_string_new ("1 = Input\n");
  g_autoptr (PlFolds) folds = pl_folds_new ();
  g_autoptr (PlFixture) fixture = NULL;
  g_autoptr (PlTree) tree = NULL;
  g_autoptr (PlOutline) outline = NULL;
  const char *expected[] = { NULL, "layers.0", NULL, NULL, "layers.0" };

  for (guint i = 0; i < 400; i++)
    {
      g_ptr_array_add (sources, g_strdup_printf ("n%u:Add:model.layers.%u", i, i / 4));
      g_string_append_printf (text, "%u = %s(%u, %u) from %u\n", i + 2, i == 9 ? "Mul" : "Add", i + 1,
                              i == 15 ? i : i + 1, i + 1);
    }
  g_ptr_array_add (sources, NULL);
  fixture = pl_fixture_new ((const char *const *) sources->pdata);
  pl_fixture_add_stage (fixture, "import", "graph", text->str);
  tree = pl_tree_new (pl_fixture_load (fixture, 0), PL_TREE_COMPACT, NULL);
  outline = pl_outline_new (tree, folds);

  /* The input, the heading of all the layers, and one for each. */
  g_assert_cmpuint (pl_outline_get_n_visible (outline), ==, 102);
  for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpstr (pl_tree_get_same_as (tree, pl_outline_get_row (outline, i + 2)), ==, expected[i]);
  pl_outline_set_all_folded (outline, FALSE);
  g_assert_cmpuint (pl_outline_get_n_visible (outline), ==, pl_tree_get_n_rows (tree));
}

static PlId
follow (const PlTree *to, const PlTree *from, PlId id)
{
  return pl_tree_get_row (to, pl_tree_find_corresponding (to, from, pl_tree_find (from, id)))->id;
}

static void
test_selection (void)
{
  g_autoptr (PlFixture) fixture = make_block ();
  g_autoptr (PlTree) tree = pl_tree_new (pl_fixture_load (fixture, 0), PL_TREE_COMPACT, NULL);
  g_autoptr (PlTree) next = pl_tree_new (pl_fixture_load (fixture, 1), PL_TREE_COMPACT, NULL);
  guint n_users;
  const PlId *users = pl_tree_get_users (tree, 3, &n_users);

  g_assert_cmpmem (users, n_users * sizeof *users, ((PlId[]) { 4, 7 }), 2 * sizeof *users);
  g_assert_cmpuint (follow (next, tree, 7), ==, 7);
  g_assert_cmpuint (follow (next, tree, 4), ==, 5); /* by origin */
  g_assert_cmpuint (follow (next, tree, 2), ==, 5); /* a weight, by its user */
  g_assert_cmpstr (pl_tree_get_module (next, pl_tree_find_corresponding (next, tree, 3)), ==, "layer1.0");
  g_assert_cmpuint (pl_tree_find_source (next, 1), ==, pl_tree_find (next, 5));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/core/tree/modules", test_modules);
  g_test_add_func ("/core/tree/full", test_full);
  g_test_add_func ("/core/tree/regions", test_regions);
  g_test_add_func ("/core/tree/kernels", test_kernels);
  g_test_add_func ("/core/tree/kernel-order", test_kernel_order);
  g_test_add_func ("/core/tree/listing", test_listing);
  g_test_add_func ("/core/tree/long-chains", test_long_chains);
  g_test_add_func ("/core/tree/random-stages", test_random_stages);
  g_test_add_func ("/core/tree/merged-rows", test_merged_rows);
  g_test_add_func ("/core/tree/large-model", test_large_model);
  g_test_add_func ("/core/tree/folds", test_folds);
  g_test_add_func ("/core/tree/selection", test_selection);
  return g_test_run ();
}
