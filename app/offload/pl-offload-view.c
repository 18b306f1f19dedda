#include "app/offload/pl-offload-view.h"

#include "app/draw/pl-format.h"
#include "app/draw/pl-heat-scale.h"
#include "app/widgets/pl-line.h"
#include "app/widgets/pl-row-list.h"
#include "app/widgets/pl-widgets.h"
#include "core/profile/pl-offload.h"
#include "core/profile/pl-rollup.h"

#include <glib/gi18n.h>

#define HEADING G_MAXUINT
/* The first group starts unfolded, unless it would push the other reasons out of view. */
#define SHORT_GROUP 12

typedef struct
{
  guint group;
  guint source; /* or HEADING */
} Row;

struct _PlOffloadView
{
  AdwBin parent_instance;

  GtkStack *stack;
  GtkBox *figures;
  GtkLabel *conditions;
  GtkDrawingArea *bar;
  PlRowList *list;

  PlSession *session;
  PlOffload *offload;
  gboolean *is_unfolded; /* for each group */
  GArray *rows;
  double total_ms, peak_ms;
  gboolean is_selecting;
};

G_DEFINE_FINAL_TYPE (PlOffloadView, pl_offload_view, ADW_TYPE_BIN)

static const Pl__Model *
get_model (PlOffloadView *self)
{
  return pl_document_get_model (pl_session_get_document (self->session));
}

static const PlOffloadGroup *
get_group (PlOffloadView *self, guint index)
{
  return &g_array_index (self->offload->groups, PlOffloadGroup, index);
}

static double
get_offloaded_share (PlOffloadView *self)
{
  guint n_placed = self->offload ? self->offload->n_offloaded + self->offload->n_fallbacks : 0;

  return n_placed ? (double) self->offload->n_offloaded / n_placed : 0;
}

static void
bind_line (GtkWidget *line, guint position, gpointer data)
{
  PlOffloadView *self = data;
  Row row = g_array_index (self->rows, Row, position);
  const PlOffloadGroup *group = get_group (self, row.group);
  PlLineContent content = { .position = position, .has_heat_column = self->total_ms > 0 };
  g_autofree char *title = NULL, *count = NULL;

  if (row.source == HEADING)
    {
      title = pl_format_sentence (group->reason ? group->reason : _ ("Offloaded"));
      count = g_strdup_printf (group->reason ? ngettext ("%'u fallback", "%'u fallbacks", group->sources->len)
                                             : ngettext ("%'u node", "%'u nodes", group->sources->len),
                               group->sources->len);
      content.title = title;
      content.badge = count;
      content.badge_warns = group->reason != NULL;
      content.style = PL_LINE_HEADING;
      content.expander = self->is_unfolded[row.group] ? PL_EXPANDER_UNFOLDED : PL_EXPANDER_FOLDED;
      content.ms = group->ms;
    }
  else
    {
      content.depth = 1;
      content.title = get_model (self)->sources[row.source]->name;
      content.note = get_model (self)->sources[row.source]->op;
      content.ms = self->offload->source_ms[row.source];
    }
  content.share = content.ms > 0 ? content.ms / self->total_ms : 0;
  content.heat = content.ms > 0 ? content.ms / self->peak_ms : 0;
  pl_line_show (PL_LINE (line), &content);
}

/* The row of the selection's first node of the file, or the heading that hides it. */
static guint
find_selection (PlOffloadView *self)
{
  g_autoptr (GArray) sources = pl_session_get_selected_sources (self->session);
  guint position = 0;

  for (guint i = 0; self->offload && sources->len && i < self->offload->groups->len; i++)
    {
      GArray *members = get_group (self, i)->sources;

      for (guint j = 0; j < members->len; j++)
        if (g_array_index (members, guint32, j) == g_array_index (sources, guint32, 0))
          return position + (self->is_unfolded[i] ? j + 1 : 0);
      position += 1 + (self->is_unfolded[i] ? members->len : 0);
    }
  return PL_POSITION_NONE;
}

static void
update_rows (PlOffloadView *self)
{
  g_array_set_size (self->rows, 0);
  for (guint i = 0; self->offload && i < self->offload->groups->len; i++)
    {
      GArray *sources = get_group (self, i)->sources;

      g_array_append_vals (self->rows, &(Row) { i, HEADING }, 1);
      for (guint j = 0; self->is_unfolded[i] && j < sources->len; j++)
        g_array_append_vals (self->rows, &(Row) { i, g_array_index (sources, guint32, j) }, 1);
    }
  pl_row_list_set_n_rows (self->list, self->rows->len);
}

static void
selection_changed (PlOffloadView *self)
{
  guint position;

  if (self->is_selecting)
    return;
  position = find_selection (self);
  pl_row_list_set_selected (self->list, position);
  if (position != PL_POSITION_NONE)
    pl_row_list_reveal (self->list, position);
}

static void
add_figure (PlOffloadView *self, char *figure, const char *caption, const char *tooltip)
{
  pl_box_append_figure (self->figures, figure, caption, tooltip);
  g_free (figure);
}

static void
show_totals (PlOffloadView *self, const Pl__Placement *placement)
{
  const PlOffload *offload = self->offload;
  g_autofree char *share = pl_format_share (get_offloaded_share (self));
  g_autofree char *caption = g_strdup_printf (_ ("Offloaded (%s)"), share);
  g_autoptr (GString) conditions = g_string_new (NULL);

  pl_box_clear (self->figures);
  add_figure (
      self,
      g_strdup_printf (_ ("%'u of %'u"), offload->n_offloaded, offload->n_offloaded + offload->n_fallbacks),
      caption, _ ("Nodes of the model that run on the accelerator"));
  add_figure (self, g_strdup_printf ("%'u", offload->n_fallbacks),
              ngettext ("Fallback", "Fallbacks", offload->n_fallbacks),
              _ ("Nodes that run on the CPU instead"));
  add_figure (self, g_strdup_printf ("%'u", placement->partitions),
              ngettext ("Partition", "Partitions", placement->partitions),
              _ ("Stretches of kernels that run on the accelerator without a break"));
  if (self->total_ms > 0)
    add_figure (self, pl_format_share (offload->offloaded_ms / self->total_ms), _ ("Of the time"),
                _ ("The offloaded nodes’ share of the measured time"));

  g_string_printf (conditions, _ ("Target %s, on %s."), placement->target, placement->device_name);
  if (offload->n_folded)
    g_string_append_printf (
        conditions,
        ngettext (" %'u more node was folded away.", " %'u more nodes were folded away.", offload->n_folded),
        offload->n_folded);
  pl_label_set_printable (self->conditions, conditions->str);
  gtk_widget_queue_draw (GTK_WIDGET (self->bar));
}

static void
summarize (PlOffloadView *self, const Pl__Placement *placement)
{
  const Pl__Profile *profile = pl_session_get_profile (self->session);

  self->offload = pl_offload_new (placement, profile, get_model (self));
  self->is_unfolded = g_new0 (gboolean, self->offload->groups->len);
  if (self->offload->groups->len > 0 && get_group (self, 0)->sources->len <= SHORT_GROUP)
    self->is_unfolded[0] = TRUE;
  self->total_ms = profile ? pl_profile_get_total_ms (profile) : 0;
  self->peak_ms = 0;
  for (guint i = 0; i < self->offload->groups->len; i++)
    self->peak_ms = MAX (self->peak_ms, get_group (self, i)->ms);
}

static const char *
choose_page (PlOffloadView *self)
{
  if (self->offload)
    return "offload";
  if (pl_document_get_kind (pl_session_get_document (self->session)) != PL_DOCUMENT_MODEL)
    return "absent";
  return g_str_equal (pl_session_get_target (self->session), "cpu") ? "cpu" : "unplaced";
}

static void
results_changed (PlOffloadView *self)
{
  const Pl__Placement *placement = pl_session_get_placement (self->session);

  g_clear_pointer (&self->offload, pl_offload_free);
  g_clear_pointer (&self->is_unfolded, g_free);
  if (placement)
    {
      summarize (self, placement);
      show_totals (self, placement);
    }
  gtk_stack_set_visible_child_name (self->stack, choose_page (self));
  update_rows (self);
  selection_changed (self);
}

static void
line_selected (PlOffloadView *self, guint position)
{
  Row row = g_array_index (self->rows, Row, position);

  self->is_selecting = TRUE;
  pl_session_select_source (
      self->session,
      row.source != HEADING ? row.source : g_array_index (get_group (self, row.group)->sources, guint32, 0));
  self->is_selecting = FALSE;
}

static void
line_activated (PlOffloadView *self, guint position)
{
  Row row = g_array_index (self->rows, Row, position);

  if (row.source != HEADING)
    {
      gtk_widget_activate_action (GTK_WIDGET (self), "win.page", "s", "ir");
      return;
    }
  self->is_unfolded[row.group] = !self->is_unfolded[row.group];
  update_rows (self);
  if (pl_row_list_get_selected (self->list) != position)
    pl_row_list_set_selected (self->list, find_selection (self));
}

static void
toggle_action (GtkWidget *widget, const char *name, GVariant *position)
{
  line_activated (PL_OFFLOAD_VIEW (widget), g_variant_get_uint32 (position));
}

static void
draw_bar (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  pl_draw_share_bar (cr, width, height, get_offloaded_share (data), pl_is_dark ());
}

void
pl_offload_view_set_session (PlOffloadView *self, PlSession *session)
{
  self->session = g_object_ref (session);
  pl_session_watch (session, "results-changed", results_changed, self);
  pl_session_watch (session, "selection-changed", selection_changed, self);
}

static void
pl_offload_view_dispose (GObject *object)
{
  PlOffloadView *self = PL_OFFLOAD_VIEW (object);

  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), PL_TYPE_OFFLOAD_VIEW);
  g_clear_pointer (&self->offload, pl_offload_free);
  g_clear_pointer (&self->is_unfolded, g_free);
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pl_offload_view_parent_class)->dispose (object);
}

static void
pl_offload_view_class_init (PlOffloadViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pl_offload_view_dispose;

  g_type_ensure (PL_TYPE_ROW_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/offload/pl-offload-view.ui");
  gtk_widget_class_bind_template_child (widget_class, PlOffloadView, stack);
  gtk_widget_class_bind_template_child (widget_class, PlOffloadView, figures);
  gtk_widget_class_bind_template_child (widget_class, PlOffloadView, conditions);
  gtk_widget_class_bind_template_child (widget_class, PlOffloadView, bar);
  gtk_widget_class_bind_template_child (widget_class, PlOffloadView, list);
  gtk_widget_class_bind_template_callback (widget_class, line_selected);
  gtk_widget_class_bind_template_callback (widget_class, line_activated);
  gtk_widget_class_install_action (widget_class, "line.toggle", "u", toggle_action);
}

static void
pl_offload_view_init (PlOffloadView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  pl_row_list_set_up (self->list, PL_TYPE_LINE, bind_line, self);
  gtk_drawing_area_set_draw_func (self->bar, draw_bar, self, NULL);
}
