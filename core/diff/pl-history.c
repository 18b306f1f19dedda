#include "core/diff/pl-history.h"

static void
clear_entry (gpointer entry)
{
  g_free (((PlHistoryEntry *) entry)->rule);
}

static gboolean
contains (const PlId *ids, guint n_ids, PlId id)
{
  for (guint i = 0; i < n_ids; i++)
    if (ids[i] == id)
      return TRUE;
  return FALSE;
}

static PlChangeKind
find_in_rewrite (const PlLoggedRewrite *rewrite, PlId id)
{
  if (contains (rewrite->added, rewrite->n_added, id))
    return PL_CHANGE_ADDED;
  if (contains (rewrite->removed, rewrite->n_removed, id))
    return PL_CHANGE_REMOVED;
  return contains (rewrite->changed, rewrite->n_changed, id) ? PL_CHANGE_CHANGED : PL_CHANGE_NONE;
}

/* A rule that acts several times in a row counts once. */
static void
append (GArray *history, guint stage, PlChangeKind kind, const char *rule)
{
  PlHistoryEntry *last = history->len ? &g_array_index (history, PlHistoryEntry, history->len - 1) : NULL;
  PlHistoryEntry entry = { stage, kind };

  if (last && last->stage == stage && last->kind == PL_CHANGE_CHANGED && g_str_equal (last->rule, rule))
    {
      last->kind = kind;
      return;
    }
  entry.rule = g_strdup (rule);
  g_array_append_val (history, entry);
}

static void
append_logged (GArray *history, const PlLoadedStage *stage, PlId id)
{
  for (guint i = stage->n_rewrites; i-- > 0;)
    {
      PlChangeKind kind = find_in_rewrite (&stage->rewrites[i], id);

      if (kind != PL_CHANGE_NONE)
        append (history, stage->index, kind, stage->rewrites[i].rule);
    }
}

static PlChangeKind
compare (const PlNode *before, const PlNode *after)
{
  if (before && after)
    return before == after || pl_node_equal (before, after) ? PL_CHANGE_NONE : PL_CHANGE_CHANGED;
  return before ? PL_CHANGE_REMOVED : after ? PL_CHANGE_ADDED : PL_CHANGE_NONE;
}

/* Returns whether the node's story goes further back. */
static gboolean
append_stage (GArray *history, PlDocument *document, guint index, PlId id)
{
  g_autoptr (PlLoadedStage) stage = pl_document_peek_stage (document, index);
  g_autoptr (PlLoadedStage) previous = index ? pl_document_peek_stage (document, index - 1) : NULL;
  const PlNode *before = previous ? pl_stage_get (previous->nodes, id) : NULL;
  guint n_entries = history->len;
  PlChangeKind kind;

  if (!stage)
    return FALSE;
  append_logged (history, stage, id);
  kind = compare (before, pl_stage_get (stage->nodes, id));
  if (history->len == n_entries && kind != PL_CHANGE_NONE && (previous || index == 0))
    append (history, index, kind, stage->pass->name);
  return before != NULL;
}

GArray *
pl_history_new (PlDocument *document, guint index, PlId id)
{
  GArray *history = g_array_new (FALSE, FALSE, sizeof (PlHistoryEntry));

  g_array_set_clear_func (history, clear_entry);
  while (append_stage (history, document, index, id))
    index--;
  return history;
}
