#include "app/cli/pl-print-times.h"
#include "app/cli/pl-table.h"
#include "core/export/pl-style.h"
#include "core/profile/pl-heat.h"

#include <glib/gi18n.h>

#define MOST_LINES_PRINTED 40

struct PlHotLines
{
  PlTree *tree;
  PlHeat *heat;
  GArray *ids; /* the slowest first */
};

static int
slowest_first (gconstpointer a, gconstpointer b, gpointer heat)
{
  double left = pl_heat_get_node_ms (heat, *(const PlId *) a),
         right = pl_heat_get_node_ms (heat, *(const PlId *) b);

  return (left < right) - (left > right);
}

static gboolean
only_wraps (const PlNode *node)
{
  return pl_node_is (node, "Function") || pl_node_is (node, "Block")
         || (pl_node_is (node, "Nest") && pl_node_find_attr (node, "linear"));
}

/* Loops are among them, with all that they hold. */
static void
list_lines (PlHotLines *self)
{
  self->ids = g_array_new (FALSE, FALSE, sizeof (PlId));
  for (guint i = 0; i < pl_tree_get_n_rows (self->tree); i++)
    {
      const PlRow *row = pl_tree_get_row (self->tree, i);
      const PlNode *node = pl_tree_get_node (self->tree, i);

      if (row->kind == PL_ROW_NODE && node->scope && pl_heat_get_row_ms (self->heat, i) > 0
          && !only_wraps (node))
        g_array_append_val (self->ids, row->id);
    }
  g_array_sort_with_data (self->ids, slowest_first, self->heat);
}

PlHotLines *
pl_hot_lines_new (const PlInvocation *self, GError **error)
{
  const PlArguments *arguments = self->arguments;
  const Pl__Profile *profile = pl_document_get_profile (self->document);
  g_autoptr (PlLoadedStage) stage = NULL;
  const PlNode *kernel = NULL;
  PlHotLines *lines;
  guint index;

  if (!pl_document_find_stage (self->document, arguments->stage ? arguments->stage : "last", &index, error))
    return NULL;
  if (!pl_profile_find_samples (profile, index))
    {
      pl_fail_usage (
          error,
          profile->n_samples
              ? _ ("Only the stages of loops, LLVM IR and machine code have samples. Choose one of those.")
              : _ ("The snapshot holds no samples. Export it again with --profile --sample."));
      return NULL;
    }
  if (!(stage = pl_document_load_stage (self->document, index, NULL, error))
      || (arguments->kernel && !(kernel = pl_loaded_stage_find_kernel (stage, arguments->kernel, error))))
    return NULL;
  lines = g_new0 (PlHotLines, 1);
  lines->tree = pl_tree_new (stage, PL_TREE_COMPACT, kernel);
  lines->heat = pl_heat_new (profile, lines->tree);
  list_lines (lines);
  return lines;
}

void
pl_hot_lines_free (PlHotLines *self)
{
  g_array_unref (self->ids);
  pl_heat_free (self->heat);
  pl_tree_unref (self->tree);
  g_free (self);
}

static char *
print_line (const PlHotLines *self, PlId id)
{
  const PlNode *node = pl_stage_get (pl_tree_get_stage (self->tree)->nodes, id);
  guint range = pl_node_is (node, "For") && node->n_operands ? pl_tree_find (self->tree, node->operands[0])
                                                             : PL_ROW_NONE;
  GString *text = g_string_new (NULL);

  pl_tree_print_title (self->tree, pl_tree_find (self->tree, id), text);
  if (range != PL_ROW_NONE)
    pl_tree_print_title (self->tree, range, g_string_append_c (text, ' '));
  return g_string_free (text, FALSE);
}

static const char *
name_kernel (const PlHotLines *self, PlId id)
{
  const PlLoadedStage *stage = pl_tree_get_stage (self->tree);
  const PlNode *kernel = pl_loaded_stage_get_kernel (stage, pl_stage_get (stage->nodes, id));

  return kernel ? kernel->label : "";
}

void
pl_print_hot_lines (const PlInvocation *self, const PlHotLines *lines)
{
  g_autoptr (PlTable) table = pl_table_new ("rrlrl");

  pl_invocation_print (self, PL_STYLE_BOLD, _ ("The hottest lines of “%s”, by sampling"),
                       pl_tree_get_stage (lines->tree)->pass->name);
  pl_table_add_header (table, _ ("ms"), _ ("Share"), _ ("Kernel"), _ ("Id"), _ ("Line"));
  for (guint i = 0; i < MIN (lines->ids->len, MOST_LINES_PRINTED); i++)
    {
      PlId id = g_array_index (lines->ids, PlId, i);
      g_autofree char *text = print_line (lines, id);

      pl_table_add (table, "%.3f", pl_heat_get_node_ms (lines->heat, id));
      pl_table_add (table, "%.1f%%",
                    100 * pl_heat_get_node_ms (lines->heat, id) / pl_heat_get_total_ms (lines->heat));
      pl_table_add (table, "%s", name_kernel (lines, id));
      pl_table_add (table, "%u", id);
      pl_table_add (table, "%s", text);
    }
  pl_table_print (table, self->colour, self->output);
}

void
pl_json_add_hot_lines (PlJson *json, const PlHotLines *lines)
{
  const PlLoadedStage *stage = pl_tree_get_stage (lines->tree);

  pl_json_begin_array (json, "lines");
  for (guint i = 0; i < lines->ids->len; i++)
    {
      const PlNode *node = pl_stage_get (stage->nodes, g_array_index (lines->ids, PlId, i));
      g_autoptr (GArray) sources = pl_loaded_stage_get_sources (stage, node);
      g_autofree char *text = print_line (lines, node->id);

      pl_json_begin_object (json, NULL);
      pl_json_add_int (json, "id", node->id);
      pl_json_add_string (json, "op", node->op->name);
      pl_json_add_string (json, "text", text);
      pl_json_add_string (json, "kernel", name_kernel (lines, node->id));
      pl_json_add_double (json, "ms", pl_heat_get_node_ms (lines->heat, node->id));
      pl_json_add_sources (json, "origins", stage->model, (const guint32 *) sources->data, sources->len);
      pl_json_end_object (json);
    }
  pl_json_end_array (json);
}
