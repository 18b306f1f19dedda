#include "app/diff/pl-diff-view.h"

#include "app/diff/pl-diff-line.h"
#include "app/widgets/pl-format.h"
#include "app/widgets/pl-row-list.h"
#include "app/widgets/pl-widgets.h"

#include <glib/gi18n.h>

struct _PlDiffView
{
  AdwBin parent_instance;

  GtkStack *stack;
  PlDiffLine *titles;
  PlRowList *list;
  GtkLabel *counts, *rule, *before, *after;

  PlSession *session;
  gboolean is_selecting;
};

G_DEFINE_FINAL_TYPE (PlDiffView, pl_diff_view, ADW_TYPE_BIN)

static PlDiff *
get_diff (PlDiffView *self)
{
  return self->session ? pl_session_get_diff (self->session) : NULL;
}

static gboolean
is_current (PlDiffView *self)
{
  return get_diff (self)
         && pl_diff_get_after (get_diff (self))->index
                == pl_tree_get_stage (pl_session_get_tree (self->session))->index;
}

static void
bind_line (GtkWidget *line, guint position, gpointer data)
{
  if (get_diff (data))
    pl_diff_line_show (PL_DIFF_LINE (line), get_diff (data), position);
}

static void
show_full_line (GtkLabel *label, const char *prefix, GString *text, PlSpan span, gboolean is_after)
{
  guint shift = (guint) strlen (prefix);

  if (text->len)
    g_string_prepend (text, prefix);
  pl_label_set_diff_text (label, text->str, (PlSpan) { span.start + shift, span.end + shift }, is_after);
}

/* The footer has room for the whole of the selected row. */
static void
update_footer (PlDiffView *self)
{
  guint position = pl_row_list_get_selected (self->list);
  g_autoptr (GString) before = g_string_new (NULL), after = g_string_new (NULL);
  g_autofree char *explanation = NULL;
  PlDiffRow row = { 0 };
  PlSpan spans[2] = { 0 };
  const char *rule, *description;

  if (position != PL_POSITION_NONE)
    row = pl_diff_get_row (get_diff (self), position);
  if (row.before.node || row.after.node)
    pl_diff_print_row (get_diff (self), &row, before, after, spans);
  rule = pl_diff_row_get_rule (&row);
  description = rule ? pl_document_describe_rule (pl_session_get_document (self->session), rule) : NULL;
  if (description && *description)
    explanation = g_strdup_printf (_ ("%s: %s"), rule, description);

  pl_label_set_printable (self->rule, explanation ? explanation
                                      : rule      ? rule
                                                  : _ ("Select a change to see its rule."));
  pl_widget_set_css_class (GTK_WIDGET (self->rule), "dim-label", !rule);
  if (!rule)
    g_string_truncate (after, 0);
  show_full_line (self->before, rule ? "− " : "  ", before, spans[0], FALSE);
  show_full_line (self->after, "+ ", after, spans[1], TRUE);
}

/* PL_POSITION_NONE if the node is not there, or is folded away. */
static guint
find_selection (PlDiffView *self)
{
  const PlNode *node = pl_session_get_selected_node (self->session, NULL);
  guint position = node && is_current (self) ? pl_diff_find (get_diff (self), node->id) : G_MAXUINT;

  if (position == G_MAXUINT || pl_diff_get_row (get_diff (self), position).n_folded)
    return PL_POSITION_NONE;
  return position;
}

static void
show_rows (PlDiffView *self)
{
  pl_row_list_set_n_rows (self->list, get_diff (self) ? pl_diff_get_n_rows (get_diff (self)) : 0);
  pl_row_list_set_selected (self->list, find_selection (self));
  update_footer (self);
}

/* Returns how many changes there are. */
static guint
show_headings (PlDiffView *self, PlDiff *diff)
{
  PlLoadedStage *before = pl_diff_get_before (diff);
  g_autofree char *left =
      before ? g_strdup_printf (_ ("Before %s"), pl_diff_get_after (diff)->pass->name) : NULL;
  g_autofree char *right = g_strdup_printf (_ ("After %s"), pl_diff_get_after (diff)->pass->name);
  g_autofree char *counts = NULL;
  guint added, removed, changed;

  pl_diff_get_changes (diff, PL_CHANGE_ADDED, &added);
  pl_diff_get_changes (diff, PL_CHANGE_REMOVED, &removed);
  pl_diff_get_changes (diff, PL_CHANGE_CHANGED, &changed);
  /* Translators: counts of nodes, each after the sign that marks such rows. */
  counts = g_strdup_printf (_ ("+ added: %'u   − removed: %'u   ~ changed: %'u"), added, removed, changed);
  gtk_label_set_text (self->counts, counts);
  pl_diff_line_show_titles (self->titles, left ? left : _ ("Nothing yet"), right, _ ("Rule"));
  return added + removed + changed;
}

static void
diff_changed (PlDiffView *self)
{
  guint old = pl_row_list_get_selected (self->list), position;
  double offset = 0;
  gboolean was_in_view = old != PL_POSITION_NONE && pl_row_list_get_offset (self->list, old, &offset);
  const char *page = "waiting";

  if (get_diff (self))
    page = show_headings (self, get_diff (self)) ? "rows" : "unchanged";
  gtk_stack_set_visible_child_name (self->stack, page);
  show_rows (self);

  position = pl_row_list_get_selected (self->list);
  if (position == PL_POSITION_NONE)
    pl_row_list_set_offset (self->list, 0, 0);
  else if (was_in_view)
    pl_row_list_set_offset (self->list, position, offset);
  else
    pl_row_list_reveal (self->list, position);
}

static void
selection_changed (PlDiffView *self, gboolean chosen)
{
  if (self->is_selecting || !is_current (self))
    return;
  pl_row_list_set_selected (self->list, find_selection (self));
  if (chosen && pl_row_list_get_selected (self->list) != PL_POSITION_NONE)
    pl_row_list_reveal (self->list, pl_row_list_get_selected (self->list));
  update_footer (self);
}

static void
line_selected (PlDiffView *self, guint position)
{
  PlDiffRow row = pl_diff_get_row (get_diff (self), position);
  const PlNode *node = row.after.node ? row.after.node : row.before.node;

  self->is_selecting = TRUE;
  if (node && is_current (self))
    pl_session_select_node (self->session, node->id);
  self->is_selecting = FALSE;
  update_footer (self);
}

static void
line_activated (PlDiffView *self, guint position)
{
  if (pl_diff_get_row (get_diff (self), position).n_folded)
    {
      pl_diff_unfold (get_diff (self), position);
      show_rows (self);
    }
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.page", "s", "ir");
}

static void
toggle_action (GtkWidget *widget, const char *name, GVariant *position)
{
  line_activated (PL_DIFF_VIEW (widget), g_variant_get_uint32 (position));
}

void
pl_diff_view_go_to_change (PlDiffView *self, gboolean forwards)
{
  guint position;

  if (!get_diff (self))
    return;
  position = pl_diff_find_change (get_diff (self), pl_row_list_get_selected (self->list), forwards);
  if (position == G_MAXUINT)
    position = pl_diff_find_change (get_diff (self), G_MAXUINT, forwards);
  if (position == G_MAXUINT)
    return;
  pl_row_list_set_selected (self->list, position);
  pl_row_list_reveal (self->list, position);
  line_selected (self, position);
}

void
pl_diff_view_set_all_folded (PlDiffView *self, gboolean folded)
{
  if (!get_diff (self))
    return;
  pl_diff_set_all_folded (get_diff (self), folded);
  diff_changed (self);
}

void
pl_diff_view_set_session (PlDiffView *self, PlSession *session)
{
  self->session = g_object_ref (session);
  pl_session_watch (session, "diff-changed", diff_changed, self);
  pl_session_watch (session, "selection-changed", selection_changed, self);
}

static gboolean
pl_diff_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (PL_DIFF_VIEW (widget)->list));
}

static void
pl_diff_view_dispose (GObject *object)
{
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), PL_TYPE_DIFF_VIEW);
  g_clear_object (&PL_DIFF_VIEW (object)->session);
  G_OBJECT_CLASS (pl_diff_view_parent_class)->dispose (object);
}

static void
pl_diff_view_class_init (PlDiffViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pl_diff_view_dispose;
  widget_class->grab_focus = pl_diff_view_grab_focus;

  g_type_ensure (PL_TYPE_DIFF_LINE);
  g_type_ensure (PL_TYPE_ROW_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/diff/pl-diff-view.ui");
  gtk_widget_class_bind_template_child (widget_class, PlDiffView, stack);
  gtk_widget_class_bind_template_child (widget_class, PlDiffView, titles);
  gtk_widget_class_bind_template_child (widget_class, PlDiffView, list);
  gtk_widget_class_bind_template_child (widget_class, PlDiffView, counts);
  gtk_widget_class_bind_template_child (widget_class, PlDiffView, rule);
  gtk_widget_class_bind_template_child (widget_class, PlDiffView, before);
  gtk_widget_class_bind_template_child (widget_class, PlDiffView, after);
  gtk_widget_class_bind_template_callback (widget_class, line_selected);
  gtk_widget_class_bind_template_callback (widget_class, line_activated);
  gtk_widget_class_install_action (widget_class, "line.toggle", "u", toggle_action);
}

static void
pl_diff_view_init (PlDiffView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  pl_row_list_set_up (self->list, PL_TYPE_DIFF_LINE, bind_line, self);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (update_footer), self,
                           G_CONNECT_SWAPPED);
}
