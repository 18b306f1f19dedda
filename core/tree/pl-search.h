/* Finds the rows of a tree that match a text, whether they are folded away or not. */
#pragma once

#include "core/tree/pl-tree.h"

#include <gio/gio.h>

typedef enum
{
  PL_SEARCH_ANYTHING, /* all that the row says, and its id as in “[12]” */
  PL_SEARCH_NAME,     /* a module's path, a label, or the name of any origin */
  PL_SEARCH_OP,
  PL_SEARCH_TYPE,
} PlSearchField;

/* Case does not count. Fails with PL_ERROR_USAGE. */
GRegex *pl_search_compile (const char *text, gboolean is_regex, GError **error);
/* As ascending guints. A value counts once, at its own row. A cancelled search ends early. */
GArray *pl_search_rows (const PlTree *tree, const GRegex *pattern, PlSearchField field,
                        GCancellable *cancellable);
/* How many of @matches lie before @row. */
guint pl_search_count_before (const GArray *matches, guint row);
