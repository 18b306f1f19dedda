#include "core/profile/pl-rollup.h"

#include "core/tree/pl-modules.h"

double
pl_profile_get_total_ms (const Pl__Profile *profile)
{
  double total = 0;

  for (gsize i = 0; i < profile->n_steps; i++)
    total += profile->steps[i]->ms;
  return total;
}

double *
pl_profile_get_source_ms (const Pl__Profile *profile, const Pl__Model *model)
{
  double *times = g_new0 (double, model->n_sources + 1);

  for (gsize i = 0; i < profile->n_steps; i++)
    for (gsize k = 0; k < profile->steps[i]->n_sources; k++)
      times[profile->steps[i]->sources[k]] += profile->steps[i]->ms * profile->steps[i]->shares[k];
  return times;
}

typedef struct
{
  GArray *rows;
  GHashTable *by_name; /* → index + 1 */
} Table;

static PlRollupRow *
add_row (Table *self, const char *name, const char *detail)
{
  PlRollupRow row = { .name = g_strdup (name),
                      .detail = detail,
                      .sources = g_array_new (FALSE, FALSE, sizeof (guint32)) };

  g_array_append_val (self->rows, row);
  return &g_array_index (self->rows, PlRollupRow, self->rows->len - 1);
}

static PlRollupRow *
ensure_row (Table *self, const char *name, const char *detail)
{
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (self->by_name, name));
  PlRollupRow *row =
      place ? &g_array_index (self->rows, PlRollupRow, place - 1) : add_row (self, name, detail);

  if (!place)
    g_hash_table_insert (self->by_name, row->name, GUINT_TO_POINTER (self->rows->len));
  return row;
}

static void
add_source (PlRollupRow *row, guint32 source, double ms)
{
  row->ms += ms;
  row->count++;
  g_array_append_val (row->sources, source);
}

/* Nodes outside every module get the row whose name is empty. */
static void
add_to_modules (Table *self, const PlModules *modules, guint32 source, double ms)
{
  guint module = modules->of_source[source];

  do
    add_source (ensure_row (self, modules->modules[module].path, ""), source, ms);
  while ((module = modules->modules[module].parent) != PL_MODULE_ROOT);
}

static void
add_sources (Table *self, const Pl__Profile *profile, const Pl__Model *model, PlRollupKind kind)
{
  g_autofree double *times = pl_profile_get_source_ms (profile, model);
  g_autoptr (PlModules) modules = kind == PL_ROLLUP_MODULE ? pl_modules_new (model) : NULL;

  for (guint32 i = 0; i < model->n_sources; i++)
    {
      const Pl__Source *source = model->sources[i];

      if (times[i] <= 0)
        continue;
      if (modules)
        add_to_modules (self, modules, i, times[i]);
      else
        add_source (kind == PL_ROLLUP_OP ? ensure_row (self, source->op, "")
                                         : add_row (self, source->name, source->op),
                    i, times[i]);
    }
}

static int
compare_sources (gconstpointer a, gconstpointer b)
{
  guint32 left = *(const guint32 *) a, right = *(const guint32 *) b;

  return (left > right) - (left < right);
}

static void
sort_without_repeats (GArray *sources)
{
  guint kept = 0;

  g_array_sort (sources, compare_sources);
  for (guint i = 0; i < sources->len; i++)
    if (kept == 0 || g_array_index (sources, guint32, i) != g_array_index (sources, guint32, kept - 1))
      g_array_index (sources, guint32, kept++) = g_array_index (sources, guint32, i);
  g_array_set_size (sources, kept);
}

static void
add_steps (Table *self, const Pl__Profile *profile)
{
  for (gsize i = 0; i < profile->n_steps; i++)
    {
      const Pl__Step *step = profile->steps[i];
      PlRollupRow *row = ensure_row (self, step->name, step->device);

      row->ms += step->ms;
      row->flops += step->flops;
      row->count++;
      g_array_append_vals (row->sources, step->sources, (guint) step->n_sources);
    }
  for (guint i = 0; i < self->rows->len; i++)
    sort_without_repeats (g_array_index (self->rows, PlRollupRow, i).sources);
}

static int
slowest_first (gconstpointer a, gconstpointer b)
{
  const PlRollupRow *left = a, *right = b;

  return left->ms < right->ms ? 1 : left->ms > right->ms ? -1 : strcmp (left->name, right->name);
}

static void
clear_row (gpointer data)
{
  PlRollupRow *row = data;

  g_free (row->name);
  g_array_unref (row->sources);
}

GArray *
pl_rollup_new (const Pl__Profile *profile, const Pl__Model *model, PlRollupKind kind)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  Table table = { g_array_new (FALSE, FALSE, sizeof (PlRollupRow)), by_name };

  g_array_set_clear_func (table.rows, clear_row);
  if (kind == PL_ROLLUP_KERNEL)
    add_steps (&table, profile);
  else
    add_sources (&table, profile, model, kind);
  g_array_sort (table.rows, slowest_first);
  return table.rows;
}
