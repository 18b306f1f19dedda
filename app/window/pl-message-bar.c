#include "app/window/pl-message-bar.h"

#include "app/widgets/pl-widgets.h"

#include <glib/gi18n.h>

#define MAX_MESSAGES 100

struct _PlMessageBar
{
  GtkBox parent_instance;

  GtkImage *icon;
  GtkBox *messages;
  guint n_messages;
  gboolean is_failure;
};

G_DEFINE_FINAL_TYPE (PlMessageBar, pl_message_bar, GTK_TYPE_BOX)

void
pl_message_bar_set_is_failure (PlMessageBar *self)
{
  self->is_failure = TRUE;
  gtk_widget_add_css_class (GTK_WIDGET (self), "failure");
  gtk_image_set_from_icon_name (self->icon, "dialog-error-symbolic");
  pl_widget_set_accessible_name (GTK_WIDGET (self->icon), _ ("Error"));
}

void
pl_message_bar_add (PlMessageBar *self, const char *message)
{
  g_auto (GStrv) lines = g_strsplit (message, "\n", MAX_MESSAGES);

  if (self->is_failure)
    pl_message_bar_clear (self);
  for (guint i = 0; lines[i] && self->n_messages < MAX_MESSAGES; i++, self->n_messages++)
    {
      GtkLabel *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                      PANGO_WRAP_WORD_CHAR, "selectable", TRUE, "focusable", FALSE, NULL);

      pl_label_set_printable (label, lines[i]);
      gtk_box_append (self->messages, GTK_WIDGET (label));
    }
  gtk_widget_show (GTK_WIDGET (self));
}

void
pl_message_bar_clear (PlMessageBar *self)
{
  gtk_widget_hide (GTK_WIDGET (self));
  pl_box_clear (self->messages);
  self->n_messages = 0;
}

static void
dismiss_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  pl_message_bar_clear (PL_MESSAGE_BAR (widget));
}

static void
pl_message_bar_class_init (PlMessageBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/window/pl-message-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, PlMessageBar, icon);
  gtk_widget_class_bind_template_child (widget_class, PlMessageBar, messages);
  gtk_widget_class_install_action (widget_class, "message.dismiss", NULL, dismiss_action);
}

static void
pl_message_bar_init (PlMessageBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
