#pragma once

#include "core/document/pl-document.h"

#include <gtk/gtk.h>

#define PL_TYPE_PASS_ROW (pl_pass_row_get_type ())
G_DECLARE_FINAL_TYPE (PlPassRow, pl_pass_row, PL, PASS_ROW, GtkListBoxRow)

void pl_pass_row_show (PlPassRow *self, PlDocument *document, guint index, gboolean has_failed);
