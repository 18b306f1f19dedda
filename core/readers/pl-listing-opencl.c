#include "core/readers/pl-listing-private.h"

#include <string.h>

/* Cuts the comment off @line, and gives the debug line that it names, or 0. */
static guint64
cut_comment (char *line)
{
  char *comment = strstr (line, "//");
  const char *marker = comment ? strstr (comment, "// @") : NULL;
  guint64 debug_line = marker ? g_ascii_strtoull (marker + strlen ("// @"), NULL, 10) : 0;

  if (comment)
    *comment = '\0';
  g_strchomp (line);
  return debug_line;
}

static int
count_unclosed (const char *text, char opening, char closing)
{
  int count = 0;

  for (; *text; text++)
    count += (*text == opening) - (*text == closing);
  return count;
}

/* Joins lines while a parenthesis is open, and a brace on the next line to its heading. Gives the last line.
 */
static char **
join_statement (char **lines, GString *joined, guint64 *debug_line)
{
  int parentheses = 0;

  g_string_truncate (joined, 0);
  for (*debug_line = 0;; lines++)
    {
      guint64 marked = cut_comment (*lines);
      gboolean is_heading = **lines && !strchr (";{}", (*lines)[strlen (*lines) - 1]);

      *debug_line = *debug_line ? *debug_line : marked;
      parentheses += count_unclosed (*lines, '(', ')');
      g_string_append (joined, *lines);
      if (!lines[1] || (parentheses <= 0 && !(is_heading && *lines[1] == '{')))
        return lines;
      g_string_append_c (joined, ' ');
    }
}

static void
close_brace (PlListing *self)
{
  pl_listing_close_to (self, MAX (pl_listing_get_depth (self) - 1, PL_LISTING_IN_KERNEL));
}

static void
read_statement (PlListing *self, char *text, guint64 debug_line)
{
  int braces;

  for (; *text == '}'; text += 1 + strspn (text + 1, " ;"))
    close_brace (self);
  braces = count_unclosed (text, '{', '}');
  if (braces > 0 && g_str_has_suffix (text, "{"))
    text[strlen (text) - 1] = '\0';
  if (braces <= 0 && *text)
    pl_listing_add (self, "Statement", text, debug_line, NULL);
  for (int i = 0; i < braces; i++)
    pl_listing_open (self, i ? "" : g_strchomp (text), debug_line);
  for (; braces < 0; braces++)
    close_brace (self);
}

void
pl_listing_read_opencl (PlListing *self, char **lines)
{
  g_autoptr (GString) statement = g_string_new (NULL);
  guint64 debug_line;

  for (; *lines; lines++)
    if (**lines != '#')
      {
        lines = join_statement (lines, statement, &debug_line);
        read_statement (self, statement->str, debug_line);
      }
}
