/* Colours of a terminal. */
#pragma once

#include <glib.h>

#define PL_STYLE_PLAIN "0"
#define PL_STYLE_BOLD "1"
#define PL_STYLE_DIM "2"
#define PL_STYLE_REVERSE "7"
#define PL_STYLE_NOT_REVERSE "27"
#define PL_STYLE_RED "31"
#define PL_STYLE_GREEN "32"
#define PL_STYLE_YELLOW "33"
#define PL_STYLE_CYAN "36"

/* Switches to @style if there is @colour. Returns @out. */
static inline GString *
pl_style_set (GString *out, gboolean colour, const char *style)
{
  return colour ? g_string_append (g_string_append (g_string_append (out, "\033["), style), "m") : out;
}
