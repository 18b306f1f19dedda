#include "app/window/pl-stage-bar.h"

#include "app/widgets/pl-format.h"
#include "app/widgets/pl-widgets.h"

#include <glib/gi18n.h>

struct _PlStageBar
{
  GtkBox parent_instance;

  GtkLabel *name, *position, *description;
  GtkWidget *diff_tools;
};

G_DEFINE_FINAL_TYPE (PlStageBar, pl_stage_bar, GTK_TYPE_BOX)

static void
stage_changed (PlStageBar *self, PlSession *session)
{
  const PlLoadedStage *stage = pl_tree_get_stage (pl_session_get_tree (session));
  g_autofree char *description = pl_format_sentence (stage->pass->description);
  g_autoptr (GString) position = g_string_new (NULL);

  g_string_printf (position, _ ("pass %u of %u"), stage->index + 1,
                   pl_document_get_n_passes (pl_session_get_document (session)));
  if (stage->n_rewrites)
    g_string_append_printf (position, ngettext (" · %'u rewrite", " · %'u rewrites", stage->n_rewrites),
                            stage->n_rewrites);
  pl_label_set_printable (self->name, stage->pass->name);
  pl_label_set_printable (self->description, description);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->description), gtk_label_get_label (self->description));
  gtk_label_set_text (self->position, position->str);
}

void
pl_stage_bar_set_session (PlStageBar *self, PlSession *session)
{
  pl_session_watch (session, "stage-changed", stage_changed, self);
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
  gtk_widget_class_bind_template_child (widget_class, PlStageBar, diff_tools);
}

static void
pl_stage_bar_init (PlStageBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
