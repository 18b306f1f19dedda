#include "app/cli/pl-print-times.h"
#include "app/cli/pl-table.h"
#include "app/draw/pl-format.h"
#include "core/export/pl-style.h"
#include "core/profile/pl-roofline.h"

#include <glib/gi18n.h>

static void
print_ceilings (const PlInvocation *self, const Pl__Ceilings *ceilings)
{
  g_autoptr (PlTable) table = pl_table_new ("lr");

  pl_invocation_print (self, PL_STYLE_BOLD, "%s", _ ("Ceilings, measured on the same threads"));
  pl_table_add (table, "%s", _ ("GFLOP/s on f32"));
  pl_table_add (table, "%.1f", ceilings->gflops);
  pl_table_add (table, "%s", _ ("GOP/s on pairs of integers"));
  pl_table_add (table, "%.1f", ceilings->pair_gflops);
  for (gsize i = 0; i < ceilings->n_bandwidths; i++)
    {
      g_autofree char *size = pl_format_bytes (ceilings->bandwidths[i]->bytes);

      pl_table_add (table, _ ("GB/s within %s"), size);
      pl_table_add (table, "%.1f", ceilings->bandwidths[i]->gbs);
    }
  pl_table_print (table, self->colour, self->output);
}

void
pl_print_roofline (const PlInvocation *self, const PlTimes *times)
{
  g_autoptr (GArray) kernels = pl_rollup_new (times->profile, times->model, PL_ROLLUP_KERNEL);
  g_autoptr (GPtrArray) ranked = pl_roofline_rank (kernels);
  g_autoptr (PlTable) table = pl_table_new ("rrrll");

  print_ceilings (self, times->profile->ceilings);
  pl_invocation_skip_line (self);
  pl_table_add_header (table, _ ("Lost ms"), _ ("ms"), _ ("Of roof"), _ ("Bound by"), _ ("Kernel"));
  for (guint i = 0; i < ranked->len; i++)
    {
      const PlRollupRow *row = ranked->pdata[i];

      pl_table_add (table, "%.3f", pl_roofline_get_lost_ms (row));
      pl_table_add (table, "%.3f", row->ms);
      pl_table_add (table, "%.0f%%", 100 * row->least_ms / row->ms);
      pl_table_add (table, "%s", row->memory_ms > row->compute_ms ? _ ("memory") : _ ("arithmetic"));
      pl_table_add (table, "%s", row->name);
    }
  pl_table_print (table, self->colour, self->output);
}

static void
add_bandwidths (PlJson *json, const Pl__Ceilings *ceilings)
{
  pl_json_begin_array (json, "bandwidths");
  for (gsize i = 0; i < ceilings->n_bandwidths; i++)
    {
      pl_json_begin_object (json, NULL);
      pl_json_add_double (json, "bytes", ceilings->bandwidths[i]->bytes);
      pl_json_add_double (json, "gbs", ceilings->bandwidths[i]->gbs);
      pl_json_end_object (json);
    }
  pl_json_end_array (json);
}

void
pl_json_add_roofline (PlJson *json, const PlTimes *times)
{
  g_autoptr (GArray) kernels = pl_rollup_new (times->profile, times->model, PL_ROLLUP_KERNEL);
  g_autoptr (GPtrArray) ranked = pl_roofline_rank (kernels);

  pl_json_begin_object (json, "ceilings");
  pl_json_add_double (json, "gflops", times->profile->ceilings->gflops);
  pl_json_add_double (json, "pair_gflops", times->profile->ceilings->pair_gflops);
  add_bandwidths (json, times->profile->ceilings);
  pl_json_end_object (json);
  pl_json_begin_array (json, "roofline");
  for (guint i = 0; i < ranked->len; i++)
    {
      const PlRollupRow *row = ranked->pdata[i];

      pl_json_begin_object (json, NULL);
      pl_json_add_string (json, "name", row->name);
      pl_json_add_double (json, "ms", row->ms);
      pl_json_add_double (json, "least_ms", row->least_ms);
      pl_json_add_string (json, "bound", row->memory_ms > row->compute_ms ? "memory" : "arithmetic");
      pl_json_end_object (json);
    }
  pl_json_end_array (json);
}
