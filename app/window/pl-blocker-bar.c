#include "app/window/pl-blocker-bar.h"

#include "app/widgets/pl-row-list.h"
#include "app/widgets/pl-widgets.h"

#include <glib/gi18n.h>

/* With half a row, which shows that the list scrolls. */
#define MAX_ROWS_IN_VIEW 3.5
#define ROW_HEIGHT 24

struct _PlBlockerBar
{
  GtkBox parent_instance;

  GtkLabel *heading;
  PlRowList *blockers;
  PlSession *session;
};

G_DEFINE_FINAL_TYPE (PlBlockerBar, pl_blocker_bar, GTK_TYPE_BOX)

static const Pl__Model *
get_model (PlBlockerBar *self)
{
  return pl_document_get_model (pl_session_get_document (self->session));
}

static void
bind_row (GtkWidget *row, guint position, gpointer data)
{
  const Pl__Model *model = get_model (data);
  const Pl__Blocker *blocker = position < model->n_unsupported ? model->unsupported[position] : NULL;
  g_autofree char *text = NULL;

  if (!blocker)
    return;
  /* Translators: a node's name, its operator, and why it cannot be compiled. */
  text = g_strdup_printf (_ ("%s (%s): %s"), model->sources[blocker->source]->name,
                          model->sources[blocker->source]->op, blocker->reason);
  g_object_set (row, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "height-request", ROW_HEIGHT,
                "margin-start", 6, NULL);
  pl_label_set_printable (GTK_LABEL (row), text);
  gtk_widget_set_tooltip_text (row, gtk_label_get_text (GTK_LABEL (row)));
}

static void
blocker_chosen (PlBlockerBar *self, guint position)
{
  pl_session_show_source (self->session, get_model (self)->unsupported[position]->source);
}

static void
document_opened (PlBlockerBar *self)
{
  guint count = (guint) get_model (self)->n_unsupported;
  g_autofree char *heading =
      g_strdup_printf (ngettext ("%'u node cannot be compiled. The graph passes work around it.",
                                 "%'u nodes cannot be compiled. The graph passes work around them.", count),
                       count);

  gtk_label_set_text (self->heading, heading);
  pl_row_list_set_selected (self->blockers, PL_POSITION_NONE);
  pl_row_list_set_n_rows (self->blockers, count);
  gtk_widget_set_size_request (GTK_WIDGET (self->blockers), -1,
                               (int) (MIN (count, MAX_ROWS_IN_VIEW) * ROW_HEIGHT));
  gtk_widget_set_visible (GTK_WIDGET (self), count > 0);
}

void
pl_blocker_bar_set_session (PlBlockerBar *self, PlSession *session)
{
  self->session = g_object_ref (session);
  pl_session_watch (session, "opened", document_opened, self);
}

void
pl_blocker_bar_present (PlBlockerBar *self)
{
  gtk_widget_show (GTK_WIDGET (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->blockers));
}

static void
dismiss_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  gtk_widget_hide (widget);
}

static void
pl_blocker_bar_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), PL_TYPE_BLOCKER_BAR);
  g_clear_object (&PL_BLOCKER_BAR (object)->session);
  G_OBJECT_CLASS (pl_blocker_bar_parent_class)->dispose (object);
}

static void
pl_blocker_bar_class_init (PlBlockerBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pl_blocker_bar_dispose;

  g_type_ensure (PL_TYPE_ROW_LIST);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/window/pl-blocker-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, PlBlockerBar, heading);
  gtk_widget_class_bind_template_child (widget_class, PlBlockerBar, blockers);
  gtk_widget_class_bind_template_callback (widget_class, blocker_chosen);
  gtk_widget_class_install_action (widget_class, "report.dismiss", NULL, dismiss_action);
}

static void
pl_blocker_bar_init (PlBlockerBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  pl_row_list_set_up (self->blockers, GTK_TYPE_LABEL, bind_row, self);
}
