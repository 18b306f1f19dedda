#include "app/cli/pl-commands.h"
#include "app/cli/pl-table.h"
#include "core/export/pl-style.h"

#include <glib/gi18n.h>

#define BAR_WIDTH 10

static void
add_row (PlJson *json, const Pl__Model *model, PlRollupKind kind, const PlRollupRow *row)
{
  pl_json_begin_object (json, NULL);
  pl_json_add_string (json,
                      kind == PL_ROLLUP_NODE ? "node"
                      : kind == PL_ROLLUP_OP ? "op"
                                             : "name",
                      row->name);
  if (kind == PL_ROLLUP_NODE)
    pl_json_add_string (json, "op", row->detail);
  pl_json_add_double (json, "ms", row->ms);
  if (kind != PL_ROLLUP_NODE)
    pl_json_add_int (json, kind == PL_ROLLUP_KERNEL ? "calls" : "count", row->count);
  if (kind == PL_ROLLUP_KERNEL)
    {
      pl_json_add_string (json, "device", row->detail);
      pl_json_add_double (json, "flops", row->flops);
      pl_json_add_sources (json, "origins", model, (const guint32 *) row->sources->data, row->sources->len);
    }
  pl_json_end_object (json);
}

static void
add_rollup (PlJson *json, const char *key, PlDocument *document, PlRollupKind kind)
{
  const Pl__Model *model = pl_document_get_model (document);
  g_autoptr (GArray) rows = pl_rollup_new (pl_document_get_profile (document), model, kind);

  pl_json_begin_array (json, key);
  for (guint i = 0; i < rows->len; i++)
    add_row (json, model, kind, &g_array_index (rows, PlRollupRow, i));
  pl_json_end_array (json);
}

/* Of steps that come from no node of the file. */
static double
find_unattributed_ms (const Pl__Profile *profile)
{
  double ms = 0;

  for (gsize i = 0; i < profile->n_steps; i++)
    ms += profile->steps[i]->n_sources ? 0 : profile->steps[i]->ms;
  return ms;
}

static void
print_json (const PlInvocation *self, const Pl__Profile *profile)
{
  PlJson json = { self->output };

  pl_json_begin_object (&json, NULL);
  pl_json_add_double (&json, "compile_ms", profile->compile_ms);
  pl_json_add_double (&json, "plain_ms", profile->plain_ms);
  pl_json_add_double (&json, "instrumented_ms", profile->instrumented_ms);
  pl_json_add_double (&json, "unattributed_ms", find_unattributed_ms (profile));
  pl_json_add_int (&json, "runs", profile->runs);
  pl_json_add_int (&json, "threads", profile->threads);
  pl_json_add_ports (&json, "inputs", profile->inputs, profile->n_inputs);
  add_rollup (&json, "kernels", self->document, PL_ROLLUP_KERNEL);
  add_rollup (&json, "ops", self->document, PL_ROLLUP_NODE);
  add_rollup (&json, "op_types", self->document, PL_ROLLUP_OP);
  add_rollup (&json, "modules", self->document, PL_ROLLUP_MODULE);
  pl_json_end_object (&json);
}

static void
print_conditions (const PlInvocation *self, const Pl__Profile *profile)
{
  const Pl__Placement *placement = pl_document_get_placement (self->document);
  g_autoptr (PlTable) table = pl_table_new ("ll");

  pl_invocation_print (self, PL_STYLE_BOLD,
                       ngettext ("Measured on Passlens’s own code, in %u run",
                                 "Measured on Passlens’s own code, as medians of %u runs", profile->runs),
                       profile->runs);
  for (gsize i = 0; i < profile->n_inputs; i++)
    {
      pl_table_add (table, "%s", i ? "" : _ ("Inputs"));
      pl_table_add (table, "%s : %s", profile->inputs[i]->name, profile->inputs[i]->type);
    }
  if (placement && *placement->device_name)
    {
      pl_table_add (table, "%s", _ ("Device"));
      pl_table_add (table, "%s", placement->device_name);
    }
  pl_table_add (table, "%s", _ ("Threads"));
  pl_table_add (table, "%u", profile->threads);
  pl_table_add (table, "%s", _ ("Compile"));
  pl_table_add (table, _ ("%.0f ms"), profile->compile_ms);
  pl_table_add (table, "%s", _ ("Run"));
  pl_table_add (table, _ ("%.3f ms plain, %.3f ms instrumented"), profile->plain_ms,
                profile->instrumented_ms);
  pl_table_print (table, self->colour, self->output);
}

/* Three cells: the time, its share of the total, and a bar against the slowest row. */
static void
add_time (PlTable *table, double ms, double total, double peak)
{
  g_autoptr (GString) bar = g_string_new (NULL);
  guint eighths = peak > 0 ? (guint) (MIN (ms / peak, 1) * 8 * BAR_WIDTH + 0.5) : 0;

  /* The block elements run from full, at U+2588, down to one eighth. */
  for (; eighths > 0; eighths -= MIN (eighths, 8))
    g_string_append_unichar (bar, 0x2590 - MIN (eighths, 8));
  pl_table_add (table, "%.3f", ms);
  pl_table_add (table, "%.1f%%", total > 0 ? 100 * ms / total : 0);
  pl_table_add (table, "%s", bar->str);
}

static void
add_kernel_cells (PlTable *table, const Pl__Model *model, const PlRollupRow *row)
{
  const char *first = row->sources->len ? model->sources[g_array_index (row->sources, guint32, 0)]->name : "";

  pl_table_add (table, "%s", row->name);
  pl_table_add (table, "%u", row->count);
  pl_table_add (table, "%s", row->detail);
  if (row->flops > 0 && row->ms > 0)
    pl_table_add (table, "%.1f", row->flops / row->ms / 1e6);
  else
    pl_table_add (table, "%s", "");
  if (row->sources->len > 1)
    pl_table_add (table, ngettext ("%s and %u other", "%s and %u others", row->sources->len - 1), first,
                  row->sources->len - 1);
  else
    pl_table_add (table, "%s", first);
}

static PlTable *
start_table (PlRollupKind kind)
{
  PlTable *table = pl_table_new (kind == PL_ROLLUP_KERNEL ? "rrllrlrl"
                                 : kind == PL_ROLLUP_NODE ? "rrlll"
                                                          : "rrlrl");

  if (kind == PL_ROLLUP_KERNEL)
    pl_table_add_header (table, _ ("ms"), _ ("Share"), "", _ ("Kernel"), _ ("Calls"), _ ("Device"),
                         _ ("GFLOP/s"), _ ("From"));
  else if (kind == PL_ROLLUP_NODE)
    pl_table_add_header (table, _ ("ms"), _ ("Share"), "", _ ("Operator"), _ ("Node"));
  else
    pl_table_add_header (table, _ ("ms"), _ ("Share"), "", _ ("Nodes"),
                         kind == PL_ROLLUP_OP ? _ ("Operator") : _ ("Module"));
  return table;
}

static void
print_rows (const PlInvocation *self, const Pl__Profile *profile, PlRollupKind kind)
{
  const Pl__Model *model = pl_document_get_model (self->document);
  g_autoptr (GArray) rows = pl_rollup_new (profile, model, kind);
  g_autoptr (PlTable) table = start_table (kind);
  double total = pl_profile_get_total_ms (profile);

  for (guint i = 0; i < rows->len; i++)
    {
      const PlRollupRow *row = &g_array_index (rows, PlRollupRow, i);

      add_time (table, row->ms, total, g_array_index (rows, PlRollupRow, 0).ms);
      if (kind == PL_ROLLUP_KERNEL)
        {
          add_kernel_cells (table, model, row);
          continue;
        }
      if (kind == PL_ROLLUP_NODE)
        pl_table_add (table, "%s", row->detail);
      else
        pl_table_add (table, "%u", row->count);
      pl_table_add (table, "%s", *row->name || kind != PL_ROLLUP_MODULE ? row->name : _ ("(in no module)"));
    }
  pl_table_print (table, self->colour, self->output);
}

static void
print_caveats (const PlInvocation *self, const Pl__Profile *profile, PlRollupKind kind)
{
  double unattributed = find_unattributed_ms (profile);

  pl_invocation_skip_line (self);
  pl_invocation_print (self, PL_STYLE_DIM, "%s",
                       _ ("Kernels are timed whole. Their time is divided among their nodes by FLOPs."));
  if (kind == PL_ROLLUP_MODULE)
    pl_invocation_print (self, PL_STYLE_DIM, "%s",
                         _ ("A module’s time includes that of the modules inside it."));
  if (unattributed > 0)
    pl_invocation_print (self, PL_STYLE_DIM,
                         _ ("Another %.3f ms belongs to no node. See it with --by kernel."), unattributed);
}

gboolean
pl_command_profile (const PlInvocation *self, GError **error)
{
  const Pl__Profile *profile;

  if (!pl_document_profile (self->document, self->arguments->runs ? self->arguments->runs : PL_DEFAULT_RUNS,
                            NULL, error))
    return FALSE;
  profile = pl_document_get_profile (self->document);
  if (self->arguments->json)
    {
      print_json (self, profile);
      return TRUE;
    }
  print_conditions (self, profile);
  pl_invocation_skip_line (self);
  print_rows (self, profile, self->arguments->rollup);
  if (self->arguments->rollup != PL_ROLLUP_KERNEL)
    print_caveats (self, profile, self->arguments->rollup);
  return TRUE;
}
