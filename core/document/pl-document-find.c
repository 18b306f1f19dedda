/* The STAGE syntax. */
#include "core/document/pl-document.h"
#include "core/pl-error.h"

#include <glib/gi18n.h>

#define NOT_FOUND (-1)

static gint64
find_by_name (PlDocument *self, const char *name)
{
  const Pl__Pass *pass;

  for (guint i = 0; (pass = pl_document_get_pass (self, i)); i++)
    if (g_str_equal (pass->name, name))
      return i;
  return NOT_FOUND;
}

static gint64
find_by_pattern (PlDocument *self, const char *pattern)
{
  g_autoptr (GRegex) regex =
      *pattern && g_utf8_validate (pattern, -1, NULL) ? g_regex_new (pattern, 0, 0, NULL) : NULL;
  const Pl__Pass *pass;

  for (guint i = 0; regex && (pass = pl_document_get_pass (self, i)); i++)
    if (g_regex_match (regex, pass->name, 0, NULL))
      return i;
  return NOT_FOUND;
}

static gint64
find_without_offset (PlDocument *self, const char *text)
{
  gint64 index = find_by_name (self, text);

  if (index != NOT_FOUND || g_ascii_string_to_signed (text, 10, 0, G_MAXINT32, &index, NULL))
    return index;
  return g_str_equal (text, "last") ? (gint64) pl_document_get_n_passes (self) - 1
                                    : find_by_pattern (self, text);
}

/* Where a trailing +N or -N starts; else the end. A pass whose own name ends like that keeps it. */
static const char *
find_offset (PlDocument *self, const char *text, gint64 *offset)
{
  const char *end = text + strlen (text), *digits = end;

  while (digits > text && g_ascii_isdigit (digits[-1]))
    digits--;
  if (digits - text < 2 || !strchr ("+-", digits[-1]) || find_by_name (self, text) != NOT_FOUND)
    return end;
  return g_ascii_string_to_signed (digits - 1, 10, G_MININT32, G_MAXINT32, offset, NULL) ? digits - 1 : end;
}

static char *
list_passes (PlDocument *self)
{
  GString *names = g_string_new (NULL);
  const Pl__Pass *pass;

  for (guint i = 0; (pass = pl_document_get_pass (self, i)); i++)
    g_string_append_printf (names, "%s%s", i ? ", " : "", pass->name);
  return g_string_free (names, FALSE);
}

gboolean
pl_document_find_stage (PlDocument *self, const char *text, guint *index, GError **error)
{
  gint64 offset = 0;
  g_autofree char *base = g_strndup (text, (gsize) (find_offset (self, text, &offset) - text));
  gint64 found = find_without_offset (self, base);
  guint n_passes = pl_document_get_n_passes (self);

  if (found == NOT_FOUND)
    {
      g_autofree char *names = list_passes (self);

      g_set_error (error, PL_ERROR, PL_ERROR_USAGE,
                   _ ("No pass matches “%s”. Give an index, or one of these: %s."), text, names);
      return FALSE;
    }
  if (found + offset < 0 || found + offset >= n_passes)
    {
      g_set_error (error, PL_ERROR, PL_ERROR_USAGE, _ ("There is no stage “%s”. Choose one from 0 to %u."),
                   text, n_passes - 1);
      return FALSE;
    }
  *index = (guint) (found + offset);
  return TRUE;
}
