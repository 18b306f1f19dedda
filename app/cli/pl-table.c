#include "app/cli/pl-table.h"

#include "core/export/pl-style.h"
#include "core/pl-string.h"

#define GAP 2
/* A longer cell pushes only its own row aside. */
#define MAX_WIDTH 100

struct PlTable
{
  const char *alignments;
  guint n_columns;
  guint *widths;
  GPtrArray *cells;
  GPtrArray *styles; /* by row; NULL for plain */
};

PlTable *
pl_table_new (const char *alignments)
{
  PlTable *self = g_new (PlTable, 1);
  guint n_columns = (guint) strlen (alignments);

  *self = (PlTable) { alignments, n_columns, g_new0 (guint, n_columns),
                      g_ptr_array_new_with_free_func (g_free), g_ptr_array_new () };
  return self;
}

void
pl_table_free (PlTable *self)
{
  g_ptr_array_unref (self->cells);
  g_ptr_array_unref (self->styles);
  g_free (self->widths);
  g_free (self);
}

static guint
measure (const char *text)
{
  guint width = 0;

  for (; *text; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      width += c < 0x80 ? 1 : g_unichar_iszerowidth (c) ? 0 : g_unichar_iswide (c) ? 2 : 1;
    }
  return width;
}

void
pl_table_add (PlTable *self, const char *format, ...)
{
  guint column = self->cells->len % self->n_columns, width;
  g_autofree char *text = NULL;
  va_list values;
  char *cell;

  va_start (values, format);
  text = g_strdup_vprintf (format, values);
  va_end (values);
  cell = pl_string_printable (text);
  width = measure (cell);
  if (width <= MAX_WIDTH)
    self->widths[column] = MAX (self->widths[column], width);
  if (column == 0)
    g_ptr_array_add (self->styles, NULL);
  g_ptr_array_add (self->cells, cell);
}

void
pl_table_add_header (PlTable *self, ...)
{
  va_list titles;

  va_start (titles, self);
  for (guint i = 0; i < self->n_columns; i++)
    pl_table_add (self, "%s", va_arg (titles, const char *));
  va_end (titles);
  pl_table_set_style (self, PL_STYLE_BOLD);
}

void
pl_table_set_style (PlTable *self, const char *style)
{
  self->styles->pdata[self->styles->len - 1] = (gpointer) style;
}

guint
pl_table_get_n_rows (const PlTable *self)
{
  return self->cells->len / self->n_columns;
}

/* Spaces are owed until text follows them, so that no line ends in one. */
static void
print_row (const PlTable *self, guint row, GString *out)
{
  guint owed = 0;

  for (guint column = 0; column < self->n_columns; column++)
    {
      const char *cell = self->cells->pdata[row * self->n_columns + column];
      guint width = measure (cell), spare = self->widths[column] - MIN (width, self->widths[column]);
      gboolean to_right = self->alignments[column] == 'r';

      for (owed += to_right ? spare : 0; *cell && owed; owed--)
        g_string_append_c (out, ' ');
      g_string_append (out, cell);
      owed += GAP + (to_right ? 0 : spare);
    }
}

void
pl_table_print (const PlTable *self, gboolean colour, PlOutput *output)
{
  for (guint row = 0; row < pl_table_get_n_rows (self); row++)
    {
      const char *style = self->styles->pdata[row];
      GString *out = pl_style_set (pl_output_get_buffer (output), colour && style, style);

      print_row (self, row, out);
      g_string_append (pl_style_set (out, colour && style, PL_STYLE_PLAIN), "\n");
    }
}
