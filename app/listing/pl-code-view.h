/* Read-only, coloured text of any length. Only the lines in view are ever made, which is why this is not a
 * GtkSourceView: that needs the whole text up front, and colours it from the top.
 *
 * Properties: wrap. Signals: line-chosen (guint line), by the user only. */
#pragma once

#include "core/layout/pl-lines.h"
#include "core/profile/pl-heat.h"

#include <gtk/gtk.h>

#define PL_TYPE_CODE_VIEW (pl_code_view_get_type ())
G_DECLARE_FINAL_TYPE (PlCodeView, pl_code_view, PL, CODE_VIEW, GtkWidget)

/* Keeps a reference to @lines, which may be NULL. Clears the marks. */
void pl_code_view_set_lines (PlCodeView *self, PlLines *lines);
/* Takes @marks, which has a byte for each line. @current may be PL_LINE_NONE. */
void pl_code_view_set_marks (PlCodeView *self, guint current, guint8 *marks);
/* Of the lines' tree, for a column of shares; or NULL. New lines clear it. */
void pl_code_view_set_heat (PlCodeView *self, const PlHeat *heat);
guint pl_code_view_get_current (PlCodeView *self);

/* The first line in view, with the part of it that is scrolled away. */
double pl_code_view_get_top (PlCodeView *self);
void pl_code_view_set_top (PlCodeView *self, double top);
gboolean pl_code_view_shows (PlCodeView *self, guint line);
void pl_code_view_reveal (PlCodeView *self, guint line);
