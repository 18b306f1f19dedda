/* One row of a time table, or its titles. A title is a button for the action times.sort. */
#pragma once

#include "app/draw/pl-time-table.h"

#include <gtk/gtk.h>

#define PL_TYPE_TIME_ROW (pl_time_row_get_type ())
G_DECLARE_FINAL_TYPE (PlTimeRow, pl_time_row, PL, TIME_ROW, GtkWidget)

/* *@table may change or become NULL afterwards. A widget is used for one of the two only. */
void pl_time_row_show (PlTimeRow *self, PlTimeTable *const *table, guint position);
void pl_time_row_show_titles (PlTimeRow *self, PlTimeTable *const *table);
