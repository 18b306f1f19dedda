/* Text in aligned columns. */
#pragma once

#include "core/export/pl-output.h"

typedef struct PlTable PlTable;

/* A letter for each column: l to align it left, r to align it right. */
PlTable *pl_table_new (const char *alignments);
void pl_table_free (PlTable *self);

/* Before any other row: a string for each column. */
void pl_table_add_header (PlTable *self, ...);
/* The next cell, row by row. Its text is made printable. */
void pl_table_add (PlTable *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Of the row that the last cell is in; one of pl-style.h. */
void pl_table_set_style (PlTable *self, const char *style);

guint pl_table_get_n_rows (const PlTable *self);
void pl_table_print (const PlTable *self, gboolean colour, PlOutput *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlTable, pl_table_free)
