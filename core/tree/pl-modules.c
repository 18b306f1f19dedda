#include "core/tree/pl-modules.h"

typedef struct
{
  GArray *modules;
  GStringChunk *paths;
  GHashTable *by_path;
} Builder;

static guint
intern_one (Builder *self, const char *path, guint parent)
{
  gpointer index;
  PlModule module;

  if (g_hash_table_lookup_extended (self->by_path, path, NULL, &index))
    return GPOINTER_TO_UINT (index);
  module = (PlModule) { g_string_chunk_insert (self->paths, path), parent };
  g_hash_table_insert (self->by_path, (gpointer) module.path, GUINT_TO_POINTER (self->modules->len));
  g_array_append_val (self->modules, module);
  return self->modules->len - 1;
}

static guint
intern_with_ancestors (Builder *self, const char *path)
{
  guint index = GPOINTER_TO_UINT (g_hash_table_lookup (self->by_path, path));
  g_autofree char *prefix = NULL;
  char *dot;

  if (index != PL_MODULE_ROOT || !*path)
    return index;
  dot = prefix = g_strdup (path);
  for (guint depth = 0; dot && depth < PL_MAX_MODULE_DEPTH; depth++)
    {
      dot = strchr (dot + 1, '.');
      if (dot)
        *dot = '\0';
      index = intern_one (self, prefix, index);
      if (dot)
        *dot = '.';
    }
  return index;
}

PlModules *
pl_modules_new (const Pl__Model *model)
{
  g_autoptr (GHashTable) by_path = g_hash_table_new (g_str_hash, g_str_equal);
  Builder builder = { g_array_new (FALSE, FALSE, sizeof (PlModule)), g_string_chunk_new (4096), by_path };
  PlModules *self = g_new (PlModules, 1);

  intern_one (&builder, "", PL_MODULE_ROOT);
  self->of_source = g_new (guint, model->n_sources + 1);
  for (gsize i = 0; i < model->n_sources; i++)
    self->of_source[i] = intern_with_ancestors (&builder, model->sources[i]->module);
  self->paths = builder.paths;
  self->n_modules = builder.modules->len;
  self->modules = (PlModule *) g_array_free (builder.modules, FALSE);
  return self;
}

void
pl_modules_free (PlModules *self)
{
  g_string_chunk_free (self->paths);
  g_free (self->modules);
  g_free (self->of_source);
  g_free (self);
}
