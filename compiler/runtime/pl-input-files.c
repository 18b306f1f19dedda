/* Inputs from .pb, .npy and .npz files, and from a folder in ONNX's test layout. */
#include "compiler/onnx/pl-npy.h"
#include "compiler/onnx/pl-onnx-tensor.h"
#include "compiler/runtime/pl-inputs-private.h"
#include "core/pl-error.h"

#include <glib/gi18n.h>

static char *
path_of (const ProtobufCBinaryData *bytes)
{
  return g_strndup ((const char *) bytes->data, bytes->len);
}

/* Takes @value. */
static gboolean
give (PlInput *input, PlValue *value)
{
  if (input)
    {
      pl_value_unref (input->binding.value);
      input->binding.value = value;
    }
  else
    pl_value_unref (value);
  return input != NULL;
}

static PlInput *
only_input (PlInputs *self, GError **error)
{
  if (self->inputs->len == 1)
    return &g_array_index (self->inputs, PlInput, 0);
  g_set_error (error, PL_ERROR, PL_ERROR_USAGE,
               _ ("It does not say which input it is for. Name the input, as in NAME=FILE."));
  return NULL;
}

static gboolean
read_arrays (PlInputs *self, const char *path, GBytes *file, PlInput *named, GError **error)
{
  g_autoptr (GPtrArray) arrays = pl_npy_read (file, path, error);
  gboolean found = FALSE;

  for (guint i = 0; arrays && i < arrays->len; i++)
    {
      const PlNpyArray *array = arrays->pdata[i];
      PlInput *input = named;

      if (named && arrays->len > 1 && g_strcmp0 (array->name, named->name) != 0)
        continue;
      if (!input)
        input = array->name && (arrays->len > 1 || self->inputs->len > 1)
                    ? pl_inputs_find (self, array->name, error)
                    : only_input (self, error);
      if (!give (input, pl_value_new_for_bytes (array->type, array->data)))
        return FALSE;
      found = TRUE;
    }
  if (arrays && !found)
    g_set_error (error, PL_ERROR, PL_ERROR_INPUT,
                 _ ("It holds no array for this input. Name each array after an input of the model."));
  return found;
}

/* @named is the input that the user chose; @likely one that the tensor's own name may overrule. */
static gboolean
read_contents (PlInputs *self, const char *path, PlInput *named, PlInput *likely, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GBytes) file = pl_map_file (path, &cause);
  g_autofree char *name = NULL;
  PlInput *input = named ? named : likely;
  PlValue *value;

  if (!file)
    {
      g_set_error (error, PL_ERROR, PL_ERROR_INPUT,
                   _ ("The file cannot be read: %s. Check its path and permissions."), cause->message);
      return FALSE;
    }
  if (pl_npy_sniff (file))
    return read_arrays (self, path, file, named, error);

  value = pl_onnx_read_value (path, file, input ? input->declared : NULL, &name, error);
  if (value && !named && name && pl_inputs_find (self, name, NULL))
    input = pl_inputs_find (self, name, NULL);
  return value && give (input ? input : only_input (self, error), value);
}

static gboolean
read_file (PlInputs *self, const char *path, PlInput *named, PlInput *likely, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);

  if (read_contents (self, path, named, likely, error))
    return TRUE;
  if (error && !g_str_has_prefix ((*error)->message, shown))
    g_prefix_error (error, "%s: ", shown);
  return FALSE;
}

static gboolean
read_folder (PlInputs *self, const char *folder, GError **error)
{
  g_autofree char *inner = g_build_filename (folder, "test_data_set_0", NULL);
  g_autofree char *shown = g_filename_display_name (folder);
  guint n_read = 0;

  if (g_file_test (inner, G_FILE_TEST_IS_DIR))
    return read_folder (self, inner, error);
  for (guint i = 0; i < self->inputs->len; i++)
    {
      g_autofree char *path = g_strdup_printf ("%s/input_%u.pb", folder, i);

      if (!g_file_test (path, G_FILE_TEST_EXISTS))
        continue;
      if (!read_file (self, path, NULL, &g_array_index (self->inputs, PlInput, i), error))
        return FALSE;
      n_read++;
    }
  if (n_read || (self->inputs->len == 0 && g_file_test (folder, G_FILE_TEST_IS_DIR)))
    return TRUE;
  g_set_error (
      error, PL_ERROR, PL_ERROR_INPUT,
      _ ("%s is not a folder of test data: it has no input_0.pb. Choose the folder that holds the inputs."),
      shown);
  return FALSE;
}

gboolean
pl_inputs_read_files (PlInputs *self, GError **error)
{
  const Pl__Options *options = self->context->options;
  g_autofree char *folder = path_of (&options->data_folder);

  if (options->data_folder.len && !read_folder (self, folder, error))
    return FALSE;
  for (gsize i = 0; i < options->n_inputs; i++)
    {
      g_autofree char *path = path_of (&options->inputs[i]->path);
      const char *name = options->inputs[i]->name;
      PlInput *named = *name ? pl_inputs_find (self, name, error) : NULL;

      if ((*name && !named) || !read_file (self, path ? path : "", named, NULL, error))
        return FALSE;
    }
  return TRUE;
}
