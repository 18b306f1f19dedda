#include "app/passes/pl-pass-list.h"

#include "app/passes/pl-pass-row.h"
#include "app/widgets/pl-widgets.h"

#include <glib/gi18n.h>

struct _PlPassList
{
  AdwBin parent_instance;

  GtkScrolledWindow *scroller;
  GtkListBox *list;
  PlSession *session;
  gboolean is_updating;
  guint scroll_tick;
};

G_DEFINE_FINAL_TYPE (PlPassList, pl_pass_list, ADW_TYPE_BIN)

static const char *
name_level (const char *level)
{
  static const char *const names[][2] = {
    { "graph", N_ ("Graph") },
    { "loop", N_ ("Loops") },
    { "llvm", N_ ("LLVM") },
    { "machine", N_ ("Machine") },
  };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_str_equal (level, names[i][0]))
      return _ (names[i][1]);
  return level;
}

static void
update_header (GtkListBoxRow *row, GtkListBoxRow *before, gpointer data)
{
  PlDocument *document = pl_session_get_document (PL_PASS_LIST (data)->session);
  guint index = (guint) gtk_list_box_row_get_index (row);
  const Pl__Pass *pass = pl_document_get_pass (document, index);
  GtkLabel *header;

  if (!pass || gtk_list_box_row_get_header (row)
      || (index > 0 && g_str_equal (pass->level, pl_document_get_pass (document, index - 1)->level)))
    return;
  header = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                         (const char *const[]) { "level", "caption-heading", "dim-label", NULL }, NULL);
  pl_label_set_printable (header, name_level (pass->level));
  gtk_list_box_row_set_header (row, GTK_WIDGET (header));
}

static gboolean
scroll_to_selection (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  PlPassList *self = PL_PASS_LIST (widget);
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  graphene_rect_t bounds;

  if (row && gtk_widget_get_height (GTK_WIDGET (row)) == 0)
    return G_SOURCE_CONTINUE;
  /* With a row to spare on each side, to show what comes next. */
  if (row && gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self->list), &bounds))
    gtk_adjustment_clamp_page (gtk_scrolled_window_get_vadjustment (self->scroller),
                               bounds.origin.y - 1.5 * bounds.size.height,
                               bounds.origin.y + 2.5 * bounds.size.height);
  self->scroll_tick = 0;
  return G_SOURCE_REMOVE;
}

static void
select_wanted_row (PlPassList *self)
{
  GtkListBoxRow *row =
      gtk_list_box_get_row_at_index (self->list, (int) pl_session_get_wanted_stage (self->session));

  if (!row || gtk_list_box_row_is_selected (row))
    return;
  self->is_updating = TRUE;
  gtk_list_box_select_row (self->list, row);
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->list)))
    gtk_widget_grab_focus (GTK_WIDGET (row));
  self->is_updating = FALSE;
  if (!self->scroll_tick)
    self->scroll_tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_to_selection, NULL, NULL);
}

static void
update (PlPassList *self)
{
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)); i++)
    pl_pass_row_show (PL_PASS_ROW (row), pl_session_get_document (self->session), (guint) i,
                      (guint) i == pl_session_get_failed_pass (self->session));
  select_wanted_row (self);
}

static void
rebuild (PlPassList *self)
{
  GtkListBoxRow *row;

  self->is_updating = TRUE;
  gtk_list_box_set_header_func (self->list, NULL, NULL, NULL);
  while ((row = gtk_list_box_get_row_at_index (self->list, 0)))
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  for (guint i = 0; i < pl_document_get_n_passes (pl_session_get_document (self->session)); i++)
    gtk_list_box_append (self->list, g_object_new (PL_TYPE_PASS_ROW, NULL));
  gtk_list_box_set_header_func (self->list, update_header, self, NULL);
  self->is_updating = FALSE;
}

static void
row_selected (PlPassList *self, GtkListBoxRow *row)
{
  if (row && !self->is_updating)
    pl_session_go_to (self->session, (guint) gtk_list_box_row_get_index (row));
}

void
pl_pass_list_set_session (PlPassList *self, PlSession *session)
{
  self->session = g_object_ref (session);
  pl_session_watch (session, "opened", rebuild, self);
  pl_session_watch (session, "passes-changed", update, self);
}

static void
pl_pass_list_dispose (GObject *object)
{
  PlPassList *self = PL_PASS_LIST (object);

  if (self->list)
    gtk_list_box_set_header_func (self->list, NULL, NULL, NULL);
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), PL_TYPE_PASS_LIST);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pl_pass_list_parent_class)->dispose (object);
}

static void
pl_pass_list_class_init (PlPassListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pl_pass_list_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/passes/pl-pass-list.ui");
  gtk_widget_class_bind_template_child (widget_class, PlPassList, scroller);
  gtk_widget_class_bind_template_child (widget_class, PlPassList, list);
  gtk_widget_class_bind_template_callback (widget_class, row_selected);
}

static void
pl_pass_list_init (PlPassList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
