/* The printed form of types, both ways. */
#include "core/ir/pl-type-private.h"

#include <errno.h>
#include <string.h>

#define MAX_NESTING 16

static gboolean
is_symbol_char (char c)
{
  return g_ascii_isalnum (c) || (c && strchr ("_.*+-/", c));
}

static void
print_symbol (const char *name, GString *out)
{
  gboolean bare = g_ascii_isalpha (*name) || *name == '_';

  for (const char *c = name; *c; c++)
    bare = bare && is_symbol_char (*c);
  if (bare)
    {
      g_string_append (out, name);
      return;
    }

  g_string_append_c (out, '"');
  for (const char *c = name; *c; c++)
    if (*c == '"' || *c == '\\' || g_ascii_iscntrl (*c))
      g_string_append_printf (out, "\\%03o", (guchar) *c);
    else
      g_string_append_c (out, *c);
  g_string_append_c (out, '"');
}

static void
print_tensor (const PlType *type, GString *out)
{
  g_string_append_printf (out, "%s[%s", pl_dtype_name (type->dtype), type->rank < 0 ? "*" : "");
  for (int i = 0; i < type->rank; i++)
    {
      if (i)
        g_string_append_c (out, ',');
      if (type->dims[i] >= 0)
        g_string_append_printf (out, "%" G_GINT64_FORMAT, type->dims[i]);
      else if (pl_dim_symbol_name (type->dims[i]))
        print_symbol (pl_dim_symbol_name (type->dims[i]), out);
      else
        g_string_append_c (out, '?');
    }
  g_string_append_c (out, ']');
  if (pl_type_is_plain (type))
    return;

  for (int i = 0; i < type->rank; i++)
    g_string_append_printf (out, "%c%d", i ? ',' : '{', type->layout.order[i]);
  if (type->layout.block)
    g_string_append_printf (out, ",%d/%d", type->layout.block_axis, type->layout.block);
  g_string_append_c (out, '}');
}

void
pl_type_print (const PlType *type, GString *out)
{
  switch (type->kind)
    {
    case PL_KIND_UNKNOWN:
      g_string_append_c (out, '?');
      break;
    case PL_KIND_VOID:
      g_string_append (out, "void");
      break;
    case PL_KIND_TEXT:
      g_string_append (out, type->text);
      break;
    case PL_KIND_TENSOR:
      print_tensor (type, out);
      break;
    case PL_KIND_SCALAR:
      g_string_append (out, pl_dtype_name (type->dtype));
      if (type->lanes > 1)
        g_string_append_printf (out, "x%d", type->lanes);
      break;
    default:
      g_string_append (out, type->kind == PL_KIND_SEQUENCE   ? "seq("
                            : type->kind == PL_KIND_OPTIONAL ? "opt("
                                                             : "(");
      for (guint i = 0; i < type->n_items; i++)
        g_string_append_printf (out, "%s%s", i ? "," : "", type->items[i]->text);
      g_string_append_c (out, ')');
    }
}

static gboolean
accept (const char **cursor, const char *word)
{
  if (strncmp (*cursor, word, strlen (word)) != 0)
    return FALSE;
  *cursor += strlen (word);
  return TRUE;
}

static gboolean
parse_number (const char **cursor, gint64 limit, gint64 *number)
{
  char *end;

  if (!g_ascii_isdigit (**cursor))
    return FALSE;
  errno = 0;
  *number = g_ascii_strtoll (*cursor, &end, 10);
  *cursor = end;
  return errno == 0 && *number <= limit;
}

static gboolean
parse_dim (const char **cursor, PlDim *dim)
{
  gboolean quoted = accept (cursor, "\"");
  const char *start = *cursor;
  g_autofree char *escaped = NULL;
  g_autofree char *name = NULL;

  *dim = PL_DIM_UNKNOWN;
  if (!quoted && g_ascii_isdigit (**cursor))
    return parse_number (cursor, G_MAXINT64, dim);
  if (!quoted && accept (cursor, "?"))
    return TRUE;

  while (quoted ? **cursor && **cursor != '"' : is_symbol_char (**cursor))
    ++*cursor;
  escaped = g_strndup (start, (gsize) (*cursor - start));
  if (g_str_has_suffix (escaped, "\\") || (quoted ? !accept (cursor, "\"") : !*escaped))
    return FALSE;
  name = g_strcompress (escaped);
  *dim = pl_dim_symbol (name);
  return TRUE;
}

static const PlType *
parse_layout (const char **cursor, const PlType *plain)
{
  PlLayout layout = { 0 };
  guint seen = 0;
  gint64 axis, block;

  for (int i = 0; i < plain->rank; i++)
    {
      if ((i && !accept (cursor, ",")) || !parse_number (cursor, plain->rank - 1, &axis) || seen & 1u << axis)
        return NULL;
      seen |= 1u << axis;
      layout.order[i] = (guint8) axis;
    }
  if (accept (cursor, ","))
    {
      if (!parse_number (cursor, plain->rank - 1, &axis) || !accept (cursor, "/")
          || !parse_number (cursor, G_MAXUINT8, &block))
        return NULL;
      layout.block_axis = (guint8) axis;
      layout.block = (guint8) block;
    }
  return accept (cursor, "}") ? pl_type_with_layout (plain, &layout) : NULL;
}

static const PlType *
parse_tensor (const char **cursor, PlDtype dtype)
{
  PlDim dims[PL_MAX_RANK] = { 0 };
  const PlType *plain;
  int rank = 0;

  if (accept (cursor, "*]"))
    return pl_type_tensor (dtype, PL_RANK_UNKNOWN, NULL);
  for (; !accept (cursor, "]"); rank++)
    if (rank == PL_MAX_RANK || (rank && !accept (cursor, ",")) || !parse_dim (cursor, &dims[rank]))
      return NULL;
  plain = pl_type_tensor (dtype, rank, dims);
  return accept (cursor, "{") ? parse_layout (cursor, plain) : plain;
}

static const PlType *parse_type (const char **cursor, int depth);

static const PlType *
parse_items (const char **cursor, PlTypeKind kind, int depth)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new ();

  while (!accept (cursor, ")"))
    {
      const PlType *item = !items->len || accept (cursor, ",") ? parse_type (cursor, depth + 1) : NULL;

      if (!item)
        return NULL;
      g_ptr_array_add (items, (gpointer) item);
    }
  if (kind != PL_KIND_TUPLE && items->len != 1)
    return NULL;
  return pl_type_compound (kind, items->len, (const PlType *const *) items->pdata);
}

static const PlType *
parse_foreign (const char **cursor)
{
  const char *end = strchr (*cursor, '`');
  g_autofree char *text = NULL;

  if (!end)
    return NULL;
  text = g_strndup (*cursor, (gsize) (end - *cursor));
  *cursor = end + 1;
  return pl_type_foreign (text);
}

static const PlType *
parse_type (const char **cursor, int depth)
{
  gint64 lanes = 1;

  if (depth > MAX_NESTING)
    return NULL;
  if (accept (cursor, "`"))
    return parse_foreign (cursor);
  if (accept (cursor, "void"))
    return pl_type_void ();
  if (accept (cursor, "("))
    return parse_items (cursor, PL_KIND_TUPLE, depth);
  if (accept (cursor, "seq("))
    return parse_items (cursor, PL_KIND_SEQUENCE, depth);
  if (accept (cursor, "opt("))
    return parse_items (cursor, PL_KIND_OPTIONAL, depth);

  /* Backwards, because a name that extends another comes later in the list. */
  for (int dtype = PL_N_DTYPES - 1; dtype >= 0; dtype--)
    {
      if (!accept (cursor, pl_dtype_name (dtype)))
        continue;
      if (accept (cursor, "["))
        return parse_tensor (cursor, dtype);
      if (dtype == PL_DTYPE_UNKNOWN)
        return pl_type_unknown ();
      if (accept (cursor, "x") && (!parse_number (cursor, 1024, &lanes) || lanes < 1))
        return NULL;
      return pl_type_scalar (dtype, (int) lanes);
    }
  return NULL;
}

const PlType *
pl_type_parse (const char **cursor)
{
  return parse_type (cursor, 0);
}
