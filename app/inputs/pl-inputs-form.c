#include "app/inputs/pl-inputs-form.h"

#include "app/inputs/pl-file-row.h"
#include "app/session/pl-input-choices.h"
#include "app/widgets/pl-widgets.h"

#include <glib/gi18n.h>

/* The largest integer that a spin button holds exactly. */
#define MAX_SEED 9007199254740991.0
#define MAX_SYMBOL_USERS_TEXT 200

/* A named size, or the whole shape of an input whose sizes have no names. */
typedef struct
{
  const char *name;
  gboolean is_shape;
  AdwActionRow *row;
  GtkEditable *entry;
  GArray *inputs; /* the indices of those that have it */
} Size;

struct _PlInputsForm
{
  AdwWindow parent_instance;

  GtkButton *apply_button;
  GtkLabel *problem;
  AdwPreferencesGroup *sizes_group, *values_group, *files_group;
  GtkSpinButton *seed;

  PlSession *session;
  PlDocument *document;
  gboolean then_run;
  GArray *sizes;
  PlFileRow *folder;
  GPtrArray *files; /* a PlFileRow for each input */
};

G_DEFINE_FINAL_TYPE (PlInputsForm, pl_inputs_form, ADW_TYPE_WINDOW)

static const Pl__Model *
get_model (PlInputsForm *self)
{
  return pl_document_get_model (self->document);
}

static void
clear_size (gpointer size)
{
  g_array_unref (((Size *) size)->inputs);
}

static void
note_size (PlInputsForm *self, const char *name, gboolean is_shape, guint input)
{
  Size fresh = { name, is_shape };

  for (guint i = 0; i < self->sizes->len; i++)
    {
      Size *size = &g_array_index (self->sizes, Size, i);

      if (size->is_shape == is_shape && g_str_equal (size->name, name))
        {
          if (g_array_index (size->inputs, guint, size->inputs->len - 1) != input)
            g_array_append_val (size->inputs, input);
          return;
        }
    }
  fresh.inputs = g_array_new (FALSE, FALSE, sizeof (guint));
  g_array_append_val (fresh.inputs, input);
  g_array_append_val (self->sizes, fresh);
}

static void
find_sizes (PlInputsForm *self)
{
  for (guint i = 0; i < get_model (self)->n_inputs; i++)
    {
      const Pl__Port *port = get_model (self)->inputs[i];
      const PlType *type = pl_port_get_type (port);

      if (pl_port_has_unnamed_size (port))
        note_size (self, port->name, TRUE, i);
      else
        for (int axis = 0; type->kind == PL_KIND_TENSOR && axis < type->rank; axis++)
          if (pl_dim_symbol_name (type->dims[axis]))
            note_size (self, pl_dim_symbol_name (type->dims[axis]), FALSE, i);
    }
}

/* What was chosen before, or else 1 for every open size. */
static char *
print_first_value (PlInputsForm *self, const Size *size)
{
  const PlOptions *options = pl_document_get_options (self->document);
  const GPtrArray *chosen = size->is_shape ? options->shapes : options->dims;
  const PlType *type = pl_port_get_type (get_model (self)->inputs[g_array_index (size->inputs, guint, 0)]);
  GString *text;

  for (guint i = chosen->len; i-- > 0;)
    if (g_str_equal (((const Pl__NamedSizes *) chosen->pdata[i])->name, size->name))
      return pl_named_sizes_print (chosen->pdata[i]);
  if (!size->is_shape || type->rank <= 0)
    return g_strdup ("1");

  text = g_string_new (NULL);
  for (int axis = 0; axis < type->rank; axis++)
    g_string_append_printf (text, "%s%" G_GINT64_FORMAT, axis ? "x" : "",
                            type->dims[axis] < 0 ? 1 : type->dims[axis]);
  return g_string_free (text, FALSE);
}

static char *
print_users (PlInputsForm *self, const Size *size)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < size->inputs->len && text->len < MAX_SYMBOL_USERS_TEXT; i++)
    {
      const Pl__Port *port = get_model (self)->inputs[g_array_index (size->inputs, guint, i)];

      g_string_append_printf (text, "%s%s", i ? ", " : "", size->is_shape ? port->type : port->name);
    }
  return g_string_free (text, FALSE);
}

static void
add_size_row (PlInputsForm *self, Size *size)
{
  g_autofree char *value = print_first_value (self, size), *users = print_users (self, size);

  size->row = ADW_ACTION_ROW (adw_action_row_new ());
  size->entry = g_object_new (GTK_TYPE_ENTRY, "text", value, "valign", GTK_ALIGN_CENTER, "xalign", 1.0,
                              "max-width-chars", size->is_shape ? 16 : 8, "activates-default", TRUE, NULL);
  pl_action_row_set_texts (size->row, size->name, users);
  adw_action_row_add_suffix (size->row, GTK_WIDGET (size->entry));
  adw_action_row_set_activatable_widget (size->row, GTK_WIDGET (size->entry));
  adw_preferences_group_add (self->sizes_group, GTK_WIDGET (size->row));
}

/* A file brings its own sizes. */
static void
update_sensitivity (PlInputsForm *self)
{
  for (guint i = 0; i < self->sizes->len; i++)
    {
      const Size *size = &g_array_index (self->sizes, Size, i);
      gboolean is_given = pl_file_row_get_path (self->folder) != NULL;

      for (guint j = 0; j < size->inputs->len; j++)
        is_given |= pl_file_row_get_path (self->files->pdata[g_array_index (size->inputs, guint, j)]) != NULL;
      gtk_widget_set_sensitive (GTK_WIDGET (size->row), !is_given);
    }
}

static PlFileRow *
add_file_row (PlInputsForm *self, AdwPreferencesGroup *group, PlFileRow *row, const char *path)
{
  pl_file_row_set_path (row, path);
  g_signal_connect_swapped (row, "changed", G_CALLBACK (update_sensitivity), self);
  adw_preferences_group_add (group, GTK_WIDGET (row));
  return row;
}

static char *
find_chosen_file (const PlOptions *options, const char *input)
{
  for (guint i = 0; i < options->inputs->len; i++)
    if (g_str_equal (((const Pl__NamedFile *) options->inputs->pdata[i])->name, input))
      return pl_named_file_dup_path (options->inputs->pdata[i]);
  return NULL;
}

static void
fill (PlInputsForm *self)
{
  const PlOptions *options = pl_document_get_options (self->document);

  find_sizes (self);
  for (guint i = 0; i < self->sizes->len; i++)
    add_size_row (self, &g_array_index (self->sizes, Size, i));
  gtk_widget_set_visible (GTK_WIDGET (self->sizes_group), self->sizes->len > 0);

  gtk_spin_button_set_range (self->seed, 0, MAX_SEED);
  gtk_spin_button_set_value (self->seed, (double) options->seed);
  self->folder = add_file_row (
      self, self->values_group,
      pl_file_row_new (_ ("Test-data folder"), _ ("With input_0.pb, input_1.pb and so on"), TRUE),
      options->data_folder);
  for (gsize i = 0; i < get_model (self)->n_inputs; i++)
    {
      const Pl__Port *port = get_model (self)->inputs[i];
      g_autofree char *path = find_chosen_file (options, port->name);

      g_ptr_array_add (self->files, add_file_row (self, self->files_group,
                                                  pl_file_row_new (port->name, port->type, FALSE), path));
    }
  gtk_widget_set_visible (GTK_WIDGET (self->files_group), self->files->len > 0);
  update_sensitivity (self);
}

static gboolean
read_size (const Size *size, PlOptions *options, GError **error)
{
  g_autofree char *value = g_strstrip (g_strdup (gtk_editable_get_text (size->entry)));
  g_autofree char *text = g_strconcat (size->name, "=", value, NULL);
  gboolean ok = !gtk_widget_get_sensitive (GTK_WIDGET (size->row))
                || (size->is_shape ? pl_options_add_shape : pl_options_add_dim) (options, text, error);

  pl_widget_set_css_class (GTK_WIDGET (size->entry), "error", !ok);
  if (!ok)
    gtk_widget_grab_focus (GTK_WIDGET (size->entry));
  return ok;
}

static gboolean
read_choices (PlInputsForm *self, PlOptions *options, GError **error)
{
  pl_input_choices_clear (options);
  gtk_spin_button_update (self->seed);
  options->seed = (guint64) gtk_spin_button_get_value (self->seed);
  options->data_folder = g_strdup (pl_file_row_get_path (self->folder));

  for (guint i = 0; i < self->sizes->len; i++)
    if (!read_size (&g_array_index (self->sizes, Size, i), options, error))
      return FALSE;
  for (guint i = 0; i < self->files->len; i++)
    {
      const char *path = pl_file_row_get_path (self->files->pdata[i]);
      g_autofree char *text = path ? g_strconcat (get_model (self)->inputs[i]->name, "=", path, NULL) : NULL;

      if (text && !pl_options_add_input (options, text, error))
        return FALSE;
    }
  return TRUE;
}

static void
apply_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PlInputsForm *self = PL_INPUTS_FORM (widget);
  g_autoptr (PlOptions) options = pl_options_copy (pl_document_get_options (self->document));
  g_autoptr (GError) error = NULL;

  if (!read_choices (self, options, &error))
    {
      pl_label_set_printable (self->problem, error->message);
      gtk_widget_show (GTK_WIDGET (self->problem));
      return;
    }
  pl_session_set_inputs (self->session, options, self->then_run);
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
pl_inputs_form_finalize (GObject *object)
{
  PlInputsForm *self = PL_INPUTS_FORM (object);

  g_array_unref (self->sizes);
  g_ptr_array_unref (self->files);
  g_clear_object (&self->document);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pl_inputs_form_parent_class)->finalize (object);
}

static void
pl_inputs_form_class_init (PlInputsFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pl_inputs_form_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/inputs/pl-inputs-form.ui");
  gtk_widget_class_bind_template_child (widget_class, PlInputsForm, apply_button);
  gtk_widget_class_bind_template_child (widget_class, PlInputsForm, problem);
  gtk_widget_class_bind_template_child (widget_class, PlInputsForm, sizes_group);
  gtk_widget_class_bind_template_child (widget_class, PlInputsForm, values_group);
  gtk_widget_class_bind_template_child (widget_class, PlInputsForm, files_group);
  gtk_widget_class_bind_template_child (widget_class, PlInputsForm, seed);
  gtk_widget_class_install_action (widget_class, "form.apply", NULL, apply_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
pl_inputs_form_init (PlInputsForm *self)
{
  self->sizes = g_array_new (FALSE, FALSE, sizeof (Size));
  g_array_set_clear_func (self->sizes, clear_size);
  self->files = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
pl_inputs_form_present (GtkWindow *parent, PlSession *session, gboolean then_run)
{
  PlInputsForm *self = g_object_new (PL_TYPE_INPUTS_FORM, "transient-for", parent, NULL);

  self->session = g_object_ref (session);
  self->document = g_object_ref (pl_session_get_document (session));
  self->then_run = then_run;
  gtk_button_set_label (self->apply_button, then_run ? _ ("_Run") : _ ("_Apply"));
  fill (self);
  if (!self->sizes->len)
    gtk_window_set_default_size (GTK_WINDOW (self), 540, 420);
  else
    gtk_widget_grab_focus (GTK_WIDGET (g_array_index (self->sizes, Size, 0).entry));
  gtk_window_present (GTK_WINDOW (self));
}
