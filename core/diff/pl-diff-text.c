/* The two lines of a row, and the part in which they differ. */
#include "core/diff/pl-diff-private.h"
#include "core/ir/pl-text.h"
#include "core/pl-string.h"
#include "core/tree/pl-title.h"

static void
print_id (PlId id, GString *out)
{
  pl_string_append_uint (g_string_append_c (out, '['), id);
  g_string_append_c (out, ']');
}

static void
print_line (const PlLoadedStage *stage, const PlNode *node, GString *out)
{
  const char *type = pl_title_get_type (stage, node);
  /* The statements of a loop or region are on the lines below it. */
  gboolean lists_operands = !stage->is_listing && !pl_node_is (node, "For") && !pl_node_is (node, "Kernel");

  print_id (node->id, out);
  pl_title_print (stage, node, FALSE,
                  g_string_append (out, node->label && pl_node_is (node, "Kernel") ? " Kernel " : " "));
  for (guint i = 0; lists_operands && i < node->n_operands; i++)
    if (node->operands[i] == PL_ID_NONE)
      g_string_append (out, " _");
    else
      print_id (node->operands[i], g_string_append_c (out, ' '));
  if (type)
    pl_string_append_printable (g_string_append (out, " : "), type);
}

/* For a change in something that lines leave out: the scope, the statements, or the end of a long list. */
static void
print_hidden_difference (const PlNode *node, const PlNode *other, GString *out)
{
  if (node->scope != other->scope && node->scope != PL_ID_NONE)
    print_id (node->scope, g_string_append (out, " in "));
  if (node->n_operands != other->n_operands)
    g_string_append_printf (out, " (statements: %u)", node->n_operands);
  for (guint i = 0; i < node->n_attrs; i++)
    if (i >= other->n_attrs || !pl_attr_equal (&node->attrs[i], &other->attrs[i]))
      {
        pl_string_append_printable (g_string_append_c (out, ' '), node->attrs[i].name);
        pl_text_print_value (&node->attrs[i], FALSE, g_string_append_c (out, '='));
      }
}

/* Bytes of multi-byte characters count too, so that a span never splits one. */
static gboolean
is_in_word (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (guchar) c >= 0x80;
}

static gboolean
splits_word (const GString *line, gsize offset)
{
  return offset > 0 && is_in_word (line->str[offset - 1]) && is_in_word (line->str[offset]);
}

static void
find_spans (const GString *a, const GString *b, PlSpan spans[2])
{
  gsize shorter = MIN (a->len, b->len), head = 0, tail = 0;

  while (head < shorter && a->str[head] == b->str[head])
    head++;
  while (splits_word (a, head) || splits_word (b, head))
    head--;
  while (tail < shorter - head && a->str[a->len - 1 - tail] == b->str[b->len - 1 - tail])
    tail++;
  while (tail && (splits_word (a, a->len - tail) || splits_word (b, b->len - tail)))
    tail--;
  spans[0] = (PlSpan) { (guint) head, (guint) (a->len - tail) };
  spans[1] = (PlSpan) { (guint) head, (guint) (b->len - tail) };
}

void
pl_diff_print_row (const PlDiff *self, const PlDiffRow *row, GString *before, GString *after, PlSpan spans[2])
{
  g_string_truncate (before, 0);
  g_string_truncate (after, 0);
  spans[0] = spans[1] = (PlSpan) { 0, 0 };
  if (row->before.node)
    print_line (self->before, row->before.node, before);
  if (row->after.node)
    print_line (self->after, row->after.node, after);
  if (row->after.change != PL_CHANGE_CHANGED || !row->before.node || !row->after.node)
    return;
  if (g_string_equal (before, after))
    {
      print_hidden_difference (row->before.node, row->after.node, before);
      print_hidden_difference (row->after.node, row->before.node, after);
    }
  find_spans (before, after, spans);
}
