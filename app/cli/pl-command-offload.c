#include "app/cli/pl-commands.h"
#include "app/cli/pl-table.h"
#include "core/export/pl-style.h"
#include "core/profile/pl-placement.h"

#include <glib/gi18n.h>

static void
print_json (const PlInvocation *self, const Pl__Model *model, const Pl__Placement *placement)
{
  PlJson json = { self->output };

  pl_json_begin_object (&json, NULL);
  pl_json_add_string (&json, "target", placement->target);
  pl_json_add_string (&json, "device_name", placement->device_name);
  pl_json_add_int (&json, "partitions", placement->partitions);
  pl_json_begin_array (&json, "nodes");
  for (gsize i = 0; i < placement->n_nodes; i++)
    {
      pl_json_begin_object (&json, NULL);
      pl_json_add_string (&json, "node", model->sources[i]->name);
      pl_json_add_string (&json, "op", model->sources[i]->op);
      pl_json_add_string (&json, "device", placement->nodes[i]->device);
      pl_json_add_string (&json, "reason", placement->nodes[i]->reason);
      pl_json_end_object (&json);
    }
  pl_json_end_array (&json);
  pl_json_end_object (&json);
}

static void
print_totals (const PlInvocation *self, const Pl__Placement *placement, const guint *counts)
{
  /* Translators: three counts of nodes. */
  pl_invocation_print (self, PL_STYLE_BOLD, _ ("Offloaded: %u, on the CPU: %u, folded away: %u"),
                       counts[PL_PLACED_OFFLOADED], counts[PL_PLACED_CPU] + counts[PL_PLACED_FALLBACK],
                       counts[PL_PLACED_NOWHERE]);
  if (*placement->device_name)
    pl_invocation_print (
        self, PL_STYLE_PLAIN,
        ngettext ("%u partition runs on %s.", "%u partitions run on %s.", placement->partitions),
        placement->partitions, placement->device_name);
  else if (counts[PL_PLACED_CPU])
    pl_invocation_print (self, PL_STYLE_PLAIN, "%s",
                         _ ("The target is the CPU. To offload, compile with --target opencl."));
}

static void
print_table (const PlInvocation *self, const Pl__Model *model, const Pl__Placement *placement)
{
  static const char *const styles[] = { [PL_PLACED_NOWHERE] = PL_STYLE_DIM,
                                        [PL_PLACED_FALLBACK] = PL_STYLE_YELLOW,
                                        [PL_PLACED_OFFLOADED] = PL_STYLE_GREEN };
  g_autoptr (PlTable) table = pl_table_new ("llll");
  guint counts[G_N_ELEMENTS (styles)] = { 0 };

  pl_table_add_header (table, _ ("Node"), _ ("Operator"), _ ("Device"), _ ("Reason"));
  for (gsize i = 0; i < placement->n_nodes; i++)
    {
      PlPlacedKind kind = pl_placement_classify (placement, placement->nodes[i]);

      pl_table_add (table, "%s", model->sources[i]->name);
      pl_table_add (table, "%s", model->sources[i]->op);
      pl_table_add (table, "%s", placement->nodes[i]->device);
      pl_table_add (table, "%s", placement->nodes[i]->reason);
      pl_table_set_style (table, styles[kind]);
      counts[kind]++;
    }
  pl_table_print (table, self->colour, self->output);
  pl_invocation_skip_line (self);
  print_totals (self, placement, counts);
}

gboolean
pl_command_offload (const PlInvocation *self, GError **error)
{
  if (!pl_document_place (self->document, NULL, error))
    return FALSE;
  (self->arguments->json ? print_json : print_table) (self, pl_document_get_model (self->document),
                                                      pl_document_get_placement (self->document));
  return TRUE;
}
