#include "app/tree/pl-tree-view.h"

#include "app/draw/pl-heat-scale.h"
#include "app/tree/pl-tree-lines.h"
#include "app/widgets/pl-format.h"
#include "app/widgets/pl-row-list.h"
#include "app/widgets/pl-widgets.h"

#include <glib/gi18n.h>

struct _PlTreeView
{
  GtkBox parent_instance;

  PlRowList *list;
  GtkWidget *legend;
  GtkDrawingArea *scale;
  GtkLabel *legend_text, *legend_peak;

  PlSession *session;
  PlFolds *folds;
  PlOutline *outline;
  GHashTable *marks;
};

G_DEFINE_FINAL_TYPE (PlTreeView, pl_tree_view, GTK_TYPE_BOX)

static void
bind_line (GtkWidget *line, guint position, gpointer data)
{
  PlTreeView *self = data;

  if (self->outline)
    pl_tree_lines_fill (PL_LINE (line), self->session, self->outline, self->marks, position);
}

static const PlRow *
get_row (PlTreeView *self, guint row)
{
  return pl_tree_get_row (pl_outline_get_tree (self->outline), row);
}

static guint
find_selection (PlTreeView *self)
{
  guint row = pl_session_get_selected_row (self->session);

  return row == PL_ROW_NONE ? PL_POSITION_NONE : pl_outline_get_position (self->outline, row);
}

static void
show_outline (PlTreeView *self)
{
  pl_row_list_set_n_rows (self->list, pl_outline_get_n_visible (self->outline));
  pl_row_list_set_selected (self->list, find_selection (self));
}

/* Returns the row of @tree that is to stay where it is on screen, at @offset: the selected one if that is in
 * view, else the top one. */
static guint
find_fixed_row (PlTreeView *self, PlTree *tree, double *offset)
{
  guint position = pl_row_list_get_selected (self->list), row = pl_session_get_selected_row (self->session);
  PlTree *old = pl_outline_get_tree (self->outline);

  if (position != PL_POSITION_NONE && row != PL_ROW_NONE
      && pl_row_list_get_offset (self->list, position, offset))
    return row;

  position = pl_row_list_get_top (self->list);
  if (position == PL_POSITION_NONE || position == 0)
    return PL_ROW_NONE;
  pl_row_list_get_offset (self->list, position, offset);
  row = pl_outline_get_row (self->outline, position);
  return old == tree ? row : pl_tree_find_corresponding (tree, old, row);
}

static void
fix_row (PlTreeView *self, guint row, double offset)
{
  if (row == PL_ROW_NONE)
    pl_row_list_set_offset (self->list, 0, 0);
  else
    pl_row_list_set_offset (self->list, pl_outline_get_position (self->outline, row), offset);
}

static void
update_legend (PlTreeView *self)
{
  PlHeat *heat = pl_session_get_heat (self->session);
  double total = heat ? pl_heat_get_total_ms (heat) : 0;
  const PlLoadedStage *stage = pl_tree_get_stage (pl_session_get_tree (self->session));
  gboolean is_graph = g_str_equal (stage->pass->level, "graph");
  g_autofree char *time = NULL, *text = NULL, *peak = NULL;

  gtk_widget_set_visible (self->legend, total > 0);
  if (total <= 0)
    return;
  time = pl_format_ms (total);
  peak =
      pl_format_share (pl_heat_get_peak_ms (heat, stage->is_listing ? PL_ROW_KERNEL : PL_ROW_NODE) / total);
  text =
      g_strdup_printf (is_graph ? _ ("Shares of %s, measured. ≈ marks a kernel’s time split among its parts.")
                                : _ ("Shares of %s, measured for whole kernels."),
                       time);
  gtk_label_set_text (self->legend_text, text);
  gtk_label_set_text (self->legend_peak, peak);
}

static void
stage_changed (PlTreeView *self)
{
  PlTree *tree = pl_session_get_tree (self->session);
  double offset = 0;
  guint fixed = self->outline ? find_fixed_row (self, tree, &offset) : PL_ROW_NONE;

  g_clear_pointer (&self->outline, pl_outline_free);
  g_clear_pointer (&self->marks, g_hash_table_unref);
  self->outline = pl_outline_new (tree, self->folds);
  self->marks = pl_tree_lines_find_marks (pl_tree_get_stage (tree));
  show_outline (self);
  fix_row (self, fixed, offset);
  update_legend (self);
}

/* Ids mean something else in another compile, and folds go by id. */
static void
document_opened (PlTreeView *self)
{
  PlTree *tree = pl_session_get_tree (self->session);
  gboolean is_same_file =
      self->outline
      && g_str_equal (pl_tree_get_stage (pl_outline_get_tree (self->outline))->model->path,
                      pl_tree_get_stage (tree)->model->path);
  PlFolds *folds = is_same_file ? pl_outline_carry_folds (self->outline, tree) : pl_folds_new ();

  g_clear_pointer (&self->outline, pl_outline_free);
  pl_folds_free (self->folds);
  self->folds = folds;
}

static void
results_changed (PlTreeView *self)
{
  pl_row_list_refresh (self->list);
  update_legend (self);
}

static void
selection_changed (PlTreeView *self, gboolean chosen)
{
  guint row = pl_session_get_selected_row (self->session);

  if (chosen && row != PL_ROW_NONE)
    {
      if (pl_outline_reveal (self->outline, row) > 0)
        show_outline (self);
      pl_row_list_reveal (self->list, find_selection (self));
    }
  pl_row_list_set_selected (self->list, find_selection (self));
}

static void
line_selected (PlTreeView *self, guint position)
{
  pl_session_select_row (self->session, pl_outline_get_row (self->outline, position));
}

static void
toggle (PlTreeView *self, guint position)
{
  guint row = pl_outline_get_row (self->outline, position);

  if (get_row (self, row)->end == row + 1)
    return;
  pl_outline_set_folded (self->outline, row, !pl_outline_is_folded (self->outline, row));
  show_outline (self);
}

static void
follow (PlTreeView *self, guint position)
{
  guint row = pl_outline_get_row (self->outline, position);

  /* Back then returns to the reference. */
  pl_session_select_row (self->session, row);
  pl_session_jump_to_node (self->session, get_row (self, row)->id);
}

static void
line_activated (PlTreeView *self, guint position)
{
  if (get_row (self, pl_outline_get_row (self->outline, position))->kind == PL_ROW_REFERENCE)
    follow (self, position);
  else
    toggle (self, position);
}

static void
toggle_action (GtkWidget *widget, const char *name, GVariant *position)
{
  toggle (PL_TREE_VIEW (widget), g_variant_get_uint32 (position));
}

static void
follow_action (GtkWidget *widget, const char *name, GVariant *position)
{
  follow (PL_TREE_VIEW (widget), g_variant_get_uint32 (position));
}

/* As in every tree: Left folds, or else goes to the parent; Right unfolds, or else goes to the first child.
 */
static void
move_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PlTreeView *self = PL_TREE_VIEW (widget);
  gboolean inwards = g_variant_get_boolean (parameter), has_children;
  guint position = pl_row_list_get_selected (self->list), row;

  if (position == PL_POSITION_NONE)
    return;
  row = pl_outline_get_row (self->outline, position);
  has_children = get_row (self, row)->end > row + 1;
  if (has_children && !pl_outline_is_folded (self->outline, row) == !inwards)
    toggle (self, position);
  else if (inwards && has_children)
    pl_session_select_row (self->session, row + 1);
  else if (!inwards && get_row (self, row)->parent != PL_ROW_NONE)
    pl_session_select_row (self->session, get_row (self, row)->parent);
}

void
pl_tree_view_set_all_folded (PlTreeView *self, gboolean folded)
{
  double offset = 0;
  guint fixed = find_fixed_row (self, pl_outline_get_tree (self->outline), &offset);

  pl_outline_set_all_folded (self->outline, folded);
  show_outline (self);
  fix_row (self, fixed, offset);
}

static void
draw_scale (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  pl_draw_heat_legend (cr, width, height, pl_is_dark ());
}

void
pl_tree_view_set_session (PlTreeView *self, PlSession *session)
{
  self->session = g_object_ref (session);
  pl_session_watch (session, "opened", document_opened, self);
  pl_session_watch (session, "stage-changed", stage_changed, self);
  pl_session_watch (session, "results-changed", results_changed, self);
  pl_session_watch (session, "selection-changed", selection_changed, self);
}

static gboolean
pl_tree_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (PL_TREE_VIEW (widget)->list));
}

static void
pl_tree_view_dispose (GObject *object)
{
  PlTreeView *self = PL_TREE_VIEW (object);

  gtk_widget_dispose_template (GTK_WIDGET (object), PL_TYPE_TREE_VIEW);
  g_clear_pointer (&self->outline, pl_outline_free);
  g_clear_pointer (&self->folds, pl_folds_free);
  g_clear_pointer (&self->marks, g_hash_table_unref);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pl_tree_view_parent_class)->dispose (object);
}

static void
pl_tree_view_class_init (PlTreeViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pl_tree_view_dispose;
  widget_class->focus = pl_widget_focus_children;
  widget_class->grab_focus = pl_tree_view_grab_focus;

  g_type_ensure (PL_TYPE_ROW_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/tree/pl-tree-view.ui");
  gtk_widget_class_bind_template_child (widget_class, PlTreeView, list);
  gtk_widget_class_bind_template_child (widget_class, PlTreeView, legend);
  gtk_widget_class_bind_template_child (widget_class, PlTreeView, scale);
  gtk_widget_class_bind_template_child (widget_class, PlTreeView, legend_text);
  gtk_widget_class_bind_template_child (widget_class, PlTreeView, legend_peak);
  gtk_widget_class_bind_template_callback (widget_class, line_selected);
  gtk_widget_class_bind_template_callback (widget_class, line_activated);
  gtk_widget_class_install_action (widget_class, "line.toggle", "u", toggle_action);
  gtk_widget_class_install_action (widget_class, "line.follow", "u", follow_action);
  gtk_widget_class_install_action (widget_class, "tree.move", "b", move_action);
}

static void
pl_tree_view_init (PlTreeView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->folds = pl_folds_new ();
  pl_row_list_set_up (self->list, PL_TYPE_LINE, bind_line, self);
  gtk_drawing_area_set_draw_func (self->scale, draw_scale, NULL, NULL);
}
