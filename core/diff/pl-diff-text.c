/* The two lines of a row, and the parts in which they differ. */
#include "core/diff/pl-diff-private.h"
#include "core/diff/pl-match-graph.h"
#include "core/ir/pl-text.h"
#include "core/pl-string.h"
#include "core/tree/pl-title.h"

/* Between more tokens than this, all that lies between the first difference and the last is one span. */
#define MAX_ALIGNED_TOKENS 160

/* A word, a sign or a node's id. Tokens with equal keys say the same, however they are spelt. */
typedef struct
{
  PlSpan span;
  guint64 key;
} Token;

typedef struct
{
  const PlDiff *diff;
  PlSide side;
  const PlNode *node;
  PlDiffText *out;
  GArray *tokens;
  guint n_split; /* bytes that are tokens already */
} Line;

/* Bytes of multi-byte characters count too, so that a span never splits one. */
static gboolean
is_in_word (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '.' || (guchar) c >= 0x80;
}

static void
split_rest (Line *self)
{
  const GString *text = self->out->text;

  while (self->n_split < text->len)
    {
      Token token = { { self->n_split, self->n_split } };

      do
        token.key = pl_hash_mix (token.key, (guchar) text->str[token.span.end++]);
      while (is_in_word (text->str[token.span.start]) && is_in_word (text->str[token.span.end]));
      self->n_split = token.span.end;
      if (text->str[token.span.start] != ' ')
        g_array_append_val (self->tokens, token);
    }
}

static void
print_id (Line *self, PlId id, guint64 key)
{
  GString *text = self->out->text;
  Token token = { { (guint) text->len }, key };

  split_rest (self);
  pl_string_append_uint (g_string_append_c (text, '['), id);
  self->n_split = token.span.end = (guint) g_string_append_c (text, ']')->len;
  g_array_append_val (self->tokens, token);
}

/* Known by the id that it has on the side after. */
static void
print_reference (Line *self, PlId id, guint slot)
{
  g_string_append_c (self->out->text, ' ');
  print_id (
      self, id,
      pl_hash_mix (slot + 1, self->side == PL_AFTER ? id : pl_diff_translate (self->diff, PL_BEFORE, id)));
}

static gboolean
lists_operands (const PlLoadedStage *stage, const PlNode *node)
{
  /* The statements of a loop or kernel are on the lines below it. */
  return !stage->is_listing && !pl_node_is (node, "For") && !pl_node_is (node, "Kernel");
}

static const PlLoadedStage *
get_stage (const Line *self)
{
  return self->side == PL_AFTER ? self->diff->after : self->diff->before;
}

static void
print_line (Line *self)
{
  const PlNode *node = self->node;
  const char *type = pl_title_get_type (get_stage (self), node);
  GString *text = self->out->text;

  print_id (self, node->id, 0);
  pl_title_print (get_stage (self), node, FALSE,
                  g_string_append (text, node->label && pl_node_is (node, "Kernel") ? " Kernel " : " "));
  for (guint i = 0; lists_operands (get_stage (self), node) && i < node->n_operands; i++)
    if (node->operands[i] == PL_ID_NONE)
      g_string_append (text, " _");
    else
      print_reference (self, node->operands[i], i);
  if (type)
    pl_string_append_printable (g_string_append (text, " : "), type);
}

static void
print_weights_if_changed (Line *self, const Line *other)
{
  const PlMatch *match = self->diff->match;
  guint64 digest = match ? pl_match_get_digest (match, self->side, self->node->id) : 0;

  if (digest && digest != pl_match_get_digest (match, other->side, other->node->id))
    g_string_append_printf (self->out->text, " weights=%08x", (guint) (digest ^ digest >> 32));
}

/* For a change in something that lines leave out: the scope, the statements, or the end of a long list. */
static void
print_hidden_difference (Line *self, const Line *other)
{
  const PlNode *node = self->node;
  GString *text = self->out->text;

  if (node->scope != PL_ID_NONE
      && pl_diff_translate (self->diff, self->side, node->scope) != other->node->scope)
    {
      g_string_append (text, " in");
      print_reference (self, node->scope, 0);
    }
  if (node->n_operands != other->node->n_operands)
    g_string_append_printf (text, " (statements: %u)", node->n_operands);
  for (guint i = 0; i < node->n_attrs; i++)
    {
      const PlAttr *namesake = pl_node_find_attr (other->node, node->attrs[i].name);

      if (namesake && pl_attr_equal (&node->attrs[i], namesake))
        continue;
      pl_string_append_printable (g_string_append_c (text, ' '), node->attrs[i].name);
      pl_text_print_value (&node->attrs[i], FALSE, g_string_append_c (text, '='));
    }
}

/* Spans that only a sign or a space would part are one. */
static void
stress (Line *self, guint token)
{
  PlDiffText *out = self->out;
  PlSpan span = g_array_index (self->tokens, Token, token).span;

  if (out->n_spans && (out->n_spans == PL_MAX_SPANS || span.start <= out->spans[out->n_spans - 1].end + 1))
    out->spans[out->n_spans - 1].end = span.end;
  else
    out->spans[out->n_spans++] = span;
}

static gboolean
are_same (const Line lines[2], guint left, guint right)
{
  return g_array_index (lines[0].tokens, Token, left).key
         == g_array_index (lines[1].tokens, Token, right).key;
}

/* Stresses what is not in the longest common subsequence of the @n and @m tokens from @head on. */
static void
stress_middle (Line lines[2], guint head, guint n, guint m)
{
  gboolean aligns = n <= MAX_ALIGNED_TOKENS && m <= MAX_ALIGNED_TOKENS;
  guint8 common[MAX_ALIGNED_TOKENS + 1][MAX_ALIGNED_TOKENS + 1] = { 0 };

  for (guint i = aligns ? n : 0; i-- > 0;)
    for (guint k = m; k-- > 0;)
      common[i][k] =
          (guint8) (are_same (lines, head + i, head + k) ? common[i + 1][k + 1] + 1
                                                         : MAX (common[i + 1][k], common[i][k + 1]));
  for (guint i = 0, k = 0; i < n || k < m;)
    if (aligns && i < n && k < m && are_same (lines, head + i, head + k))
      {
        i++;
        k++;
      }
    else if (k == m || (i < n && (!aligns || common[i + 1][k] >= common[i][k + 1])))
      stress (&lines[0], head + i++);
    else
      stress (&lines[1], head + k++);
}

/* Returns whether there are any. */
static gboolean
find_spans (Line lines[2])
{
  guint head = 0, n, m;

  split_rest (&lines[0]);
  split_rest (&lines[1]);
  n = lines[0].tokens->len;
  m = lines[1].tokens->len;
  while (head < n && head < m && are_same (lines, head, head))
    head++;
  for (; n > head && m > head && are_same (lines, n - 1, m - 1); m--)
    n--;
  stress_middle (lines, head, n - head, m - head);
  return n > head || m > head;
}

void
pl_diff_print_row (const PlDiff *self, const PlDiffRow *row, PlDiffText texts[2])
{
  g_autoptr (GArray) left = g_array_new (FALSE, FALSE, sizeof (Token));
  g_autoptr (GArray) right = g_array_new (FALSE, FALSE, sizeof (Token));
  Line lines[] = { { self, PL_BEFORE, row->before.node, &texts[PL_BEFORE], left },
                   { self, PL_AFTER, row->after.node, &texts[PL_AFTER], right } };

  for (guint side = 0; side < 2; side++)
    {
      texts[side] = (PlDiffText) { g_string_new (NULL) };
      if (lines[side].node)
        print_line (&lines[side]);
    }
  if (row->after.change != PL_CHANGE_CHANGED || !row->before.node || !row->after.node)
    return;
  for (guint side = 0; side < 2; side++)
    print_weights_if_changed (&lines[side], &lines[!side]);
  if (find_spans (lines))
    return;
  for (guint side = 0; side < 2; side++)
    print_hidden_difference (&lines[side], &lines[!side]);
  find_spans (lines);
}

void
pl_diff_texts_clear (PlDiffText texts[2])
{
  g_string_free (texts[PL_BEFORE].text, TRUE);
  g_string_free (texts[PL_AFTER].text, TRUE);
}
