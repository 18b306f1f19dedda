#include "core/profile/pl-blocks.h"

/* conv1 to conv3 are different parts of one block, and layer1 to layer4 differ in size. */
#define FEWEST_NUMBERED_SIBLINGS 5

static char *
cut_number (const char *path)
{
  gsize length = strlen (path);

  while (length > 0 && g_ascii_isdigit (path[length - 1]))
    length--;
  return g_strndup (path, length);
}

static GHashTable *
count_stems (const PlModules *modules)
{
  GHashTable *counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 1; i < modules->n_modules; i++)
    {
      char *stem = cut_number (modules->modules[i].path);

      g_hash_table_insert (counts, stem,
                           GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, stem)) + 1));
    }
  return counts;
}

GStrv
pl_blocks_find_patterns (const PlModules *modules)
{
  g_autoptr (GHashTable) counts = count_stems (modules);
  GStrv patterns = g_new0 (char *, modules->n_modules + 1);

  patterns[PL_MODULE_ROOT] = g_strdup ("");
  for (guint i = 1; i < modules->n_modules; i++)
    {
      const PlModule *module = &modules->modules[i];
      gsize own = strlen (modules->modules[module->parent].path);
      g_autofree char *stem = cut_number (module->path);
      gboolean is_number = !*stem || g_str_has_suffix (stem, ".");
      gboolean is_repeated =
          !g_str_equal (stem, module->path)
          && (is_number || GPOINTER_TO_UINT (g_hash_table_lookup (counts, stem)) >= FEWEST_NUMBERED_SIBLINGS);

      patterns[i] = g_strconcat (patterns[module->parent], (is_repeated ? stem : module->path) + own,
                                 is_repeated ? "*" : "", NULL);
    }
  return patterns;
}
