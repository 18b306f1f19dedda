#include "app/trace/pl-event-line.h"

#include "core/tree/pl-title.h"

#include <glib/gi18n.h>

#define MAX_IMPORTED 6

static void
print_subject (const PlTrace *trace, PlId id, guint rewrites_before, GString *out)
{
  const PlNode *node = pl_trace_get_node_before (trace, rewrites_before, id);

  g_string_append_printf (out, "[%u] ", id);
  if (node)
    pl_title_print (pl_trace_get_stage (trace), node, TRUE, out);
  pl_node_unref (node);
}

static void
describe_rewrite (const PlTrace *trace, guint index, GString *title, GString *note)
{
  const PlLoggedRewrite *rewrite = &pl_trace_get_stage (trace)->rewrites[index];

  print_subject (trace, rewrite->root, index, title);
  g_string_printf (note, "%s ", rewrite->rule);
  if (rewrite->n_added)
    g_string_append_printf (note, " +%'u", rewrite->n_added);
  if (rewrite->n_removed)
    g_string_append_printf (note, " −%'u", rewrite->n_removed);
  if (rewrite->n_changed)
    g_string_append_printf (note, " ~%'u", rewrite->n_changed);
}

static void
describe_remark (const PlTrace *trace, guint index, GString *title, GString *note)
{
  const PlLoggedRemark *remark = &pl_trace_get_stage (trace)->remarks[index];

  print_subject (trace, remark->node, remark->rewrites_before, title);
  g_string_printf (note, _ ("%s (%s)"), remark->text, remark->rule);
}

static void
describe_import (const PlTrace *trace, guint index, GString *title, GString *note)
{
  const Pl__Source *source = pl_trace_get_stage (trace)->model->sources[index];
  guint n_ids;
  const PlId *ids = pl_trace_get_imported (trace, index, &n_ids);

  g_string_printf (title, "%s → %s", source->op, n_ids ? "" : _ ("nothing"));
  for (guint i = 0; i < MIN (n_ids, MAX_IMPORTED); i++)
    print_subject (trace, ids[i], 0, g_string_append (title, i ? ", " : ""));
  if (n_ids > MAX_IMPORTED)
    g_string_append (title, ", …");
  if (pl_trace_get_blocker (trace, index))
    g_string_printf (note, _ ("%s: %s"), source->name, pl_trace_get_blocker (trace, index));
  else
    g_string_assign (note, source->name);
}

void
pl_line_show_event (PlLine *line, const PlTrace *trace, PlEvent event, guint position)
{
  g_autoptr (GString) title = g_string_new (NULL), note = g_string_new (NULL);
  PlLineContent content = { .position = position, .is_flush = TRUE, .style = PL_LINE_CODE };

  if (event.kind == PL_EVENT_REWRITE)
    describe_rewrite (trace, event.index, title, note);
  else if (event.kind == PL_EVENT_REMARK)
    {
      describe_remark (trace, event.index, title, note);
      content.badge = _ ("declined");
    }
  else
    {
      describe_import (trace, event.index, title, note);
      content.badge = pl_trace_get_blocker (trace, event.index) ? _ ("unsupported") : NULL;
      content.note_is_path = TRUE;
    }
  content.title = title->str;
  content.note = note->str;
  content.badge_warns = TRUE;
  pl_line_show (line, &content);
}
