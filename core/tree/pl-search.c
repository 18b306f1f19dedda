#include "core/tree/pl-search.h"

#include "core/pl-error.h"
#include "core/pl-string.h"
#include "core/tree/pl-lineage.h"

#include <glib/gi18n.h>

typedef struct
{
  const PlTree *tree;
  const GRegex *pattern;
  PlSearchField field;
  const guint8 *named_origins;
  GString *title;
} Search;

GRegex *
pl_search_compile (const char *text, gboolean is_regex, GError **error)
{
  g_autofree char *source = is_regex ? g_strdup (text) : g_regex_escape_string (text, -1);
  g_autoptr (GError) cause = NULL;
  GRegex *pattern = g_regex_new (source, G_REGEX_CASELESS, 0, &cause);

  if (!pattern)
    g_set_error (error, PL_ERROR, PL_ERROR_USAGE, _ ("This is not a regular expression. %s"), cause->message);
  return pattern;
}

static gboolean
matches (const GRegex *pattern, const char *text)
{
  return text && g_regex_match (pattern, text, 0, NULL);
}

static guint8 *
find_named_origins (const PlLoadedStage *stage, const GRegex *pattern, GCancellable *cancellable)
{
  g_autoptr (GArray) sources = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < stage->model->n_sources && !g_cancellable_is_cancelled (cancellable); i++)
    if (matches (pattern, stage->model->sources[i]->name))
      g_array_append_val (sources, i);
  return pl_lineage_mark_origins (stage->origins, sources);
}

static gboolean
says_it (Search *self, guint row, const PlNode *node)
{
  const PlLoadedStage *stage = pl_tree_get_stage (self->tree);
  gboolean shows_origin = node->n_operands > 0 && !pl_lineage_is_below_kernel (stage, node);

  if (shows_origin && self->named_origins[node->origin])
    return TRUE;
  /* What a merged row says is in its parent's title, apart from a constant's name. */
  if (pl_tree_get_row (self->tree, row)->is_merged)
    return matches (self->pattern, node->label);
  pl_tree_print_title (self->tree, row, g_string_truncate (self->title, 0));
  if (matches (self->pattern, self->title->str)
      || matches (self->pattern, pl_tree_get_type_text (self->tree, row)))
    return TRUE;
  pl_string_append_uint (g_string_assign (self->title, "["), node->id);
  return !stage->is_listing && matches (self->pattern, g_string_append_c (self->title, ']')->str);
}

static gboolean
row_matches (Search *self, guint row)
{
  const PlNode *node = pl_tree_get_node (self->tree, row);
  gboolean is_line =
      pl_tree_get_stage (self->tree)->is_listing && pl_tree_get_row (self->tree, row)->kind == PL_ROW_NODE;

  if (!node)
    return (self->field == PL_SEARCH_ANYTHING || self->field == PL_SEARCH_NAME)
           && matches (self->pattern, pl_tree_get_module (self->tree, row));
  switch (self->field)
    {
    case PL_SEARCH_NAME:
      return (!is_line && matches (self->pattern, node->label))
             || ((is_line || node->n_operands > 0) && self->named_origins[node->origin]);
    case PL_SEARCH_OP:
      return matches (self->pattern, node->op->name);
    case PL_SEARCH_TYPE:
      return matches (self->pattern, is_line ? node->type->text : pl_tree_get_type_text (self->tree, row));
    default:
      return says_it (self, row, node);
    }
}

static gboolean
line_matches (Search *self, guint row)
{
  const PlRow *at = pl_tree_get_row (self->tree, row);

  if (at->is_repeat || at->is_merged)
    return FALSE;
  for (guint child = row + 1; child < at->end; child = pl_tree_get_row (self->tree, child)->end)
    if (pl_tree_get_row (self->tree, child)->is_merged
        && pl_tree_get_row (self->tree, child)->end == child + 1 && row_matches (self, child))
      return TRUE;
  return row_matches (self, row);
}

GArray *
pl_search_rows (const PlTree *tree, const GRegex *pattern, PlSearchField field, GCancellable *cancellable)
{
  g_autofree guint8 *named_origins = find_named_origins (pl_tree_get_stage (tree), pattern, cancellable);
  g_autoptr (GString) title = g_string_new (NULL);
  Search search = { tree, pattern, field, named_origins, title };
  guint end = pl_tree_get_n_rows (tree);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint row = 0; row < end && !g_cancellable_is_cancelled (cancellable); row++)
    if (line_matches (&search, row))
      g_array_append_val (rows, row);
  return rows;
}

guint
pl_search_count_before (const GArray *matches, guint row)
{
  guint low = 0, high = matches->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (matches, guint, middle) < row)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
