#include "core/trace/pl-rewrite-lines.h"

#include "core/pl-string.h"
#include "core/tree/pl-title.h"

#define MAX_OPERANDS 24

typedef struct
{
  const PlTrace *trace;
  guint rewrite;
  gboolean after;
  guint limit;
  GArray *lines;
} Side;

static void
clear_line (gpointer line)
{
  g_free (((PlRewriteLine *) line)->text);
}

static char *
print_node (const PlLoadedStage *stage, const PlNode *node)
{
  const char *type = pl_title_get_type (stage, node);
  GString *out = g_string_new (NULL);

  g_string_printf (out, "[%u] ", node->id);
  pl_title_print (stage, node, FALSE, out);
  for (guint i = 0; i < MIN (node->n_operands, MAX_OPERANDS); i++)
    if (node->operands[i] == PL_ID_NONE)
      g_string_append (out, " _");
    else
      g_string_append_printf (out, " [%u]", node->operands[i]);
  if (node->n_operands > MAX_OPERANDS)
    g_string_append (out, " …");
  if (type)
    pl_string_append_printable (g_string_append (out, " : "), type);
  if (node->scope != PL_ID_NONE)
    g_string_append_printf (out, " in [%u]", node->scope);
  return g_string_free (out, FALSE);
}

static void
add_line (Side *side, PlId id, gboolean is_changed)
{
  const PlNode *node =
      (side->after ? pl_trace_get_node_after : pl_trace_get_node_before) (side->trace, side->rewrite, id);
  PlRewriteLine line = { id, is_changed };

  if (!node)
    return;
  line.text = print_node (pl_trace_get_stage (side->trace), node);
  g_array_append_val (side->lines, line);
  pl_node_unref (node);
}

static void
add_lines (Side *side, const PlId *ids, guint n_ids, gboolean are_changed, gboolean only_root)
{
  PlId root = pl_trace_get_stage (side->trace)->rewrites[side->rewrite].root;

  for (guint i = 0; i < n_ids && side->lines->len < side->limit; i++)
    if ((ids[i] == root) == only_root)
      add_line (side, ids[i], are_changed);
}

GArray *
pl_rewrite_lines_new (const PlTrace *trace, guint rewrite, gboolean after, guint limit, guint *n_omitted)
{
  const PlLoggedRewrite *logged = &pl_trace_get_stage (trace)->rewrites[rewrite];
  const PlId *own = after ? logged->added : logged->removed;
  guint n_own = after ? logged->n_added : logged->n_removed;
  Side side = { trace, rewrite, after, limit, g_array_new (FALSE, FALSE, sizeof (PlRewriteLine)) };

  g_array_set_clear_func (side.lines, clear_line);
  add_lines (&side, logged->changed, logged->n_changed, TRUE, TRUE);
  add_lines (&side, own, n_own, FALSE, TRUE);
  add_lines (&side, logged->changed, logged->n_changed, TRUE, FALSE);
  add_lines (&side, own, n_own, FALSE, FALSE);
  *n_omitted = logged->n_changed + n_own - side.lines->len;
  return side.lines;
}
