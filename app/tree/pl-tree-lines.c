#include "app/tree/pl-tree-lines.h"

#include "core/profile/pl-placement.h"

#include <glib/gi18n.h>

gboolean
pl_tree_lines_is_below_kernel (const PlLoadedStage *stage, const PlNode *node)
{
  return node && node->scope && !g_str_equal (stage->pass->level, "graph")
         && pl_loaded_stage_get_kernel (stage, node);
}

GHashTable *
pl_tree_lines_find_marks (const PlLoadedStage *stage)
{
  GHashTable *marks = g_hash_table_new (NULL, NULL);

  /* Everything is new in the first stage. Backwards, so that a node added and then changed counts as added.
   */
  for (guint i = stage->index ? stage->n_rewrites : 0; i-- > 0;)
    {
      const PlLoggedRewrite *rewrite = &stage->rewrites[i];

      for (guint j = 0; j < rewrite->n_changed; j++)
        g_hash_table_insert (marks, GUINT_TO_POINTER (rewrite->changed[j]), (gpointer) "~");
      for (guint j = 0; j < rewrite->n_added; j++)
        g_hash_table_insert (marks, GUINT_TO_POINTER (rewrite->added[j]), (gpointer) "+");
    }
  return marks;
}

/* Branches join a value to its operands. Under a heading or in a listing, rows merely follow one another. */
static void
fill_guides (PlLineContent *content, PlTree *tree, const PlRow *row)
{
  if (pl_tree_get_stage (tree)->is_listing)
    return;
  for (const PlRow *at = row; at->parent != PL_ROW_NONE; at = pl_tree_get_row (tree, at->parent))
    {
      if (pl_tree_get_row (tree, at->parent)->kind != PL_ROW_NODE)
        break;
      content->has_branch = TRUE;
      if (!at->is_last && at->depth <= 64)
        content->guides |= G_GUINT64_CONSTANT (1) << (at->depth - 1);
    }
}

static void
fill_heat (PlLineContent *content, PlHeat *heat, const PlRow *row, guint index)
{
  gboolean hides_operands = row->kind == PL_ROW_NODE && content->expander == PL_EXPANDER_FOLDED;
  double total = pl_heat_get_total_ms (heat), peak = pl_heat_get_peak_ms (heat, row->kind);
  double own = pl_heat_get_row_ms (heat, index);

  content->has_heat_column = TRUE;
  content->ms = hides_operands ? pl_heat_get_subtree_ms (heat, index) : own;
  content->share = total > 0 ? content->ms / total : 0;
  content->heat = peak > 0 ? content->ms / peak : 0;
  content->is_estimate = row->id && (!pl_heat_is_measured (heat, row->id) || content->ms != own);
  content->is_tinted = row->kind == PL_ROW_NODE;
}

static void
fill_placement (PlLineContent *content, const Pl__Placement *placement, PlLoadedStage *stage,
                const PlNode *node)
{
  const Pl__Placed *placed = pl_placement_find (placement, stage, node);

  switch (pl_placement_classify (placement, placed))
    {
    case PL_PLACED_OFFLOADED:
      content->badge = placed->device;
      break;
    case PL_PLACED_FALLBACK:
      content->badge = _ ("fallback");
      content->badge_warns = TRUE;
      content->note = placed->reason;
      content->note_is_path = FALSE;
      break;
    default:
      break;
    }
}

static const char *
name_first_origin (PlLoadedStage *stage, const PlNode *node)
{
  gint64 source = pl_origins_first (stage->origins, node->origin);

  return source < 0 ? NULL : stage->model->sources[source]->name;
}

static void
fill_node (PlLineContent *content, PlSession *session, PlTree *tree, const PlRow *row, const PlNode *node)
{
  PlLoadedStage *stage = pl_tree_get_stage (tree);
  const Pl__Placement *placement = pl_session_get_placement (session);

  /* Inside a kernel, every line would repeat what its heading says. */
  if (pl_tree_lines_is_below_kernel (stage, node) || row->kind == PL_ROW_REFERENCE)
    return;
  content->has_badge_column = placement != NULL;
  content->note_is_path = TRUE;
  if (node->n_operands > 0)
    content->note = name_first_origin (stage, node);
  if (placement)
    fill_placement (content, placement, stage, node);
}

static PlLineStyle
print_title (PlTree *tree, guint index, GString *title)
{
  const PlRow *row = pl_tree_get_row (tree, index);

  if (row->kind == PL_ROW_REFERENCE)
    {
      g_string_printf (title, "→ [%u] %s", row->id, pl_tree_get_node (tree, index)->op->name);
      return PL_LINE_LINK;
    }
  if (row->kind == PL_ROW_NODE && !pl_tree_get_stage (tree)->is_listing)
    g_string_printf (title, "[%u] ", row->id);
  pl_tree_print_title (tree, index, title);
  return row->kind == PL_ROW_NODE ? PL_LINE_CODE : PL_LINE_HEADING;
}

void
pl_tree_lines_fill (PlLine *line, PlSession *session, PlOutline *outline, GHashTable *marks, guint position)
{
  PlTree *tree = pl_outline_get_tree (outline);
  guint index = pl_outline_get_row (outline, position);
  const PlRow *row = pl_tree_get_row (tree, index);
  const PlNode *node = pl_tree_get_node (tree, index);
  g_autoptr (GString) title = g_string_new (NULL);
  PlLineContent content = { .position = position, .depth = row->depth };

  content.style = print_title (tree, index, title);
  content.title = title->str;
  if (row->end > index + 1)
    content.expander = pl_outline_is_folded (outline, index) ? PL_EXPANDER_FOLDED : PL_EXPANDER_UNFOLDED;
  if (node && row->kind != PL_ROW_REFERENCE)
    {
      content.type = pl_tree_get_type_text (tree, index);
      content.mark = g_hash_table_lookup (marks, GUINT_TO_POINTER (row->id));
    }
  if (node)
    fill_node (&content, session, tree, row, node);
  if (pl_session_get_heat (session) && tree == pl_session_get_tree (session)
      && !pl_tree_lines_is_below_kernel (pl_tree_get_stage (tree), node))
    fill_heat (&content, pl_session_get_heat (session), row, index);
  fill_guides (&content, tree, row);
  pl_line_show (line, &content);
}
