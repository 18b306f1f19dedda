/* Fits a changed line into a narrow column by leaving out what has not changed. */
#include "core/diff/pl-diff.h"

#define ELLIPSIS "…"
/* In bytes. The id and the start of the operator always stay. */
#define KEPT_HEAD 11
#define MAX_CONTEXT 40

static guint
find_character_start (const GString *text, guint offset)
{
  while (offset > 0 && ((guchar) text->str[offset] & 0xc0) == 0x80)
    offset--;
  return offset;
}

/* What goes from the stretch before a span, if @context bytes stay next to it. Names stand before their
 * values, so less stays at the stretch's start. */
static PlSpan
find_cut (const PlDiffText *self, guint index, guint context)
{
  guint start = (index ? self->spans[index - 1].end : KEPT_HEAD) + context / 4,
        end = self->spans[index].start;

  if (end < start + context + strlen (ELLIPSIS))
    return (PlSpan) { 0, 0 };
  return (PlSpan) { find_character_start (self->text, start),
                    find_character_start (self->text, end - context) };
}

static guint
measure_to_last_span (const PlDiffText *self, guint context)
{
  guint length = self->spans[self->n_spans - 1].end;

  for (guint i = 0; i < self->n_spans; i++)
    {
      PlSpan cut = find_cut (self, i, context);

      length -= cut.end > cut.start ? cut.end - cut.start - 1 : 0;
    }
  return length;
}

void
pl_diff_text_shorten (PlDiffText *self, guint width)
{
  guint context = MAX_CONTEXT;

  if (self->n_spans == 0 || self->spans[self->n_spans - 1].end <= width)
    return;
  while (context > 1 && measure_to_last_span (self, context) > width)
    context--;
  for (guint i = self->n_spans; i-- > 0;)
    {
      PlSpan cut = find_cut (self, i, context);
      guint saved;

      if (cut.end <= cut.start + strlen (ELLIPSIS))
        continue;
      saved = cut.end - cut.start - (guint) strlen (ELLIPSIS);
      g_string_insert (g_string_erase (self->text, cut.start, cut.end - cut.start), cut.start, ELLIPSIS);
      for (guint k = i; k < self->n_spans; k++)
        self->spans[k] = (PlSpan) { self->spans[k].start - saved, self->spans[k].end - saved };
    }
}
