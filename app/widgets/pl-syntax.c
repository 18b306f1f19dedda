#include "app/widgets/pl-syntax.h"

#include <string.h>

/* Nobody reads further along a row than this. */
#define MAX_SCANNED 600

typedef enum
{
  TOKEN_PLAIN,
  TOKEN_OPERATION,
  TOKEN_QUIET,
  TOKEN_NUMBER,
  TOKEN_TYPE,
  TOKEN_VALUE,
} TokenKind;

static const guint32 colors[][2] = {
  [TOKEN_NUMBER] = { 0x813d9c, 0xdc9ce6 },
  [TOKEN_TYPE] = { 0x1a7a6d, 0x6fd3c3 },
  [TOKEN_VALUE] = { 0x1a5fb4, 0x99c1f1 },
};

static gboolean
is_word_byte (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '.' || (guchar) c >= 0x80;
}

static const char *
skip_word (const char *at)
{
  while (is_word_byte (*at))
    at++;
  return at;
}

static gboolean
is_type (const char *word, const char *end)
{
  static const char *const names[] = { "bool",  "double", "float", "half", "int",
                                       "label", "long",   "ptr",   "void" };
  const char *stem_end = end;

  if (strchr ("fiu", *word) && g_ascii_isdigit (word[1])
      && word + 1 + strspn (word + 1, "0123456789x") == end)
    return word[1] == '8' || g_ascii_isdigit (word[2]);
  while (stem_end > word && g_ascii_isdigit (stem_end[-1]))
    stem_end--;
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (strlen (names[i]) == (gsize) (stem_end - word) && g_str_has_prefix (word, names[i]))
      return TRUE;
  return FALSE;
}

static gboolean
is_vector_register (const char *word)
{
  return strchr ("xyz", *word) && g_str_has_prefix (word + 1, "mm") && g_ascii_isdigit (word[3]);
}

static TokenKind
classify_word (const char *word, const char *end, gboolean *has_operation)
{
  if (g_ascii_isdigit (*word))
    return TOKEN_NUMBER;
  if (*end == '=')
    return TOKEN_QUIET;
  if (is_type (word, end))
    return TOKEN_TYPE;
  if (is_vector_register (word))
    return TOKEN_VALUE;
  if (*has_operation || (guchar) *word >= 0x80)
    return TOKEN_PLAIN;
  *has_operation = TRUE;
  return TOKEN_OPERATION;
}

/* Moves *@cursor past one token. */
static TokenKind
scan (const char *line, const char **cursor, gboolean *has_operation)
{
  const char *at = *cursor;
  gboolean follows_space = at == line || at[-1] == ' ';
  gsize n_digits = strspn (at + 1, "0123456789");

  if (*at == '[' && follows_space && n_digits && at[n_digits + 1] == ']')
    {
      *cursor = at + n_digits + 2;
      return *has_operation ? TOKEN_VALUE : TOKEN_QUIET;
    }
  if (follows_space
      && (g_str_has_prefix (at, "# ") || g_str_has_prefix (at, "; ") || g_str_has_prefix (at, "//")))
    {
      *cursor = at + strlen (at);
      return TOKEN_QUIET;
    }
  if (strchr ("%@$!", *at) && is_word_byte (at[1]))
    {
      *cursor = skip_word (at + 1);
      return *at == '$' ? TOKEN_NUMBER : *at == '!' ? TOKEN_QUIET : TOKEN_VALUE;
    }
  if (is_word_byte (*at))
    {
      *cursor = skip_word (at);
      /* Within brackets, as in f32[batch,3], nothing is the operation. */
      *has_operation |= !follows_space;
      return classify_word (at, *cursor, has_operation);
    }
  *cursor = at + 1;
  return TOKEN_PLAIN;
}

static PangoAttribute *
create_attribute (TokenKind kind, gboolean dark)
{
  guint32 color = colors[kind][dark ? 1 : 0];

  if (kind == TOKEN_OPERATION)
    return pango_attr_weight_new (PANGO_WEIGHT_BOLD);
  if (kind == TOKEN_QUIET)
    return pango_attr_foreground_alpha_new (0x9800);
  return pango_attr_foreground_new ((color >> 16) * 0x101, (color >> 8 & 0xff) * 0x101,
                                    (color & 0xff) * 0x101);
}

PangoAttrList *
pl_syntax_highlight (const char *line, gboolean dark)
{
  PangoAttrList *attributes = pango_attr_list_new ();
  gboolean has_operation = FALSE;

  for (const char *at = line; *at && at - line < MAX_SCANNED;)
    {
      const char *start = at;
      TokenKind kind = scan (line, &at, &has_operation);
      PangoAttribute *attribute;

      if (kind == TOKEN_PLAIN)
        continue;
      attribute = create_attribute (kind, dark);
      attribute->start_index = (guint) (start - line);
      attribute->end_index = (guint) (at - line);
      pango_attr_list_insert (attributes, attribute);
    }
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  return attributes;
}
