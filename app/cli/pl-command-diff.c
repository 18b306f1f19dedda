#include "app/cli/pl-commands.h"
#include "core/diff/pl-diff.h"
#include "core/export/pl-style.h"
#include "core/pl-string.h"

#include <glib/gi18n.h>

static gboolean
choose_stages (const PlInvocation *self, int *from, guint *to, GError **error)
{
  const PlArguments *arguments = self->arguments;
  guint first = 0;

  if (arguments->stage ? arguments->from || arguments->to : !arguments->from || !arguments->to)
    return pl_fail_usage (error,
                          _ ("Give either --stage, to see what one pass did, or both --from and --to."));
  if (!pl_document_find_stage (self->document, arguments->stage ? arguments->stage : arguments->to, to, error)
      || (arguments->from && !pl_document_find_stage (self->document, arguments->from, &first, error)))
    return FALSE;
  *from = arguments->stage ? (int) *to - 1 : (int) first;
  return TRUE;
}

static void
add_changes (PlJson *json, const char *key, const PlDiff *diff, PlChangeKind kind)
{
  const PlLoadedStage *stage =
      kind == PL_CHANGE_REMOVED ? pl_diff_get_before (diff) : pl_diff_get_after (diff);
  guint n_changes;
  const PlChange *changes = pl_diff_get_changes (diff, kind, &n_changes);

  pl_json_begin_array (json, key);
  for (guint i = 0; i < n_changes; i++)
    {
      const PlNode *node = kind == PL_CHANGE_REMOVED ? changes[i].before : changes[i].after;
      g_autoptr (GArray) sources = pl_loaded_stage_get_sources (stage, node);

      pl_json_begin_object (json, NULL);
      pl_json_add_int (json, "id", node->id);
      pl_json_add_string (json, "op", node->op->name);
      pl_json_add_string (json, "rule", changes[i].rule);
      pl_json_add_sources (json, "origins", stage->model, (const guint32 *) sources->data, sources->len);
      pl_json_end_object (json);
    }
  pl_json_end_array (json);
}

static void
print_json (const PlInvocation *self, const PlDiff *diff)
{
  PlJson json = { self->output };

  pl_json_begin_object (&json, NULL);
  if (pl_diff_get_before (diff))
    pl_json_add_int (&json, "from", pl_diff_get_before (diff)->index);
  pl_json_add_int (&json, "to", pl_diff_get_after (diff)->index);
  add_changes (&json, "added", diff, PL_CHANGE_ADDED);
  add_changes (&json, "removed", diff, PL_CHANGE_REMOVED);
  add_changes (&json, "changed", diff, PL_CHANGE_CHANGED);
  pl_json_end_object (&json);
}

/* Returns the number of changes. */
static guint
print_summary (const PlInvocation *self, const PlDiff *diff)
{
  const PlLoadedStage *before = pl_diff_get_before (diff), *after = pl_diff_get_after (diff);
  guint added, removed, changed;

  pl_diff_get_changes (diff, PL_CHANGE_ADDED, &added);
  pl_diff_get_changes (diff, PL_CHANGE_REMOVED, &removed);
  pl_diff_get_changes (diff, PL_CHANGE_CHANGED, &changed);
  if (before)
    pl_invocation_print (self, PL_STYLE_BOLD, "--- %u %s", before->index, before->pass->name);
  pl_invocation_print (self, PL_STYLE_BOLD, "+++ %u %s", after->index, after->pass->name);
  /* Translators: three counts of nodes. */
  pl_invocation_print (self, PL_STYLE_PLAIN, _ ("Added: %u, removed: %u, changed: %u"), added, removed,
                       changed);
  return added + removed + changed;
}

/* A changed node takes two lines, and names its rule on the second. */
static void
print_side (const PlInvocation *self, char sign, const PlDiffSide *side, const GString *line, PlSpan span,
            GString *out)
{
  pl_style_set (out, self->colour,
                sign == '-'   ? PL_STYLE_RED
                : sign == '+' ? PL_STYLE_GREEN
                              : PL_STYLE_PLAIN);
  g_string_append_printf (out, "%c %*s", sign, 2 * side->depth, "");
  g_string_append_len (out, line->str, span.start);
  g_string_append_len (pl_style_set (out, self->colour, PL_STYLE_REVERSE), line->str + span.start,
                       span.end - span.start);
  g_string_append (pl_style_set (out, self->colour, PL_STYLE_NOT_REVERSE), line->str + span.end);
  if (side->rule && (sign == '+' || side->change == PL_CHANGE_REMOVED))
    pl_string_append_printable (
        g_string_append (pl_style_set (out, self->colour, PL_STYLE_PLAIN ";" PL_STYLE_DIM), "  # "),
        side->rule);
  g_string_append (pl_style_set (out, self->colour, PL_STYLE_PLAIN), "\n");
}

static void
print_rows (const PlInvocation *self, PlDiff *diff)
{
  g_autoptr (GString) before = g_string_new (NULL);
  g_autoptr (GString) after = g_string_new (NULL);
  g_autoptr (GString) additions = g_string_new (NULL); /* held back until a run of removals ends */

  for (guint i = 0; i < pl_diff_get_n_rows (diff); i++)
    {
      PlDiffRow row = pl_diff_get_row (diff, i);
      GString *out = pl_output_get_buffer (self->output);
      PlSpan spans[2];

      if (row.before.change != PL_CHANGE_REMOVED || pl_node_is (row.before.node, "Kernel"))
        {
          g_string_append (out, additions->str);
          g_string_truncate (additions, 0);
        }
      pl_diff_print_row (diff, &row, before, after, spans);
      if (row.n_folded)
        pl_invocation_print (self, PL_STYLE_CYAN,
                             ngettext ("… %u unchanged node", "… %u unchanged nodes", row.n_folded),
                             row.n_folded);
      if (row.before.change != PL_CHANGE_NONE)
        print_side (self, '-', &row.before, before, spans[0], out);
      if (row.after.node)
        print_side (self, row.after.change == PL_CHANGE_NONE ? ' ' : '+', &row.after, after, spans[1],
                    row.after.change == PL_CHANGE_ADDED ? additions : out);
    }
  g_string_append (pl_output_get_buffer (self->output), additions->str);
}

gboolean
pl_command_diff (const PlInvocation *self, GError **error)
{
  g_autoptr (PlDiff) diff = NULL;
  int from = 0;
  guint to = 0;

  if (!choose_stages (self, &from, &to, error)
      || !(diff = pl_diff_new (self->document, from, to, self->arguments->kernel, NULL, error)))
    return FALSE;
  if (self->arguments->json)
    print_json (self, diff);
  else if (print_summary (self, diff) || self->arguments->all)
    {
      pl_invocation_skip_line (self);
      pl_diff_set_all_folded (diff, !self->arguments->all);
      print_rows (self, diff);
    }
  return TRUE;
}
