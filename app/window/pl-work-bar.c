#include "app/window/pl-work-bar.h"

#include "app/draw/pl-format.h"
#include "app/widgets/pl-widgets.h"

#include <glib/gi18n.h>

#define TICK_MS 150

struct _PlWorkBar
{
  GtkBox parent_instance;

  GtkLabel *activity;
  GtkWidget *stillness;
  GtkProgressBar *progress;
  PlSession *session;
  guint timer;
  gboolean is_pulsing;
};

G_DEFINE_FINAL_TYPE (PlWorkBar, pl_work_bar, GTK_TYPE_BOX)

static gboolean
tick (gpointer data)
{
  PlWorkBar *self = data;
  g_autofree char *sentence = pl_format_sentence (pl_session_get_activity (self->session));
  /* Translators: what is going on, such as “Running the model”. */
  g_autofree char *text = g_strdup_printf (_ ("%s…"), sentence);
  double progress = pl_session_get_progress (self->session);
  /* Painting sixty frames a second would take a core from the run that is being timed. */
  gboolean keeps_still = progress < 0 && pl_session_is_running (self->session);

  pl_label_set_printable (self->activity, text);
  gtk_widget_set_visible (self->stillness, keeps_still);
  gtk_widget_set_visible (GTK_WIDGET (self->progress), !keeps_still);
  if (progress < 0 && !keeps_still)
    gtk_progress_bar_pulse (self->progress);
  else if (gtk_widget_get_visible (GTK_WIDGET (self->progress)) || self->is_pulsing)
    gtk_progress_bar_set_fraction (self->progress, MAX (progress, 0));
  self->is_pulsing = progress < 0 && !keeps_still;
  gtk_widget_show (GTK_WIDGET (self));
  return G_SOURCE_CONTINUE;
}

static void
work_changed (PlWorkBar *self)
{
  if (!pl_session_is_busy (self->session))
    {
      g_clear_handle_id (&self->timer, g_source_remove);
      /* A bar that has pulsed goes on asking for frames, even while it is hidden. */
      gtk_progress_bar_set_fraction (self->progress, 0);
      gtk_widget_hide (GTK_WIDGET (self));
    }
  else if (!self->timer)
    self->timer = g_timeout_add (TICK_MS, tick, self);
}

void
pl_work_bar_set_session (PlWorkBar *self, PlSession *session)
{
  self->session = g_object_ref (session);
  pl_session_watch (session, "work-changed", work_changed, self);
}

static void
pl_work_bar_dispose (GObject *object)
{
  g_clear_handle_id (&PL_WORK_BAR (object)->timer, g_source_remove);
  g_clear_object (&PL_WORK_BAR (object)->session);
  G_OBJECT_CLASS (pl_work_bar_parent_class)->dispose (object);
}

static void
pl_work_bar_class_init (PlWorkBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pl_work_bar_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/window/pl-work-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, PlWorkBar, activity);
  gtk_widget_class_bind_template_child (widget_class, PlWorkBar, progress);
  gtk_widget_class_bind_template_child (widget_class, PlWorkBar, stillness);
}

static void
pl_work_bar_init (PlWorkBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
