/* One row of a diff: before, after, and the rule. */
#pragma once

#include "core/diff/pl-diff.h"

#include <gtk/gtk.h>

#define PL_TYPE_DIFF_LINE (pl_diff_line_get_type ())
G_DECLARE_FINAL_TYPE (PlDiffLine, pl_diff_line, PL, DIFF_LINE, GtkWidget)

/* A changed line is shortened so that its changes show in a row of @width pixels. */
void pl_diff_line_show (PlDiffLine *self, PlDiff *diff, guint position, int width);
/* Makes it the heading of the columns. @rule is NULL for a diff without rules. */
void pl_diff_line_show_titles (PlDiffLine *self, const char *before, const char *after, const char *rule);

/* NULL if the row is unchanged. */
const char *pl_diff_row_get_rule (const PlDiffRow *row);
/* Shows one side's line with its spans stressed. */
void pl_label_set_diff_text (GtkLabel *label, const PlDiffText *text, PlSide side);
