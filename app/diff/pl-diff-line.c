#include "app/diff/pl-diff-line.h"

#include "app/widgets/pl-widgets.h"

#include <glib/gi18n.h>

#define INDENT 12
#define MAX_DEPTH 10
#define MARK_WIDTH 20
#define GAP 8
#define RULE_DIGITS 19

/* In characters. Where a change would fall off the end of its line, some of what precedes it is left out. */
#define MIN_SHOWN_CHANGE 8
#define KEPT_HEAD 16
#define KEPT_CONTEXT 10

struct _PlDiffLine
{
  GtkWidget parent_instance;

  GtkWidget *before_mark, *before, *after_mark, *after, *rule, *fold;
  PlDiffRow row; /* its pointers are not followed after binding */
  guint position;
};

G_DEFINE_FINAL_TYPE (PlDiffLine, pl_diff_line, GTK_TYPE_WIDGET)

static const GdkRGBA removed_color = { 0.90F, 0.25F, 0.20F, 1 }, added_color = { 0.10F, 0.68F, 0.48F, 1 };

const char *
pl_diff_row_get_rule (const PlDiffRow *row)
{
  return row->after.rule ? row->after.rule : row->before.rule;
}

static void
add_attribute (PangoAttrList *attributes, PangoAttribute *attribute, PlSpan span)
{
  attribute->start_index = span.start;
  attribute->end_index = span.end;
  pango_attr_list_insert (attributes, attribute);
}

void
pl_label_set_diff_text (GtkLabel *label, const char *text, PlSpan span, gboolean is_after)
{
  const GdkRGBA *color = is_after ? &added_color : &removed_color;
  g_autoptr (PangoAttrList) attributes = NULL;

  pl_label_set_code (label, text);
  if (span.start >= span.end)
    return;
  attributes = pango_attr_list_copy (gtk_label_get_attributes (label));
  add_attribute (attributes,
                 pango_attr_background_new ((guint16) (color->red * 0xffff),
                                            (guint16) (color->green * 0xffff),
                                            (guint16) (color->blue * 0xffff)),
                 span);
  add_attribute (attributes, pango_attr_background_alpha_new (0x4800), span);
  add_attribute (attributes, pango_attr_underline_new (PANGO_UNDERLINE_SINGLE), span);
  gtk_label_set_attributes (label, attributes);
}

static guint
find_character_start (const GString *text, guint offset)
{
  while (offset > 0 && ((guchar) text->str[offset] & 0xc0) == 0x80)
    offset--;
  return offset;
}

/* The two lines agree up to @change. */
static void
bring_change_forward (GString *text, guint change, PlSpan *span)
{
  guint start = find_character_start (text, KEPT_HEAD),
        end = find_character_start (text, change - KEPT_CONTEXT);
  guint saved = end - start - (guint) strlen ("…");

  g_string_erase (text, start, end - start);
  g_string_insert (text, start, "…");
  if (span->start < span->end)
    *span = (PlSpan) { span->start - saved, span->end - saved };
}

static void
show_side (GtkWidget *mark, GtkWidget *label, const PlDiffSide *side, const GString *text, PlSpan span,
           gboolean is_after)
{
  static const char *const marks[PL_N_CHANGE_KINDS] = {
    [PL_CHANGE_ADDED] = "+", [PL_CHANGE_REMOVED] = "−", [PL_CHANGE_CHANGED] = "~"
  };

  pl_label_set_printable (GTK_LABEL (mark), side->node ? marks[side->change] : NULL);
  pl_label_set_diff_text (GTK_LABEL (label), text->str, span, is_after);
}

static int
get_side_width (GtkWidget *widget, int width)
{
  return (width - MIN (width / 6, RULE_DIGITS * pl_widget_get_digit_width (widget))) / 2;
}

static gboolean
falls_off (PlDiffLine *self, guint change)
{
  GtkWidget *view = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_STACK);
  int side = get_side_width (GTK_WIDGET (self), view ? gtk_widget_get_width (view) : 0);
  int room = side - MARK_WIDTH - GAP - MIN (self->row.after.depth, MAX_DEPTH) * INDENT;

  return change > KEPT_HEAD + KEPT_CONTEXT + MIN_SHOWN_CHANGE
         && (double) (change + MIN_SHOWN_CHANGE) * pl_widget_get_digit_width (self->after) > room;
}

void
pl_diff_line_show (PlDiffLine *self, PlDiff *diff, guint position)
{
  g_autoptr (GString) before = g_string_new (NULL), after = g_string_new (NULL);
  g_autofree char *fold = NULL;
  PlSpan spans[2] = { 0 };
  guint change;

  self->row = pl_diff_get_row (diff, position);
  self->position = position;
  if (self->row.n_folded)
    fold = g_strdup_printf (ngettext ("⋯ %'u unchanged line", "⋯ %'u unchanged lines", self->row.n_folded),
                            self->row.n_folded);
  else
    pl_diff_print_row (diff, &self->row, before, after, spans);

  change = MAX (spans[0].start, spans[1].start);
  if (falls_off (self, change) && change <= MIN (before->len, after->len))
    {
      bring_change_forward (before, change, &spans[0]);
      bring_change_forward (after, change, &spans[1]);
    }
  show_side (self->before_mark, self->before, &self->row.before, before, spans[0], FALSE);
  show_side (self->after_mark, self->after, &self->row.after, after, spans[1], TRUE);
  pl_label_set_printable (GTK_LABEL (self->rule), pl_diff_row_get_rule (&self->row));
  pl_label_set_printable (GTK_LABEL (self->fold), fold);
  pl_widget_set_css_class (GTK_WIDGET (self), "folded", fold != NULL);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), fold ? "pointer" : NULL);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
pl_diff_line_show_titles (PlDiffLine *self, const char *before, const char *after, const char *rule)
{
  pl_label_set_printable (GTK_LABEL (self->before), before);
  pl_label_set_printable (GTK_LABEL (self->after), after);
  pl_label_set_printable (GTK_LABEL (self->rule), rule);
}

static void
pl_diff_line_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                      int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL ? pl_widget_get_row_height (widget) : 0;
}

static void
allocate_side (GtkWidget *mark, GtkWidget *label, const PlDiffSide *side, int x, int width, int height)
{
  int indent = MARK_WIDTH + MIN (side->depth, MAX_DEPTH) * INDENT;

  pl_widget_allocate_column (mark, x, MARK_WIDTH, height);
  pl_widget_allocate_column (label, x + indent, width - indent - GAP, height);
}

static void
pl_diff_line_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  PlDiffLine *self = PL_DIFF_LINE (widget);
  int side = get_side_width (widget, width);

  allocate_side (self->before_mark, self->before, &self->row.before, 0, side, height);
  allocate_side (self->after_mark, self->after, &self->row.after, side, side, height);
  pl_widget_allocate_column (self->rule, 2 * side + GAP, width - 2 * (side + GAP), height);
  pl_widget_allocate_column (self->fold, MARK_WIDTH, width - MARK_WIDTH, height);
}

static void
snapshot_side (GtkSnapshot *snapshot, const PlDiffSide *side, GdkRGBA color, const graphene_rect_t *area)
{
  GdkRGBA rule_color = { 0.5F, 0.5F, 0.5F, 0.25F };

  color.alpha = side->change == PL_CHANGE_CHANGED ? 0.08F : 0.16F;
  if (side->node && side->change != PL_CHANGE_NONE)
    gtk_snapshot_append_color (snapshot, &color, area);
  gtk_snapshot_append_color (
      snapshot, &rule_color,
      &GRAPHENE_RECT_INIT (area->origin.x + area->size.width - 1, 0, 1, area->size.height));
}

static void
pl_diff_line_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  PlDiffLine *self = PL_DIFF_LINE (widget);
  float side = (float) get_side_width (widget, gtk_widget_get_width (widget));
  float height = (float) gtk_widget_get_height (widget);

  if (!self->row.n_folded)
    {
      snapshot_side (snapshot, &self->row.before, removed_color, &GRAPHENE_RECT_INIT (0, 0, side, height));
      snapshot_side (snapshot, &self->row.after, added_color, &GRAPHENE_RECT_INIT (side, 0, side, height));
    }
  GTK_WIDGET_CLASS (pl_diff_line_parent_class)->snapshot (widget, snapshot);
}

static void
pressed (PlDiffLine *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  if (!self->row.n_folded)
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_activate_action (GTK_WIDGET (self), "line.toggle", "u", self->position);
}

static void
pl_diff_line_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), PL_TYPE_DIFF_LINE);
  G_OBJECT_CLASS (pl_diff_line_parent_class)->dispose (object);
}

static void
pl_diff_line_class_init (PlDiffLineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pl_diff_line_dispose;
  widget_class->measure = pl_diff_line_measure;
  widget_class->size_allocate = pl_diff_line_size_allocate;
  widget_class->snapshot = pl_diff_line_snapshot;

  gtk_widget_class_set_css_name (widget_class, "diffline");
  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/diff/pl-diff-line.ui");
  gtk_widget_class_bind_template_child (widget_class, PlDiffLine, before_mark);
  gtk_widget_class_bind_template_child (widget_class, PlDiffLine, before);
  gtk_widget_class_bind_template_child (widget_class, PlDiffLine, after_mark);
  gtk_widget_class_bind_template_child (widget_class, PlDiffLine, after);
  gtk_widget_class_bind_template_child (widget_class, PlDiffLine, rule);
  gtk_widget_class_bind_template_child (widget_class, PlDiffLine, fold);
  gtk_widget_class_bind_template_callback (widget_class, pressed);
}

static void
pl_diff_line_init (PlDiffLine *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
