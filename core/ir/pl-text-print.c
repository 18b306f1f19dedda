#include "core/ir/pl-text-private.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define BRIEF_ITEMS 8
#define MAX_ORIGIN_NAMES 8

static void
print_characters (const char *text, gboolean quoted, GString *out)
{
  while (*text)
    {
      gunichar c = (guchar) *text < 0x80 ? (gunichar) *text : g_utf8_get_char_validated (text, -1);
      gboolean printable = g_unichar_validate (c) && !g_unichar_iscntrl (c);
      const char *next = printable ? g_utf8_next_char (text) : text + 1;

      if (c == '\n' || c == '\t')
        g_string_append (out, c == '\n' ? "\\n" : "\\t");
      else if (!printable)
        g_string_append_printf (out, "\\x%02x", (guchar) *text);
      else if (quoted && (c == '"' || c == '\\'))
        g_string_append_printf (out, "\\%c", *text);
      else
        g_string_append_len (out, text, next - text);
      text = next;
    }
}

void
pl_text_print_escaped (const char *text, GString *out)
{
  print_characters (text, FALSE, out);
}

static void
print_string (const char *text, GString *out)
{
  g_string_append_c (out, '"');
  print_characters (text, TRUE, out);
  g_string_append_c (out, '"');
}

static void
print_word (const char *word, GString *out)
{
  const char *end = word;

  while (pl_text_is_word_char (*end))
    end++;
  if (*end || end == word)
    print_string (word, out);
  else
    g_string_append (out, word);
}

static void
print_nan (double value, gboolean brief, GString *out)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  g_string_append (out, signbit (value) && !brief ? "-nan" : "nan");
  if (!brief && (bits & PL_TEXT_NAN_MANTISSA) != PL_TEXT_QUIET_NAN)
    g_string_append_printf (out, "(0x%" G_GINT64_MODIFIER "x)", bits & PL_TEXT_NAN_MANTISSA);
}

/* Writes as few digits as read back as @value, and says whether they must be rounded to a float for that. */
static gboolean
format_exactly (double value, char text[G_ASCII_DTOSTR_BUF_SIZE])
{
  static const char *const formats[] = { "%.6g", "%.7g", "%.8g", "%.9g", "%.15g", "%.16g", "%.17g" };

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      double read = g_ascii_strtod (g_ascii_formatd (text, G_ASCII_DTOSTR_BUF_SIZE, formats[i], value), NULL);

      if (read == value)
        break;
      if (fabs (read) <= FLT_MAX && (float) read == value)
        return TRUE;
    }
  return FALSE;
}

static void
print_float (double value, gboolean brief, GString *out)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  gboolean single = FALSE;

  if (isnan (value))
    {
      print_nan (value, brief, out);
      return;
    }
  if (brief)
    g_ascii_formatd (text, sizeof text, "%.6g", value);
  else
    single = format_exactly (value, text);
  g_string_append (out, text);
  if (isfinite (value) && !strpbrk (text, ".e"))
    g_string_append (out, ".0");
  if (single)
    g_string_append_c (out, 'f');
}

static void
print_list (const PlAttr *attr, gboolean brief, GString *out)
{
  guint shown = brief && attr->length > BRIEF_ITEMS ? BRIEF_ITEMS / 2 : attr->length;

  g_string_append (out, attr->kind == PL_ATTR_FLOATS && !attr->length && !brief ? "floats[" : "[");
  for (guint i = 0; i < shown; i++)
    {
      if (i)
        g_string_append_c (out, ',');
      if (attr->kind == PL_ATTR_FLOATS)
        print_float (attr->floats[i], brief, out);
      else
        g_string_append_printf (out, "%" G_GINT64_FORMAT, attr->ints[i]);
    }
  if (shown < attr->length)
    g_string_append_printf (out, ",… +%u", attr->length - shown);
  g_string_append_c (out, ']');
}

void
pl_text_print_value (const PlAttr *attr, gboolean brief, GString *out)
{
  if (attr->kind == PL_ATTR_INT)
    g_string_append_printf (out, "%" G_GINT64_FORMAT, attr->integer);
  else if (attr->kind == PL_ATTR_FLOAT)
    print_float (attr->real, brief, out);
  else if (attr->kind == PL_ATTR_STRING)
    print_string (attr->string, out);
  else
    print_list (attr, brief, out);
}

static void
print_attrs (const PlNode *node, gboolean brief, GString *out)
{
  for (guint i = 0; i < node->n_attrs; i++)
    {
      if (i)
        g_string_append (out, ", ");
      print_word (node->attrs[i].name, out);
      g_string_append_c (out, '=');
      pl_text_print_value (&node->attrs[i], brief, out);
    }
}

void
pl_text_print_head (const PlNode *node, GString *out)
{
  gboolean labelled = node->label && *node->label;

  pl_text_print_escaped (node->op->name, out);
  if (!labelled && !node->n_attrs)
    return;
  g_string_append_c (out, '(');
  if (labelled)
    pl_text_print_escaped (node->label, out);
  if (labelled && node->n_attrs)
    g_string_append (out, ", ");
  print_attrs (node, TRUE, out);
  g_string_append_c (out, ')');
}

static void
print_operands (const PlNode *node, GString *out)
{
  for (guint i = 0; i < node->n_operands; i++)
    {
      g_string_append (out, i ? ", " : node->label ? " (" : "(");
      if (node->operands[i] == PL_ID_NONE)
        g_string_append_c (out, '_');
      else
        g_string_append_printf (out, "%%%u", node->operands[i]);
    }
  if (node->n_operands)
    g_string_append_c (out, ')');
}

void
pl_text_print_node (const PlNode *node, GString *out)
{
  g_string_append_printf (out, "%%%u = ", node->id);
  print_word (node->op->name, out);
  if (node->label)
    print_string (node->label, g_string_append_c (out, ' '));
  print_operands (node, out);
  if (node->n_attrs)
    {
      print_attrs (node, FALSE, g_string_append (out, " {"));
      g_string_append_c (out, '}');
    }
  if (node->type->kind != PL_KIND_UNKNOWN)
    g_string_append (g_string_append (out, " : "), node->type->text);
  if (node->scope != PL_ID_NONE)
    g_string_append_printf (out, " in %%%u", node->scope);
  if (node->origin != PL_ORIGIN_NONE)
    g_string_append_printf (out, " from %u", node->origin);
}

/* The first few sources under @origin. The walk is bounded, because unions can be as large as the model. */
static void
print_origin_names (const PlOrigins *origins, PlOrigin origin, const char *const *names, GString *out)
{
  PlOrigin pending[8 * MAX_ORIGIN_NAMES] = { origin }, shown[MAX_ORIGIN_NAMES];
  guint n_pending = 1, n_shown = 0;

  for (guint steps = 1; n_pending && n_shown < MAX_ORIGIN_NAMES && steps < G_N_ELEMENTS (pending); steps++)
    {
      PlOrigin next = pending[--n_pending];
      guint seen = 0;

      if (next > pl_origins_get_n_sources (origins))
        {
          pending[n_pending++] = pl_origins_get_pairs (origins, next)[1];
          pending[n_pending++] = pl_origins_get_pairs (origins, next)[0];
          continue;
        }
      while (seen < n_shown && shown[seen] != next)
        seen++;
      if (seen == n_shown)
        shown[n_shown++] = next;
    }
  if (!n_shown)
    shown[n_shown++] = (PlOrigin) pl_origins_first (origins, origin) + 1;

  for (guint i = 0; i < n_shown; i++)
    pl_text_print_escaped (names[shown[i] - 1], g_string_append (out, i ? ", " : "  # "));
  if (n_pending)
    g_string_append (out, ", …");
}

void
pl_text_print_with_origins (const PlStage *stage, const PlOrigins *origins, const char *const *source_names,
                            GString *out)
{
  g_autoptr (GArray) order = pl_stage_sort (stage);

  for (guint i = 0; i < order->len; i++)
    {
      const PlNode *node = pl_stage_get (stage, g_array_index (order, PlId, i));

      pl_text_print_node (node, out);
      if (origins && pl_origins_first (origins, node->origin) >= 0)
        print_origin_names (origins, node->origin, source_names, out);
      g_string_append_c (out, '\n');
    }
}

void
pl_text_print (const PlStage *stage, GString *out)
{
  pl_text_print_with_origins (stage, NULL, NULL, out);
}
