#include "app/details/pl-constant-view.h"

#include "app/details/pl-sheet.h"
#include "app/session/pl-session-task.h"
#include "app/widgets/pl-widgets.h"
#include "core/document/pl-record.h"

#include <glib/gi18n.h>
#include <math.h>

#define PAGE_SIZE 16
#define HISTOGRAM_HEIGHT 56

struct _PlConstantView
{
  GtkBox parent_instance;

  GtkBox *figures, *values;
  GtkWidget *read_button, *pager;
  GtkSpinButton *first_value;

  PlSession *session;
  PlDocument *document;
  guint stage;
  PlId id;
  const PlType *type;
  Pl__Record *record; /* the latest answer */
  gboolean is_reading;
};

G_DEFINE_FINAL_TYPE (PlConstantView, pl_constant_view, GTK_TYPE_BOX)

typedef struct
{
  PlDocument *document;
  guint stage;
  PlId id;
  guint64 first;
} Request;

static void
free_request (gpointer data)
{
  g_object_unref (((Request *) data)->document);
  g_free (data);
}

static char *
format_number (double value)
{
  return g_strdup_printf (fabs (value) < 1e15 && value == floor (value) ? "%.0f" : "%.6g", value);
}

static void
add_range (GtkBox *sheet, const char *name, double low, double high)
{
  g_autofree char *from = format_number (low), *to = format_number (high);
  /* Translators: a range of numbers. */
  g_autofree char *range = g_strdup_printf (_ ("%s to %s"), from, to);

  pl_sheet_add_field (sheet, name, low == high ? from : range, FALSE);
}

static void
add_number (GtkBox *sheet, const char *name, double value)
{
  add_range (sheet, name, value, value);
}

static void
add_count (GtkBox *sheet, const char *name, guint64 count)
{
  g_autofree char *text = g_strdup_printf ("%'" G_GUINT64_FORMAT, count);

  pl_sheet_add_field (sheet, name, text, FALSE);
}

/* A bin that holds anything is at least a pixel tall, so that outliers show. */
static void
draw_histogram (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Pl__ConstantSummary *summary = PL_CONSTANT_VIEW (data)->record->constant_summary;
  double bin_width = width / (double) MAX (summary->n_histogram, 1), peak = 1;
  GdkRGBA color;

  for (gsize i = 0; i < summary->n_histogram; i++)
    peak = MAX (peak, (double) summary->histogram[i]);
  for (gsize i = 0; i < summary->n_histogram; i++)
    {
      double bar = ceil ((double) summary->histogram[i] / peak * height);

      cairo_rectangle (cr, (double) i * bin_width, height - bar, MAX (bin_width - 1, 1), bar);
    }
  gtk_style_context_get_color (gtk_widget_get_style_context (GTK_WIDGET (area)), &color);
  gdk_cairo_set_source_rgba (cr, &color);
  cairo_fill (cr);
}

static void
add_histogram (PlConstantView *self)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-height", HISTOGRAM_HEIGHT, "accessible-role",
                    GTK_ACCESSIBLE_ROLE_IMG, "margin-top", 4, "margin-bottom", 4, "tooltip-text",
                    _ ("How the values are spread from the minimum to the maximum"), NULL);

  gtk_widget_add_css_class (area, "reference");
  pl_widget_set_accessible_name (area, _ ("Histogram"));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw_histogram, self, NULL);
  gtk_box_append (self->figures, area);
}

static void
add_quantization (GtkBox *sheet, const Pl__Quantization *quantization)
{
  g_autofree char *axis = g_strdup_printf (_ ("Along axis %d"), quantization->axis);

  pl_sheet_add_section (sheet, _ ("Quantization"));
  pl_sheet_add_field (sheet, _ ("Scaled"), quantization->n_scales > 1 ? axis : _ ("As a whole"), FALSE);
  if (quantization->n_scales > 1)
    add_count (sheet, _ ("Scales"), quantization->n_scales);
  add_range (sheet, _ ("Scale"), quantization->min_scale, quantization->max_scale);
  add_range (sheet, _ ("Zero point"), quantization->min_zero_point, quantization->max_zero_point);
}

static void
show_figures (PlConstantView *self, const Pl__ConstantSummary *summary)
{
  gboolean has_finite = summary->count > summary->not_finite;

  if (has_finite && summary->min < summary->max)
    add_histogram (self);
  if (has_finite)
    {
      add_number (self->figures, _ ("Minimum"), summary->min);
      add_number (self->figures, _ ("Maximum"), summary->max);
      add_number (self->figures, _ ("Mean"), summary->mean);
      add_number (self->figures, _ ("Standard deviation"), summary->deviation);
    }
  add_count (self->figures, _ ("Elements"), summary->count);
  add_count (self->figures, _ ("Zeros"), summary->zeros);
  if (summary->not_finite)
    add_count (self->figures, _ ("Infinite or NaN"), summary->not_finite);
  if (summary->quantization)
    add_quantization (self->figures, summary->quantization);
  if (summary->count)
    pl_sheet_add_section (self->figures, _ ("Values"));
  gtk_widget_set_visible (self->pager, summary->count > PAGE_SIZE);
  gtk_spin_button_set_range (self->first_value, 0, (double) MAX (summary->count, 1) - 1);
}

static char *
format_index (const PlType *type, guint64 offset)
{
  GString *text = g_string_new ("]");

  for (int axis = type->rank - 1; axis >= 0; axis--)
    {
      guint64 size = (guint64) MAX (type->dims[axis], 1);
      g_autofree char *index = g_strdup_printf ("%s%" G_GUINT64_FORMAT, axis ? "," : "", offset % size);

      g_string_prepend (text, index);
      offset /= size;
    }
  return g_string_free (g_string_prepend_c (text, '['), FALSE);
}

static void
show_values (PlConstantView *self, const Pl__ConstantSummary *summary)
{
  pl_box_clear (self->values);
  for (gsize i = 0; i < MIN (summary->n_values, PAGE_SIZE); i++)
    {
      g_autofree char *index = format_index (self->type, summary->first + i),
                      *value = format_number (summary->values[i]);

      pl_sheet_add_field (self->values, index, value, TRUE);
    }
}

static void
read_on_thread (GTask *task, gpointer owner, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  GError *error = NULL;
  Pl__Record *record = pl_document_read_constant (request->document, request->stage, request->id,
                                                  request->first, PAGE_SIZE, cancellable, &error);

  if (record)
    g_task_return_pointer (task, record, (GDestroyNotify) pl_record_free);
  else
    g_task_return_error (task, error);
}

static void read_page (PlConstantView *self);

static void
page_read (GObject *owner, GAsyncResult *result, gpointer data)
{
  PlConstantView *self = PL_CONSTANT_VIEW (owner);
  const Request *request = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autoptr (Pl__Record) record = g_task_propagate_pointer (G_TASK (result), &error);
  gboolean is_first = self->record == NULL;

  self->is_reading = FALSE;
  if (!self->session)
    return;
  if (!record)
    {
      pl_session_report_task (self->session, error);
      return;
    }
  g_clear_pointer (&self->record, pl_record_free);
  self->record = g_steal_pointer (&record);
  gtk_widget_set_visible (self->read_button, FALSE);
  if (is_first)
    show_figures (self, self->record->constant_summary);
  show_values (self, self->record->constant_summary);
  if (request->first != (guint64) gtk_spin_button_get_value (self->first_value))
    read_page (self);
}

/* One at a time, so that a button held down skips the pages that it has outrun. */
static void
read_page (PlConstantView *self)
{
  g_autoptr (GTask) task = NULL;
  Request request = { NULL, self->stage, self->id, (guint64) gtk_spin_button_get_value (self->first_value) };

  if (self->is_reading)
    return;
  self->is_reading = TRUE;
  request.document = g_object_ref (self->document);
  task = pl_session_new_task (self->session, _ ("reading the constant"), self, NULL, page_read);
  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), free_request);
  g_task_run_in_thread (task, read_on_thread);
}

GtkWidget *
pl_constant_view_new (PlSession *session, guint stage, const PlNode *node)
{
  PlConstantView *self = g_object_new (PL_TYPE_CONSTANT_VIEW, NULL);

  self->session = g_object_ref (session);
  self->document = g_object_ref (pl_session_get_document (session));
  self->stage = stage;
  self->id = node->id;
  self->type = node->type;
  gtk_spin_button_set_increments (self->first_value, PAGE_SIZE, PAGE_SIZE * PAGE_SIZE);
  return GTK_WIDGET (self);
}

gboolean
pl_constant_view_is_of_same (PlConstantView *self, PlConstantView *other)
{
  return self->document == other->document && self->stage == other->stage && self->id == other->id;
}

static void
pl_constant_view_dispose (GObject *object)
{
  PlConstantView *self = PL_CONSTANT_VIEW (object);

  gtk_widget_dispose_template (GTK_WIDGET (object), PL_TYPE_CONSTANT_VIEW);
  g_clear_pointer (&self->record, pl_record_free);
  g_clear_object (&self->document);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pl_constant_view_parent_class)->dispose (object);
}

static void
pl_constant_view_class_init (PlConstantViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pl_constant_view_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/details/pl-constant-view.ui");
  gtk_widget_class_bind_template_child (widget_class, PlConstantView, figures);
  gtk_widget_class_bind_template_child (widget_class, PlConstantView, values);
  gtk_widget_class_bind_template_child (widget_class, PlConstantView, read_button);
  gtk_widget_class_bind_template_child (widget_class, PlConstantView, pager);
  gtk_widget_class_bind_template_child (widget_class, PlConstantView, first_value);
  gtk_widget_class_bind_template_callback (widget_class, read_page);
}

static void
pl_constant_view_init (PlConstantView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
