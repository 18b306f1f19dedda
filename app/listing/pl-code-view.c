/* Scrolling counts every line as equally tall, so that no line needs measuring until it is in view. A wrapped
 * line just passes the top edge faster. */
#include "app/listing/pl-code-view-private.h"

#include "app/draw/pl-format.h"
#include "app/draw/pl-heat-scale.h"
#include "app/widgets/pl-syntax.h"
#include "app/widgets/pl-widgets.h"
#include "core/pl-string.h"

#include <math.h>

/* Longer lines would stall the text layout. Copying still gives all of them. */
#define MAX_LINE_BYTES 4000
#define MAX_NOTE_BYTES 200
#define LINE_PADDING 4
#define HEAT_DIGITS 7
#define MARGIN 12
#define MARK_WIDTH 3
#define WRAP_INDENT 40

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
  PROP_WRAP,
};

G_DEFINE_FINAL_TYPE_WITH_CODE (PlCodeView, pl_code_view, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

guint
pl_code_view_count_lines (PlCodeView *self)
{
  return self->lines ? pl_lines_get_count (self->lines) : 0;
}

static void
shorten (GString *text, gsize limit)
{
  if (text->len > limit)
    g_string_append (g_string_truncate (text, (gsize) (g_utf8_prev_char (text->str + limit) - text->str)),
                     "…");
}

static PlCodeRow
make_row (PlCodeView *self, guint line)
{
  const char *note = pl_lines_get_note (self->lines, line);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (PangoAttrList) attributes = NULL;
  PangoAttribute *quiet = pango_attr_foreground_alpha_new (0x8800);
  PlCodeRow row = { line };

  pl_lines_print (self->lines, line, text);
  shorten (text, MAX_LINE_BYTES);
  attributes = pl_syntax_highlight (text->str, pl_is_dark ());
  quiet->start_index = row.length = (guint) text->len;
  pango_attr_list_insert (attributes, quiet);
  if (note && *note)
    pl_string_append_printable (g_string_append (text, "   ‹\u00a0"), note);
  shorten (text, row.length + MAX_NOTE_BYTES);

  row.layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text->str);
  pango_layout_set_attributes (row.layout, attributes);
  pango_layout_set_auto_dir (row.layout, FALSE);
  if (self->wraps)
    {
      pango_layout_set_width (
          row.layout, MAX (2 * WRAP_INDENT, gtk_widget_get_width (GTK_WIDGET (self)) - self->gutter - MARGIN)
                          * PANGO_SCALE);
      pango_layout_set_wrap (row.layout, PANGO_WRAP_WORD_CHAR);
      pango_layout_set_indent (row.layout, -WRAP_INDENT * PANGO_SCALE);
    }
  pango_layout_get_pixel_size (row.layout, NULL, &row.height);
  row.height = pango_layout_get_line_count (row.layout) > 1 ? row.height + LINE_PADDING : self->line_height;
  return row;
}

static void
clear_row (gpointer row)
{
  g_object_unref (((PlCodeRow *) row)->layout);
}

static double
get_page_lines (PlCodeView *self)
{
  return (double) gtk_widget_get_height (GTK_WIDGET (self)) / self->line_height;
}

/* With wrapping, nobody knows how many lines the last page holds, so the last line can reach the top. */
static double
get_last_top (PlCodeView *self)
{
  return fmax (0, pl_code_view_count_lines (self) - (self->wraps ? 1 : get_page_lines (self)));
}

static void
make_rows (PlCodeView *self)
{
  guint first = (guint) self->top;

  g_array_set_size (self->rows, 0);
  for (int y = 0; first + self->rows->len < pl_code_view_count_lines (self)
                  && y < gtk_widget_get_height (GTK_WIDGET (self));)
    {
      PlCodeRow row = make_row (self, first + self->rows->len);
      int width;

      row.y = self->rows->len ? y : -(int) round ((self->top - first) * row.height);
      y = row.y + row.height;
      pango_layout_get_pixel_size (row.layout, &width, NULL);
      self->widest = MAX (self->widest, width);
      g_array_append_val (self->rows, row);
    }
}

static void
measure_font (PlCodeView *self)
{
  g_autofree char *digits = g_strdup_printf ("%03u", pl_code_view_count_lines (self));
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), digits);

  pango_layout_get_pixel_size (layout, &self->gutter, &self->line_height);
  self->heat_width = self->heat ? HEAT_DIGITS * pl_widget_get_digit_width (GTK_WIDGET (self)) : 0;
  self->gutter += self->heat_width + 2 * MARGIN;
  self->line_height += LINE_PADDING;
}

static void
configure_adjustment (PlCodeView *self, GtkOrientation orientation, double value, double range)
{
  double page = gtk_widget_get_size (GTK_WIDGET (self), orientation);

  self->is_configuring = TRUE;
  gtk_adjustment_configure (self->adjustments[orientation], value, 0, page + fmax (0, range),
                            self->line_height, 0.9 * page, page);
  self->is_configuring = FALSE;
}

static const PlCodeRow *
find_row (PlCodeView *self, guint line)
{
  guint first = self->rows->len ? g_array_index (self->rows, PlCodeRow, 0).line : 0;

  return line >= first && line - first < self->rows->len
             ? &g_array_index (self->rows, PlCodeRow, line - first)
             : NULL;
}

gboolean
pl_code_view_shows (PlCodeView *self, guint line)
{
  return find_row (self, line) != NULL;
}

/* The top at which @line ends at the height @y. */
static double
find_top_above (PlCodeView *self, guint line, int y)
{
  for (guint i = line + 1; i-- > 0;)
    {
      PlCodeRow row = make_row (self, i);

      clear_row (&row);
      if (row.height >= y)
        return i == line ? line : i + 1 - (double) y / row.height;
      y -= row.height;
    }
  return 0;
}

/* A line just out of view is nudged in; one from afar gets some context above it. */
static void
scroll_to (PlCodeView *self, guint line)
{
  const PlCodeRow *row = find_row (self, line);
  int height = gtk_widget_get_height (GTK_WIDGET (self));

  if (row && row->y >= 0 && row->y + row->height <= height)
    return;
  if (line <= self->top && line + 2 > self->top)
    self->top = line;
  else
    self->top = find_top_above (self, line, row || find_row (self, line - 1) ? height : height / 3);
  self->top = fmin (self->top, get_last_top (self));
  make_rows (self);
}

/* This changes the scroll bars, so changes ask for it with a resize, which lays out the scroller too. */
static void
pl_code_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  PlCodeView *self = PL_CODE_VIEW (widget);

  measure_font (self);
  self->top = fmax (0, fmin (self->top, get_last_top (self)));
  make_rows (self);
  if (self->pending < pl_code_view_count_lines (self))
    scroll_to (self, self->pending);
  self->pending = PL_LINE_NONE;
  configure_adjustment (self, GTK_ORIENTATION_VERTICAL, self->top * self->line_height,
                        get_last_top (self) * self->line_height);
  configure_adjustment (self, GTK_ORIENTATION_HORIZONTAL,
                        gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL]),
                        self->wraps ? 0 : self->gutter + self->widest + MARGIN - width);
  gtk_popover_present (GTK_POPOVER (self->menu));
  gtk_widget_queue_draw (widget);
}

static double
get_text_x (PlCodeView *self)
{
  return self->gutter - round (gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL]));
}

PlTextPlace
pl_code_view_find_place (PlCodeView *self, double x, double y)
{
  const PlCodeRow *row = (const PlCodeRow *) self->rows->data;
  const char *text;
  int index, trailing;

  if (!self->rows->len)
    return self->caret;
  for (guint i = 1; i < self->rows->len && y >= row->y + row->height; i++)
    row++;
  pango_layout_xy_to_index (row->layout, pango_units_from_double (x - get_text_x (self)),
                            pango_units_from_double (CLAMP (y - row->y - LINE_PADDING / 2.0, 0, row->height)),
                            &index, &trailing);
  text = pango_layout_get_text (row->layout);
  index = (int) (g_utf8_offset_to_pointer (text + index, trailing) - text);
  return (PlTextPlace) { row->line, (guint) index < row->length ? (guint) index : G_MAXUINT };
}

gboolean
pl_code_view_get_bounds (PlCodeView *self, PlTextPlace *start, PlTextPlace *end)
{
  gboolean is_forward = self->anchor.line == self->caret.line ? self->anchor.offset < self->caret.offset
                                                              : self->anchor.line < self->caret.line;

  *start = is_forward ? self->anchor : self->caret;
  *end = is_forward ? self->caret : self->anchor;
  return start->line != end->line || start->offset != end->offset;
}

static void
fill (GtkSnapshot *snapshot, GdkRGBA color, float alpha, double x, double y, double width, double height)
{
  color.alpha *= alpha;
  gtk_snapshot_append_color (snapshot, &color,
                             &GRAPHENE_RECT_INIT ((float) x, (float) y, (float) width, (float) height));
}

static void
draw_layout (GtkSnapshot *snapshot, PangoLayout *layout, const GdkRGBA *color, double x, double y)
{
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT ((float) x, (float) (y + LINE_PADDING / 2.0)));
  gtk_snapshot_append_layout (snapshot, layout, color);
  gtk_snapshot_restore (snapshot);
}

static void
draw_selected_text (PlCodeView *self, GtkSnapshot *snapshot, const PlCodeRow *row, GdkRGBA accent)
{
  PlTextPlace start, end;
  cairo_region_t *region;
  int range[2];

  if (!pl_code_view_get_bounds (self, &start, &end) || row->line < start.line || row->line > end.line)
    return;
  range[0] = row->line == start.line ? (int) MIN (start.offset, row->length) : 0;
  range[1] = (int) MIN (row->line == end.line ? end.offset : G_MAXUINT, row->length);
  region = gdk_pango_layout_get_clip_region (row->layout, (int) get_text_x (self), row->y, range, 1);
  for (int i = 0; i < cairo_region_num_rectangles (region); i++)
    {
      cairo_rectangle_int_t part;

      cairo_region_get_rectangle (region, i, &part);
      fill (snapshot, accent, 0.3f, part.x, part.y, part.width, part.height + LINE_PADDING);
    }
  cairo_region_destroy (region);
}

/* A loop has its share at its first line, not at its closing brace. */
static void
draw_heat (PlCodeView *self, GtkSnapshot *snapshot, const PlCodeRow *row, GdkRGBA ink)
{
  PlId id = pl_lines_get_node (self->lines, row->line)->id;
  double ms = pl_lines_find (self->lines, id) == row->line ? pl_heat_get_node_ms (self->heat, id) : 0;
  double part = pl_heat_get_part_inside (self->heat, id, ms);
  PlColor color = pl_heat_color (part, pl_is_dark ());
  g_autofree char *share = pl_format_share (ms / pl_heat_get_total_ms (self->heat));
  g_autoptr (PangoLayout) layout = ms > 0 ? gtk_widget_create_pango_layout (GTK_WIDGET (self), share) : NULL;
  int width;

  if (!layout)
    return;
  fill (snapshot, (GdkRGBA) { (float) color.red, (float) color.green, (float) color.blue, 1 }, 0.55f, 0,
        row->y + 1, ceil (part * (self->heat_width + 4)), row->height - 2);
  pango_layout_get_pixel_size (layout, &width, NULL);
  ink.alpha *= part > 0 && part < 0.1 ? 0.55f : 1;
  draw_layout (snapshot, layout, &ink, self->heat_width - width, row->y);
}

/* A mark is a bar as well as a tint, and the current line has a frame. */
static void
draw_gutter (PlCodeView *self, GtkSnapshot *snapshot, const PlCodeRow *row, GdkRGBA ink, GdkRGBA accent)
{
  g_autofree char *number = g_strdup_printf ("%u", row->line + 1);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), number);
  gboolean is_current = row->line == self->current;
  int width = gtk_widget_get_width (GTK_WIDGET (self)), number_width;

  if (is_current || (self->marks && self->marks[row->line]))
    {
      fill (snapshot, accent, is_current ? 0.16f : 0.06f, 0, row->y, width, row->height);
      fill (snapshot, accent, 1, 0, row->y, MARK_WIDTH, row->height);
    }
  if (is_current)
    {
      fill (snapshot, accent, 1, 0, row->y, width, 1);
      fill (snapshot, accent, 1, 0, row->y + row->height - 1, width, 1);
    }
  if (self->heat)
    draw_heat (self, snapshot, row, ink);
  ink.alpha *= is_current ? 1 : 0.45f;
  pango_layout_get_pixel_size (layout, &number_width, NULL);
  draw_layout (snapshot, layout, &ink, self->gutter - MARGIN - number_width, row->y);
}

static void
pl_code_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  PlCodeView *self = PL_CODE_VIEW (widget);
  GtkStyleContext *style = gtk_widget_get_style_context (widget);
  GdkRGBA ink, accent;

  gtk_style_context_get_color (style, &ink);
  if (!gtk_style_context_lookup_color (style, "accent_color", &accent))
    accent = ink;
  for (guint i = 0; i < self->rows->len; i++)
    draw_gutter (self, snapshot, &g_array_index (self->rows, PlCodeRow, i), ink, accent);
  gtk_snapshot_push_clip (snapshot,
                          &GRAPHENE_RECT_INIT ((float) self->gutter, 0, (float) gtk_widget_get_width (widget),
                                               (float) gtk_widget_get_height (widget)));
  for (guint i = 0; i < self->rows->len; i++)
    {
      const PlCodeRow *row = &g_array_index (self->rows, PlCodeRow, i);

      draw_selected_text (self, snapshot, row, accent);
      draw_layout (snapshot, row->layout, &ink, get_text_x (self), row->y);
    }
  gtk_snapshot_pop (snapshot);
}

void
pl_code_view_set_lines (PlCodeView *self, PlLines *lines)
{
  g_clear_pointer (&self->lines, pl_lines_unref);
  g_clear_pointer (&self->marks, g_free);
  g_array_set_size (self->rows, 0);
  self->lines = lines ? pl_lines_ref (lines) : NULL;
  self->current = self->pending = PL_LINE_NONE;
  self->anchor = self->caret = (PlTextPlace) { 0 };
  self->widest = 0;
  self->heat = NULL;
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
pl_code_view_set_marks (PlCodeView *self, guint current, guint8 *marks)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_free (self->marks);
  self->marks = marks;
  self->current = current;
  if (current != PL_LINE_NONE)
    pl_lines_print (self->lines, current, text);
  if (current != PL_LINE_NONE && current != self->caret.line)
    self->anchor = self->caret = (PlTextPlace) { current, 0 };
  shorten (text, MAX_LINE_BYTES);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text->str, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
pl_code_view_set_heat (PlCodeView *self, const PlHeat *heat)
{
  self->heat = heat;
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

guint
pl_code_view_get_current (PlCodeView *self)
{
  return self->current;
}

double
pl_code_view_get_top (PlCodeView *self)
{
  return self->top;
}

void
pl_code_view_set_top (PlCodeView *self, double top)
{
  self->top = top;
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
pl_code_view_reveal (PlCodeView *self, guint line)
{
  self->pending = line;
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
scrolled (PlCodeView *self, GtkAdjustment *adjustment)
{
  if (self->is_configuring)
    return;
  if (adjustment == self->adjustments[GTK_ORIENTATION_VERTICAL])
    pl_code_view_set_top (self, gtk_adjustment_get_value (adjustment) / self->line_height);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
set_adjustment (PlCodeView *self, GtkAdjustment **slot, GtkAdjustment *adjustment)
{
  g_clear_object (slot);
  *slot = g_object_ref_sink (adjustment ? adjustment : gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  g_signal_connect_object (*slot, "value-changed", G_CALLBACK (scrolled), self, G_CONNECT_SWAPPED);
}

static void
pl_code_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  PlCodeView *self = PL_CODE_VIEW (object);

  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    set_adjustment (self, &self->adjustments[id - PROP_HADJUSTMENT], g_value_get_object (value));
  else if (id == PROP_WRAP)
    {
      self->wraps = g_value_get_boolean (value);
      pl_code_view_reveal (self, pl_code_view_shows (self, self->current) ? self->current : PL_LINE_NONE);
    }
}

static void
pl_code_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  PlCodeView *self = PL_CODE_VIEW (object);

  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, self->adjustments[id - PROP_HADJUSTMENT]);
  else if (id == PROP_WRAP)
    g_value_set_boolean (value, self->wraps);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
pl_code_view_dispose (GObject *object)
{
  g_clear_pointer (&PL_CODE_VIEW (object)->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (pl_code_view_parent_class)->dispose (object);
}

static void
pl_code_view_finalize (GObject *object)
{
  PlCodeView *self = PL_CODE_VIEW (object);

  g_clear_object (&self->adjustments[0]);
  g_clear_object (&self->adjustments[1]);
  g_clear_pointer (&self->lines, pl_lines_unref);
  g_array_unref (self->rows);
  g_free (self->marks);
  G_OBJECT_CLASS (pl_code_view_parent_class)->finalize (object);
}

static void
pl_code_view_class_init (PlCodeViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = pl_code_view_set_property;
  object_class->get_property = pl_code_view_get_property;
  object_class->dispose = pl_code_view_dispose;
  object_class->finalize = pl_code_view_finalize;
  widget_class->size_allocate = pl_code_view_size_allocate;
  widget_class->snapshot = pl_code_view_snapshot;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  g_object_class_install_property (
      object_class, PROP_WRAP,
      g_param_spec_boolean ("wrap", NULL, NULL, FALSE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  g_signal_new ("line-chosen", PL_TYPE_CODE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_DOCUMENT);
  pl_code_view_class_init_input (widget_class);
}

static void
pl_code_view_init (PlCodeView *self)
{
  self->current = self->pending = PL_LINE_NONE;
  self->line_height = 1;
  self->rows = g_array_new (FALSE, FALSE, sizeof (PlCodeRow));
  g_array_set_clear_func (self->rows, clear_row);
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "text");
  pl_code_view_init_input (self);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (gtk_widget_queue_resize), self, G_CONNECT_SWAPPED);
}
