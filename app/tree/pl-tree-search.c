#include "app/tree/pl-tree-search.h"

#include "app/session/pl-session-task.h"
#include "app/widgets/pl-widgets.h"
#include "core/tree/pl-search.h"

#include <glib/gi18n.h>

struct _PlTreeSearch
{
  GtkBox parent_instance;

  GtkEditable *search_entry;
  GtkDropDown *search_field;
  GtkToggleButton *is_regex;
  GtkLabel *search_count;

  PlSession *session;
  PlTree *tree;
  guint row;
  GArray *matches;
  GCancellable *searching;
};

G_DEFINE_FINAL_TYPE (PlTreeSearch, pl_tree_search, GTK_TYPE_BOX)

typedef struct
{
  PlTree *tree;
  GRegex *pattern;
  PlSearchField field;
  gboolean then_choose;
} Query;

static void
free_query (gpointer data)
{
  Query *query = data;

  pl_tree_unref (query->tree);
  g_regex_unref (query->pattern);
  g_free (query);
}

static void
show_count (PlTreeSearch *self)
{
  guint count = self->matches->len, place = pl_search_count_before (self->matches, self->row);
  g_autofree char *text = NULL;

  if (place < count && g_array_index (self->matches, guint, place) == self->row)
    /* Translators: which match is selected, as in “3 of 20”. */
    text = g_strdup_printf (_ ("%'u of %'u"), place + 1, count);
  else if (count)
    text = g_strdup_printf (ngettext ("%'u match", "%'u matches", count), count);
  gtk_label_set_text (self->search_count, text ? text : _ ("No matches"));
}

/* Takes @matches. @error says why there are none. */
static void
set_matches (PlTreeSearch *self, GArray *matches, const GError *error)
{
  g_clear_pointer (&self->matches, g_array_unref);
  self->matches = matches;
  gtk_label_set_text (self->search_count, error ? _ ("Invalid pattern") : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->search_count), error ? error->message : NULL);
  pl_widget_set_css_class (GTK_WIDGET (self->search_entry), "error", error != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "search.step", matches && matches->len);
  if (matches)
    show_count (self);
  g_signal_emit_by_name (self, "matches-changed");
}

static void
choose (PlTreeSearch *self, guint place)
{
  if (self->matches->len)
    g_signal_emit_by_name (self, "chosen", g_array_index (self->matches, guint, place % self->matches->len));
}

static void
search_on_thread (GTask *task, gpointer owner, gpointer data, GCancellable *cancellable)
{
  const Query *query = data;

  g_task_return_pointer (task, pl_search_rows (query->tree, query->pattern, query->field, cancellable),
                         (GDestroyNotify) g_array_unref);
}

static void
searched (GObject *owner, GAsyncResult *result, gpointer data)
{
  PlTreeSearch *self = PL_TREE_SEARCH (owner);
  const Query *query = g_task_get_task_data (G_TASK (result));
  GArray *matches = g_task_propagate_pointer (G_TASK (result), NULL);

  /* A search that the user cancelled has no matches; one that another replaced is of no interest. */
  if (g_task_get_cancellable (G_TASK (result)) != self->searching)
    return;
  set_matches (self, matches, NULL);
  if (matches && query->then_choose)
    choose (self, pl_search_count_before (matches, self->row));
}

static void
search (PlTreeSearch *self, gboolean then_choose)
{
  const char *text = gtk_editable_get_text (self->search_entry);
  GCancellable *cancellable = pl_cancellable_renew (&self->searching);
  Query query = { self->tree, NULL, gtk_drop_down_get_selected (self->search_field), then_choose };
  g_autoptr (GError) error = NULL;
  g_autoptr (GTask) task = NULL;

  if (self->tree && *text && gtk_widget_get_visible (GTK_WIDGET (self)))
    query.pattern = pl_search_compile (text, gtk_toggle_button_get_active (self->is_regex), &error);
  if (!query.pattern)
    {
      set_matches (self, NULL, error);
      return;
    }
  pl_tree_ref (query.tree);
  task = pl_session_new_task (self->session, _ ("searching"), self, cancellable, searched);
  g_task_set_task_data (task, g_memdup2 (&query, sizeof query), free_query);
  g_task_run_in_thread (task, search_on_thread);
}

static void
query_changed (PlTreeSearch *self)
{
  if (self->session)
    search (self, TRUE);
}

static void
close_bar (PlTreeSearch *self)
{
  g_signal_emit_by_name (self, "closed");
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  search (self, FALSE);
}

static void
step_forwards (PlTreeSearch *self)
{
  pl_tree_search_step (self, TRUE);
}

static void
step_action (GtkWidget *widget, const char *name, GVariant *forwards)
{
  pl_tree_search_step (PL_TREE_SEARCH (widget), g_variant_get_boolean (forwards));
}

static void
close_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  close_bar (PL_TREE_SEARCH (widget));
}

void
pl_tree_search_set_session (PlTreeSearch *self, PlSession *session)
{
  self->session = g_object_ref (session);
}

void
pl_tree_search_set_tree (PlTreeSearch *self, PlTree *tree)
{
  g_autoptr (PlTree) old = self->tree;

  self->tree = pl_tree_ref (tree);
  g_clear_pointer (&self->matches, g_array_unref);
  if (gtk_widget_get_visible (GTK_WIDGET (self)))
    search (self, FALSE);
}

void
pl_tree_search_set_row (PlTreeSearch *self, guint row)
{
  self->row = row;
  if (self->matches)
    show_count (self);
}

void
pl_tree_search_open (PlTreeSearch *self)
{
  if (!gtk_widget_get_visible (GTK_WIDGET (self)))
    {
      gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
      search (self, FALSE);
    }
  gtk_widget_grab_focus (GTK_WIDGET (self->search_entry));
  gtk_editable_select_region (self->search_entry, 0, -1);
}

void
pl_tree_search_step (PlTreeSearch *self, gboolean forwards)
{
  if (!self->matches)
    pl_tree_search_open (self);
  else if (forwards)
    choose (self, self->row == PL_ROW_NONE ? 0 : pl_search_count_before (self->matches, self->row + 1));
  else
    choose (self, pl_search_count_before (self->matches, self->row) + self->matches->len - 1);
}

const GArray *
pl_tree_search_get_matches (PlTreeSearch *self)
{
  return self->matches;
}

static void
pl_tree_search_dispose (GObject *object)
{
  PlTreeSearch *self = PL_TREE_SEARCH (object);

  g_cancellable_cancel (self->searching);
  g_clear_object (&self->searching);
  g_clear_object (&self->session);
  gtk_widget_dispose_template (GTK_WIDGET (object), PL_TYPE_TREE_SEARCH);
  g_clear_pointer (&self->tree, pl_tree_unref);
  g_clear_pointer (&self->matches, g_array_unref);
  G_OBJECT_CLASS (pl_tree_search_parent_class)->dispose (object);
}

static void
pl_tree_search_class_init (PlTreeSearchClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pl_tree_search_dispose;

  g_signal_new ("matches-changed", PL_TYPE_TREE_SEARCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);
  g_signal_new ("chosen", PL_TYPE_TREE_SEARCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT);
  g_signal_new ("closed", PL_TYPE_TREE_SEARCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/tree/pl-tree-search.ui");
  gtk_widget_class_bind_template_child (widget_class, PlTreeSearch, search_entry);
  gtk_widget_class_bind_template_child (widget_class, PlTreeSearch, search_field);
  gtk_widget_class_bind_template_child (widget_class, PlTreeSearch, is_regex);
  gtk_widget_class_bind_template_child (widget_class, PlTreeSearch, search_count);
  gtk_widget_class_bind_template_callback (widget_class, query_changed);
  gtk_widget_class_bind_template_callback (widget_class, step_forwards);
  gtk_widget_class_bind_template_callback (widget_class, close_bar);
  gtk_widget_class_install_action (widget_class, "search.step", "b", step_action);
  gtk_widget_class_install_action (widget_class, "search.close", NULL, close_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, "search.step", "b",
                                       FALSE);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "search.close", NULL);
}

static void
pl_tree_search_init (PlTreeSearch *self)
{
  self->row = PL_ROW_NONE;
  gtk_widget_init_template (GTK_WIDGET (self));
}
