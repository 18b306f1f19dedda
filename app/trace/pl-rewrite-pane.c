#include "app/trace/pl-rewrite-pane.h"

#include "app/draw/pl-format.h"
#include "app/session/pl-session-steps.h"
#include "app/widgets/pl-widgets.h"
#include "core/trace/pl-rewrite-lines.h"

#include <glib/gi18n.h>

#define MAX_LINES 30

struct _PlRewritePane
{
  AdwBin parent_instance;

  GtkWidget *content;
  GtkLabel *rule, *description;
  GtkScrolledWindow *scroller;
  GtkBox *lines;
  PlSession *session;
};

G_DEFINE_FINAL_TYPE (PlRewritePane, pl_rewrite_pane, ADW_TYPE_BIN)

static GtkLabel *
append_label (GtkBox *box, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "yalign", 0.0, "wrap", TRUE, "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, NULL);

  gtk_widget_add_css_class (label, css_class);
  gtk_box_append (box, label);
  return GTK_LABEL (label);
}

static void
append_side (PlRewritePane *self, const PlTrace *trace, guint rewrite, gboolean after)
{
  guint n_omitted;
  g_autoptr (GArray) lines = pl_rewrite_lines_new (trace, rewrite, after, MAX_LINES, &n_omitted);
  g_autofree char *more =
      g_strdup_printf (ngettext ("and %'u more node", "and %'u more nodes", n_omitted), n_omitted);
  GtkWidget *nodes = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);

  gtk_widget_add_css_class (nodes, after ? "after" : "before");
  gtk_box_append (self->lines, nodes);
  gtk_label_set_text (append_label (GTK_BOX (nodes), "caption-heading"), after ? _ ("After") : _ ("Before"));
  if (!pl_interim_covers (pl_trace_get_stage (trace)->interim, rewrite))
    gtk_label_set_text (append_label (GTK_BOX (nodes), "note"),
                        _ ("Not recorded; these may be from elsewhere in the pass."));
  for (guint i = 0; i < lines->len; i++)
    {
      const PlRewriteLine *line = &g_array_index (lines, PlRewriteLine, i);
      g_autofree char *text = g_strconcat (line->is_changed ? "~ " : after ? "+ " : "− ", line->text, NULL);

      pl_label_set_code (append_label (GTK_BOX (nodes), "code"), text);
    }
  if (n_omitted || !lines->len)
    gtk_label_set_text (append_label (GTK_BOX (nodes), "note"), n_omitted ? more : _ ("nothing"));
}

static void
show_rewrite (PlRewritePane *self, const PlTrace *trace, guint rewrite)
{
  const PlLoadedStage *stage = pl_trace_get_stage (trace);
  const char *rule = stage->rewrites[rewrite].rule;
  const char *phrase = pl_document_describe_rule (pl_session_get_document (self->session), rule);
  g_autofree char *description = pl_format_sentence (phrase ? phrase : "");

  pl_label_set_printable (self->rule, rule);
  pl_label_set_printable (self->description, description);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->description), gtk_label_get_label (self->description));
  append_side (self, trace, rewrite, FALSE);
  append_side (self, trace, rewrite, TRUE);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

static void
update (PlRewritePane *self)
{
  guint place = self->session ? pl_session_get_rewrite (self->session) : PL_REWRITE_NONE, count;

  pl_box_clear (self->lines);
  gtk_widget_set_visible (self->content, place != PL_REWRITE_NONE);
  if (place != PL_REWRITE_NONE)
    show_rewrite (self, pl_session_get_trace (self->session),
                  pl_trace_get_rewrites (pl_session_get_trace (self->session), &count)[place]);
}

void
pl_rewrite_pane_set_session (PlRewritePane *self, PlSession *session)
{
  self->session = g_object_ref (session);
  pl_session_watch (session, "rewrite-changed", update, self);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
}

static void
pl_rewrite_pane_dispose (GObject *object)
{
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), PL_TYPE_REWRITE_PANE);
  g_clear_object (&PL_REWRITE_PANE (object)->session);
  G_OBJECT_CLASS (pl_rewrite_pane_parent_class)->dispose (object);
}

static void
pl_rewrite_pane_class_init (PlRewritePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pl_rewrite_pane_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/trace/pl-rewrite-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, PlRewritePane, content);
  gtk_widget_class_bind_template_child (widget_class, PlRewritePane, rule);
  gtk_widget_class_bind_template_child (widget_class, PlRewritePane, description);
  gtk_widget_class_bind_template_child (widget_class, PlRewritePane, scroller);
  gtk_widget_class_bind_template_child (widget_class, PlRewritePane, lines);
}

static void
pl_rewrite_pane_init (PlRewritePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
