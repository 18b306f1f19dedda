/* One pass: whether it ran and what it did, and what it did to the selected node. */
#pragma once

#include "app/session/pl-session.h"

#include <gtk/gtk.h>

#define PL_TYPE_PASS_ROW (pl_pass_row_get_type ())
G_DECLARE_FINAL_TYPE (PlPassRow, pl_pass_row, PL, PASS_ROW, GtkListBoxRow)

void pl_pass_row_show (PlPassRow *self, PlSession *session, guint index);
/* What the signs of a node's history mean. */
char *pl_pass_row_explain_fates (void);
