/* One row of a diff: before, after, and the rule. */
#pragma once

#include "core/diff/pl-diff.h"

#include <gtk/gtk.h>

#define PL_TYPE_DIFF_LINE (pl_diff_line_get_type ())
G_DECLARE_FINAL_TYPE (PlDiffLine, pl_diff_line, PL, DIFF_LINE, GtkWidget)

void pl_diff_line_show (PlDiffLine *self, PlDiff *diff, guint position);
/* Makes it the heading of the columns. */
void pl_diff_line_show_titles (PlDiffLine *self, const char *before, const char *after, const char *rule);

/* NULL if the row is unchanged. */
const char *pl_diff_row_get_rule (const PlDiffRow *row);
/* Shows one side's line with @span stressed. */
void pl_label_set_diff_text (GtkLabel *label, const char *text, PlSpan span, gboolean is_after);
