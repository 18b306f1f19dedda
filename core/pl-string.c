#include "core/pl-string.h"

/* Besides controls: line and paragraph separators, and the marks that reorder what follows them. */
static gboolean
steers_text (gunichar c)
{
  return g_unichar_iscntrl (c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/* Returns the rest of @text. */
static const char *
append_character (GString *out, const char *text)
{
  gunichar c = g_utf8_get_char_validated (text, -1);

  if (c == '\n' || c == '\t' || c == '\r')
    g_string_append (out, c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r");
  else if (c < 0x80 || !g_unichar_validate (c))
    g_string_append_printf (out, "\\x%02x", (guchar) *text);
  else if (steers_text (c))
    g_string_append_printf (out, "\\u%04x", c);
  else
    g_string_append_unichar (out, c);
  return g_unichar_validate (c) ? g_utf8_next_char (text) : text + 1;
}

void
pl_string_append_printable (GString *out, const char *text)
{
  while (*text)
    {
      gssize plain = 0;

      while (g_ascii_isprint (text[plain]))
        plain++;
      g_string_append_len (out, text, plain);
      text += plain;
      if (*text)
        text = append_character (out, text);
    }
}

char *
pl_string_printable (const char *text)
{
  GString *out = g_string_new (NULL);

  pl_string_append_printable (out, text);
  return g_string_free (out, FALSE);
}

void
pl_string_append_uint (GString *out, guint64 value)
{
  char digits[20], *start = digits + sizeof digits;

  do
    *--start = (char) ('0' + value % 10);
  while (value /= 10);
  g_string_append_len (out, start, digits + sizeof digits - start);
}
