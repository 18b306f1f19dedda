#include "app/window/pl-stage-bar.h"

#include "app/draw/pl-format.h"
#include "app/session/pl-session-steps.h"
#include "app/widgets/pl-widgets.h"

#include <glib/gi18n.h>

struct _PlStageBar
{
  GtkBox parent_instance;

  GtkLabel *name, *position, *description;
  GtkWidget *rewrites, *diff_tools;
};

G_DEFINE_FINAL_TYPE (PlStageBar, pl_stage_bar, GTK_TYPE_BOX)

static void
show_position (PlStageBar *self, PlSession *session)
{
  guint count = pl_session_count_rewrites (session), place = pl_session_get_rewrite (session);
  g_autoptr (GString) position = g_string_new (NULL);

  if (place != PL_REWRITE_NONE)
    g_string_printf (position, _ ("rewrite %'u of %'u"), place + 1, count);
  else
    g_string_printf (position, _ ("pass %u of %u"),
                     pl_tree_get_stage (pl_session_get_tree (session))->index + 1,
                     pl_document_get_n_passes (pl_session_get_document (session)));
  if (count && place == PL_REWRITE_NONE)
    g_string_append_printf (position, ngettext (" · %'u rewrite", " · %'u rewrites", count), count);
  gtk_label_set_text (self->position, position->str);
  gtk_widget_set_visible (self->rewrites, count > 0);
}

static void
stage_changed (PlStageBar *self, PlSession *session)
{
  const PlLoadedStage *stage = pl_tree_get_stage (pl_session_get_tree (session));
  g_autofree char *description = pl_format_sentence (stage->pass->description);

  pl_label_set_printable (self->name, stage->pass->name);
  pl_label_set_printable (self->description, description);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->description), gtk_label_get_label (self->description));
}

void
pl_stage_bar_set_session (PlStageBar *self, PlSession *session)
{
  pl_session_watch (session, "stage-changed", stage_changed, self);
  pl_session_watch (session, "trace-changed", show_position, self);
  pl_session_watch (session, "rewrite-changed", show_position, self);
}

void
pl_stage_bar_set_shows_diff (PlStageBar *self, gboolean shows_diff)
{
  gtk_widget_set_visible (self->diff_tools, shows_diff);
}

static void
pl_stage_bar_class_init (PlStageBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/window/pl-stage-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, PlStageBar, name);
  gtk_widget_class_bind_template_child (widget_class, PlStageBar, position);
  gtk_widget_class_bind_template_child (widget_class, PlStageBar, description);
  gtk_widget_class_bind_template_child (widget_class, PlStageBar, rewrites);
  gtk_widget_class_bind_template_child (widget_class, PlStageBar, diff_tools);
}

static void
pl_stage_bar_init (PlStageBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
