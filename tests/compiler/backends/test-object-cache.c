#include "compiler/backends/llvm/pl-object-cache.h"

#include <glib/gstdio.h>
#include <utime.h>

static char *
path_of (const char *key)
{
  return g_build_filename (g_get_user_cache_dir (), "passlens", "objects", key, NULL);
}

static void
store (const char *key, time_t when)
{
  g_autoptr (GBytes) object = g_bytes_new_static ("machine code", 12);
  g_autofree char *path = path_of (key);

  pl_object_cache_write (key, object);
  g_assert_cmpint (g_utime (path, &(struct utimbuf) { when, when }), ==, 0);
}

static gboolean
holds (const char *key)
{
  g_autoptr (GBytes) object = pl_object_cache_read (key);

  if (object)
    g_assert_cmpmem (g_bytes_get_data (object, NULL), g_bytes_get_size (object), "machine code", 12);
  return object != NULL;
}

static void
test_damage_is_a_miss (void)
{
  g_autofree char *path = path_of ("a");
  g_autofree char *other = path_of ("b");
  g_autofree char *entry = NULL;
  gsize size;

  store ("a", 1000);
  g_assert_true (holds ("a"));
  g_assert_true (g_file_get_contents (path, &entry, &size, NULL));
  g_assert_true (g_file_set_contents (other, entry, (gssize) size, NULL));
  g_assert_false (holds ("b"));
  g_assert_true (g_file_set_contents (path, entry, (gssize) size - 1, NULL));
  g_assert_false (holds ("a"));
  store ("a", 1000);
  g_assert_true (holds ("a"));
}

static void
test_the_least_used_go_first (void)
{
  store ("oldest", 1000);
  store ("older", 2000);
  store ("newest", 3000);
  g_assert_true (holds ("oldest"));
  pl_object_cache_trim (200);
  g_assert_true (holds ("oldest"));
  g_assert_false (holds ("older"));
  g_assert_true (holds ("newest"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/compiler/object-cache/damage-is-a-miss", test_damage_is_a_miss);
  g_test_add_func ("/compiler/object-cache/the-least-used-go-first", test_the_least_used_go_first);
  return g_test_run ();
}
