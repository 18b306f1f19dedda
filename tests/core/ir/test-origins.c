#include "core/ir/pl-origins.h"

static void
test_unions (void)
{
  g_autoptr (PlOrigins) origins = pl_origins_new (5);
  PlOrigin left = pl_origins_unite (origins, 5, 3), right = pl_origins_unite (origins, 3, 2);
  PlOrigin all = pl_origins_unite (origins, left, right);
  g_autoptr (GArray) sources = pl_origins_flatten (origins, all);
  const guint32 expected[] = { 1, 2, 4 };

  g_assert_cmpmem (sources->data, sources->len * sizeof (guint32), expected, sizeof expected);
  g_assert_cmpint (pl_origins_first (origins, left), ==, 2);
  g_assert_cmpint (pl_origins_first (origins, all), ==, 1);
}

static void
test_needless_unions (void)
{
  g_autoptr (PlOrigins) origins = pl_origins_new (2);
  PlOrigin both = pl_origins_unite (origins, 1, 2);

  g_assert_cmpuint (pl_origins_unite (origins, 1, 1), ==, 1);
  g_assert_cmpuint (pl_origins_unite (origins, PL_ORIGIN_NONE, 2), ==, 2);
  g_assert_cmpuint (pl_origins_unite (origins, 2, PL_ORIGIN_NONE), ==, 2);
  g_assert_cmpuint (pl_origins_unite (origins, both, 1), ==, both);
  g_assert_cmpuint (pl_origins_get_end (origins), ==, 4);
}

static void
test_unknown (void)
{
  g_autoptr (PlOrigins) origins = pl_origins_new (2);
  g_autoptr (GArray) sources = pl_origins_flatten (origins, 3);

  g_assert_cmpuint (sources->len, ==, 0);
  g_assert_cmpint (pl_origins_first (origins, PL_ORIGIN_NONE), ==, -1);
  g_assert_false (pl_origins_append (origins, 1, 3));
  g_assert_false (pl_origins_append (origins, PL_ORIGIN_NONE, 1));
  g_assert_true (pl_origins_append (origins, 2, 1));
  g_assert_cmpint (pl_origins_first (origins, 3), ==, 0);
}

/* Each union holds the two before it, so there are exponentially many paths to a source. */
static void
test_deep_and_shared (void)
{
  g_autoptr (PlOrigins) origins = pl_origins_new (2);
  g_autoptr (GArray) sources = NULL;

  for (PlOrigin i = 1; i <= 200000; i++)
    g_assert_true (pl_origins_append (origins, i, i + 1));
  sources = pl_origins_flatten (origins, 200002);
  g_assert_cmpuint (sources->len, ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/core/ir/origins/unions", test_unions);
  g_test_add_func ("/core/ir/origins/needless-unions", test_needless_unions);
  g_test_add_func ("/core/ir/origins/unknown", test_unknown);
  g_test_add_func ("/core/ir/origins/deep-and-shared", test_deep_and_shared);
  return g_test_run ();
}
