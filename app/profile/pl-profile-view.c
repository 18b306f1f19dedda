#include "app/profile/pl-profile-view.h"

#include "app/widgets/pl-format.h"
#include "app/widgets/pl-line.h"
#include "app/widgets/pl-row-list.h"
#include "app/widgets/pl-widgets.h"
#include "core/profile/pl-rollup.h"

#include <glib/gi18n.h>

struct _PlProfileView
{
  AdwBin parent_instance;

  GtkStack *stack;
  GtkBox *figures;
  GtkLabel *conditions;
  PlRowList *list;

  PlSession *session;
  PlRollupKind kind;
  GArray *rows; /* PlRollupRow, or NULL */
  double total_ms;
  gboolean is_selecting;
};

G_DEFINE_FINAL_TYPE (PlProfileView, pl_profile_view, ADW_TYPE_BIN)

static const Pl__Model *
get_model (PlProfileView *self)
{
  return pl_document_get_model (pl_session_get_document (self->session));
}

static const PlRollupRow *
get_row (PlProfileView *self, guint position)
{
  return &g_array_index (self->rows, PlRollupRow, position);
}

static char *
print_note (PlProfileView *self, const PlRollupRow *row)
{
  GString *note = g_string_new (NULL);

  if (self->kind == PL_ROLLUP_NODE)
    g_string_append (note, row->detail);
  else if (self->kind != PL_ROLLUP_KERNEL)
    g_string_printf (note, ngettext ("%'u node", "%'u nodes", row->count), row->count);
  else
    {
      g_string_printf (note, ngettext ("%'u call", "%'u calls", row->count), row->count);
      if (row->flops > 0 && row->ms > 0)
        g_string_append_printf (note, _ (" · %.1f GFLOP/s"), row->flops / row->ms / 1e6);
    }
  return g_string_free (note, FALSE);
}

static void
bind_line (GtkWidget *line, guint position, gpointer data)
{
  PlProfileView *self = data;
  const PlRollupRow *row = get_row (self, position);
  g_autofree char *note = print_note (self, row);
  gboolean is_offloaded = self->kind == PL_ROLLUP_KERNEL && *row->detail && !g_str_equal (row->detail, "cpu");

  pl_line_show (PL_LINE (line), &(PlLineContent) {
                                    .position = position,
                                    .is_flush = TRUE,
                                    .title = row->name,
                                    .note = note,
                                    .badge = is_offloaded ? row->detail : NULL,
                                    .has_heat_column = TRUE,
                                    .is_estimate = self->kind == PL_ROLLUP_NODE || self->kind == PL_ROLLUP_OP,
                                    .ms = row->ms,
                                    .share = row->ms / self->total_ms,
                                    .heat = row->ms / get_row (self, 0)->ms,
                                });
}

static int
compare_sources (gconstpointer a, gconstpointer b)
{
  return (*(const guint32 *) a > *(const guint32 *) b) - (*(const guint32 *) a < *(const guint32 *) b);
}

/* The slowest row that shares a node of the file with the selection; of modules, which nest, the innermost.
 */
static guint
find_selection (PlProfileView *self)
{
  g_autoptr (GArray) sources = pl_session_get_selected_sources (self->session);
  guint found = PL_POSITION_NONE;

  for (guint i = 0; self->rows && sources->len && i < self->rows->len; i++)
    {
      GArray *own = get_row (self, i)->sources;
      GArray *few = own->len < sources->len ? own : sources, *many = few == own ? sources : own;

      for (guint j = 0; j < few->len && found != i; j++)
        if (g_array_binary_search (many, &g_array_index (few, guint32, j), compare_sources, NULL))
          found = i;
      if (found == i && self->kind != PL_ROLLUP_MODULE)
        break;
    }
  return found;
}

static void
selection_changed (PlProfileView *self)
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
update_rows (PlProfileView *self)
{
  const Pl__Profile *profile = pl_session_get_profile (self->session);

  g_clear_pointer (&self->rows, g_array_unref);
  if (profile)
    {
      self->rows = pl_rollup_new (profile, get_model (self), self->kind);
      self->total_ms = pl_profile_get_total_ms (profile);
    }
  pl_row_list_set_n_rows (self->list, self->rows ? self->rows->len : 0);
  pl_row_list_set_selected (self->list, find_selection (self));
  pl_row_list_set_offset (self->list, 0, 0);
}

static void
add_time (PlProfileView *self, double ms, const char *caption, const char *tooltip)
{
  g_autofree char *time = pl_format_ms (ms);

  pl_box_append_figure (self->figures, time, caption, tooltip);
}

static void
show_totals (PlProfileView *self, const Pl__Profile *profile)
{
  g_autofree char *threads = g_strdup_printf ("%u", profile->threads);
  g_autofree char *sum = pl_format_ms (pl_profile_get_total_ms (profile));
  g_autoptr (GString) conditions = g_string_new (NULL);

  pl_box_clear (self->figures);
  add_time (self, profile->plain_ms, _ ("Plain run"), _ ("One run with no timers inside it"));
  add_time (self, profile->instrumented_ms, _ ("Instrumented run"),
            _ ("One run with a timer around each kernel"));
  add_time (self, profile->compile_ms, _ ("Compile"), _ ("From the model to machine code"));
  pl_box_append_figure (self->figures, threads, ngettext ("Thread", "Threads", profile->threads), NULL);

  g_string_printf (conditions,
                   ngettext ("Measured on the code that Passlens compiled for %s, in %u run.",
                             "Measured on the code that Passlens compiled for %s: medians of %u runs.",
                             profile->runs),
                   pl_session_get_target (self->session), profile->runs);
  g_string_append_printf (conditions, _ (" Shares are of %s, the sum of the kernels’ times."), sum);
  for (gsize i = 0; i < profile->n_inputs; i++)
    g_string_append_printf (conditions, "%s %s %s", i ? "," : _ (" Inputs:"), profile->inputs[i]->name,
                            profile->inputs[i]->type);
  pl_label_set_printable (self->conditions, conditions->str);
}

static void
results_changed (PlProfileView *self)
{
  const Pl__Profile *profile = pl_session_get_profile (self->session);
  gboolean can_run = pl_document_get_kind (pl_session_get_document (self->session)) == PL_DOCUMENT_MODEL;

  gtk_stack_set_visible_child_name (self->stack, profile ? "profile" : can_run ? "not-run" : "absent");
  if (profile)
    show_totals (self, profile);
  update_rows (self);
}

/* The row of the tree that is this very module or kernel, if the stage has one. */
static guint
find_heading (PlProfileView *self, const PlRollupRow *row)
{
  PlTree *tree = pl_session_get_tree (self->session);
  const PlNode *kernel = NULL;

  if (self->kind == PL_ROLLUP_KERNEL)
    kernel = pl_loaded_stage_find_kernel (pl_tree_get_stage (tree), row->name, NULL);
  if (kernel)
    return pl_tree_find (tree, kernel->id);
  for (guint i = 0; self->kind == PL_ROLLUP_MODULE && i < pl_tree_get_n_rows (tree); i++)
    if (g_strcmp0 (pl_tree_get_module (tree, i), row->name) == 0)
      return i;
  return PL_ROW_NONE;
}

static guint
find_slowest_source (PlProfileView *self, const PlRollupRow *row)
{
  g_autofree double *ms = pl_profile_get_source_ms (pl_session_get_profile (self->session), get_model (self));
  guint slowest = g_array_index (row->sources, guint32, 0);

  for (guint i = 1; i < row->sources->len; i++)
    if (ms[g_array_index (row->sources, guint32, i)] > ms[slowest])
      slowest = g_array_index (row->sources, guint32, i);
  return slowest;
}

static void
line_selected (PlProfileView *self, guint position)
{
  const PlRollupRow *row = get_row (self, position);
  guint heading = find_heading (self, row);

  self->is_selecting = TRUE;
  if (heading == PL_ROW_NONE && row->sources->len)
    pl_session_select_source (self->session, find_slowest_source (self, row));
  else
    pl_session_select_row (self->session, heading);
  self->is_selecting = FALSE;
}

static void
line_activated (PlProfileView *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.page", "s", "ir");
}

static void
group_by (GSimpleAction *action, GVariant *state, gpointer data)
{
  static const char *const kinds[] = { [PL_ROLLUP_NODE] = "node",
                                       [PL_ROLLUP_OP] = "op",
                                       [PL_ROLLUP_KERNEL] = "kernel",
                                       [PL_ROLLUP_MODULE] = "module" };
  PlProfileView *self = data;

  for (PlRollupKind kind = 0; kind < G_N_ELEMENTS (kinds); kind++)
    if (g_str_equal (kinds[kind], g_variant_get_string (state, NULL)))
      self->kind = kind;
  g_simple_action_set_state (action, state);
  update_rows (self);
}

void
pl_profile_view_set_session (PlProfileView *self, PlSession *session)
{
  self->session = g_object_ref (session);
  pl_session_watch (session, "results-changed", results_changed, self);
  pl_session_watch (session, "selection-changed", selection_changed, self);
}

static void
pl_profile_view_dispose (GObject *object)
{
  PlProfileView *self = PL_PROFILE_VIEW (object);

  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), PL_TYPE_PROFILE_VIEW);
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pl_profile_view_parent_class)->dispose (object);
}

static void
pl_profile_view_class_init (PlProfileViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pl_profile_view_dispose;

  g_type_ensure (PL_TYPE_ROW_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/profile/pl-profile-view.ui");
  gtk_widget_class_bind_template_child (widget_class, PlProfileView, stack);
  gtk_widget_class_bind_template_child (widget_class, PlProfileView, figures);
  gtk_widget_class_bind_template_child (widget_class, PlProfileView, conditions);
  gtk_widget_class_bind_template_child (widget_class, PlProfileView, list);
  gtk_widget_class_bind_template_callback (widget_class, line_selected);
  gtk_widget_class_bind_template_callback (widget_class, line_activated);
}

static void
pl_profile_view_init (PlProfileView *self)
{
  static const GActionEntry entries[] = { { "group-by", NULL, "s", "'node'", group_by } };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "profile", G_ACTION_GROUP (actions));
  gtk_widget_init_template (GTK_WIDGET (self));
  pl_row_list_set_up (self->list, PL_TYPE_LINE, bind_line, self);
}
