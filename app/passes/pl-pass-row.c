#include "app/passes/pl-pass-row.h"

#include "app/widgets/pl-format.h"
#include "app/widgets/pl-widgets.h"

#include <glib/gi18n.h>

typedef enum
{
  STATE_UNSET,
  STATE_PENDING,
  STATE_IDLE,
  STATE_CHANGED,
  STATE_FAILED,
  N_STATES
} State;

static const struct
{
  const char *css_class, *icon, *name;
} states[N_STATES] = {
  [STATE_PENDING] = { "pending", "pl-pass-pending-symbolic", N_ ("Not yet run") },
  [STATE_IDLE] = { "idle", "pl-pass-idle-symbolic", N_ ("Changed nothing") },
  [STATE_CHANGED] = { "changed", "pl-pass-changed-symbolic", N_ ("Changed the program") },
  [STATE_FAILED] = { "failed", "dialog-error-symbolic", N_ ("Failed") },
};

struct _PlPassRow
{
  GtkListBoxRow parent_instance;

  GtkImage *icon;
  GtkLabel *name, *change, *count;
  State state;
};

G_DEFINE_FINAL_TYPE (PlPassRow, pl_pass_row, GTK_TYPE_LIST_BOX_ROW)

static void
show_counts (PlPassRow *self, const Pl__StageSummary *summary, const Pl__StageSummary *previous)
{
  gboolean is_comparable = summary && previous && !summary->fresh && summary->nodes != previous->nodes;
  g_autofree char *count = summary ? g_strdup_printf ("%'u", summary->nodes) : NULL;
  g_autofree char *change =
      is_comparable ? pl_format_change ((gint64) summary->nodes - previous->nodes) : NULL;

  pl_label_set_printable (self->count, self->state == STATE_FAILED ? _ ("failed") : count);
  pl_label_set_printable (self->change, change);
}

static void
show_tooltip (PlPassRow *self, const Pl__Pass *pass, const Pl__StageSummary *summary)
{
  g_autofree char *description = pl_format_sentence (pass->description);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "%s\n%s\n%s", gtk_label_get_label (self->name), description,
                   _ (states[self->state].name));
  if (summary)
    {
      g_autofree char *time = pl_format_ms (summary->ms);

      g_string_append (text, " · ");
      g_string_append_printf (text, ngettext ("%'u node", "%'u nodes", summary->nodes), summary->nodes);
      g_string_append_printf (text, " · %s", time);
    }
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), text->str);
}

void
pl_pass_row_show (PlPassRow *self, PlDocument *document, guint index, gboolean has_failed)
{
  const Pl__Pass *pass = pl_document_get_pass (document, index);
  const Pl__StageSummary *summary = pl_document_get_summary (document, index);
  State state = has_failed ? STATE_FAILED : STATE_PENDING;

  if (summary)
    state = summary->changed ? STATE_CHANGED : STATE_IDLE;
  if (state == self->state)
    return;

  self->state = state;
  for (State each = STATE_PENDING; each < N_STATES; each++)
    pl_widget_set_css_class (GTK_WIDGET (self), states[each].css_class, each == state);
  gtk_image_set_from_icon_name (self->icon, states[state].icon);
  pl_widget_set_accessible_name (GTK_WIDGET (self->icon), _ (states[state].name));
  pl_label_set_printable (self->name, pass->name);
  show_counts (self, summary, index ? pl_document_get_summary (document, index - 1) : NULL);
  show_tooltip (self, pass, summary);
}

static void
pl_pass_row_class_init (PlPassRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/passes/pl-pass-row.ui");
  gtk_widget_class_bind_template_child (widget_class, PlPassRow, icon);
  gtk_widget_class_bind_template_child (widget_class, PlPassRow, name);
  gtk_widget_class_bind_template_child (widget_class, PlPassRow, change);
  gtk_widget_class_bind_template_child (widget_class, PlPassRow, count);
}

static void
pl_pass_row_init (PlPassRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
