#include "app/session/pl-input-choices.h"

#define GROUP "Inputs"

typedef gboolean (*AddFunc) (PlOptions *options, const char *text, GError **error);

const PlType *
pl_port_get_type (const Pl__Port *port)
{
  const char *cursor = port->type;
  const PlType *type = pl_type_parse (&cursor);

  return type ? type : pl_type_unknown ();
}

gboolean
pl_port_has_unnamed_size (const Pl__Port *port)
{
  const PlType *type = pl_port_get_type (port);

  for (int i = 0; type->kind == PL_KIND_TENSOR && i < type->rank; i++)
    if (type->dims[i] == PL_DIM_UNKNOWN)
      return TRUE;
  return type->kind == PL_KIND_TENSOR && type->rank == PL_RANK_UNKNOWN;
}

gboolean
pl_model_has_open_sizes (const Pl__Model *model)
{
  for (gsize i = 0; i < model->n_inputs; i++)
    {
      const PlType *type = pl_port_get_type (model->inputs[i]);

      if (type->kind == PL_KIND_TENSOR && !pl_type_is_static (type))
        return TRUE;
    }
  return FALSE;
}

gboolean
pl_input_choices_are_made (const PlOptions *options)
{
  return options->data_folder || options->seed || options->inputs->len || options->shapes->len
         || options->dims->len;
}

void
pl_input_choices_clear (PlOptions *options)
{
  g_clear_pointer (&options->data_folder, g_free);
  options->seed = 0;
  g_ptr_array_set_size (options->inputs, 0);
  g_ptr_array_set_size (options->shapes, 0);
  g_ptr_array_set_size (options->dims, 0);
}

char *
pl_named_sizes_print (const Pl__NamedSizes *sizes)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < sizes->n_sizes; i++)
    g_string_append_printf (text, "%s%" G_GINT64_FORMAT, i ? "x" : "", sizes->sizes[i]);
  return g_string_free (text, FALSE);
}

char *
pl_named_file_dup_path (const Pl__NamedFile *file)
{
  return g_strndup ((const char *) file->path.data, file->path.len);
}

static char *
find_state_file (const char *model_path)
{
  g_autofree char *canonical = g_canonicalize_filename (model_path, NULL);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, canonical, -1);

  return g_strdup_printf ("%s/passlens/inputs/%.32s.ini", g_get_user_state_dir (), digest);
}

/* Key files hold UTF-8, which a file name need not be. */
static char *
escape (const char *text)
{
  return g_uri_escape_string (text, "/=", TRUE);
}

static char *
print_sizes (gconstpointer item)
{
  g_autofree char *sizes = pl_named_sizes_print (item);

  return g_strconcat (((const Pl__NamedSizes *) item)->name, "=", sizes, NULL);
}

static char *
print_file (gconstpointer item)
{
  const Pl__NamedFile *file = item;
  g_autofree char *path = pl_named_file_dup_path (file);

  return g_strconcat (file->name, *file->name ? "=" : "", path, NULL);
}

static void
write_list (GKeyFile *file, const char *key, const GPtrArray *items, char *(*print) (gconstpointer))
{
  g_auto (GStrv) texts = g_new0 (char *, items->len + 1);

  for (guint i = 0; i < items->len; i++)
    {
      g_autofree char *text = print (items->pdata[i]);

      texts[i] = escape (text);
    }
  g_key_file_set_string_list (file, GROUP, key, (const char *const *) texts, items->len);
}

void
pl_input_choices_remember (const char *model_path, const PlOptions *options)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *path = find_state_file (model_path);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *data_folder = escape (options->data_folder ? options->data_folder : "");

  g_key_file_set_uint64 (file, GROUP, "Seed", options->seed);
  g_key_file_set_string (file, GROUP, "DataFolder", data_folder);
  write_list (file, "Dims", options->dims, print_sizes);
  write_list (file, "Shapes", options->shapes, print_sizes);
  write_list (file, "Files", options->inputs, print_file);

  /* The worst that follows is that the form asks again. */
  g_mkdir_with_parents (folder, 0700);
  if (!g_key_file_save_to_file (file, path, &error))
    g_debug ("The inputs were not remembered: %s", error->message);
}

static void
read_list (GKeyFile *file, const char *key, AddFunc add, PlOptions *options)
{
  g_auto (GStrv) texts = g_key_file_get_string_list (file, GROUP, key, NULL, NULL);

  for (guint i = 0; texts && texts[i]; i++)
    {
      g_autofree char *text = g_uri_unescape_string (texts[i], NULL);

      if (text)
        add (options, text, NULL);
    }
}

gboolean
pl_input_choices_recall (const char *model_path, PlOptions *options)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autofree char *path = find_state_file (model_path);
  g_autofree char *data_folder = NULL;

  if (!g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, NULL))
    return FALSE;

  pl_input_choices_clear (options);
  options->seed = g_key_file_get_uint64 (file, GROUP, "Seed", NULL);
  data_folder = g_key_file_get_string (file, GROUP, "DataFolder", NULL);
  if (data_folder && *data_folder)
    options->data_folder = g_uri_unescape_string (data_folder, NULL);
  read_list (file, "Dims", pl_options_add_dim, options);
  read_list (file, "Shapes", pl_options_add_shape, options);
  read_list (file, "Files", pl_options_add_input, options);
  return TRUE;
}
