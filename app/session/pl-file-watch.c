#include "app/session/pl-file-watch.h"

#define QUIET_MS 600
/* Well below that, so that steady writing never looks like quiet. */
#define EVENT_INTERVAL_MS 100

struct PlFileWatch
{
  char *path;
  char *names[2]; /* as it was opened, and where a symbolic link leads */
  GFileMonitor *monitors[2];
  guint timer;
  PlFileWatchFunc settled;
  gpointer data;
};

static gboolean
stayed_quiet (gpointer data)
{
  PlFileWatch *self = data;

  if (g_file_test (self->path, G_FILE_TEST_IS_REGULAR) && !self->settled (self->data))
    return G_SOURCE_CONTINUE;
  self->timer = 0;
  return G_SOURCE_REMOVE;
}

/* The model itself, model.onnx.data or model.onnx_data. */
static gboolean
is_part_of (const char *name, const char *model)
{
  const char *rest = g_str_has_prefix (name, model) ? name + strlen (model) : NULL;

  return rest && (!*rest || g_str_has_prefix (rest, ".data") || g_str_has_prefix (rest, "_data"));
}

static void
folder_changed (GFileMonitor *monitor, GFile *file, GFile *other, GFileMonitorEvent event, gpointer data)
{
  PlFileWatch *self = data;
  g_autofree char *name = g_file_get_basename (file);

  if (event == G_FILE_MONITOR_EVENT_ATTRIBUTE_CHANGED
      || !is_part_of (name, self->names[monitor == self->monitors[1]]))
    return;
  g_clear_handle_id (&self->timer, g_source_remove);
  self->timer = g_timeout_add (QUIET_MS, stayed_quiet, self);
}

/* The folder, since the file may be replaced rather than written to. */
static void
watch_folder (PlFileWatch *self, guint index, const char *path)
{
  g_autofree char *folder_path = g_path_get_dirname (path);
  g_autoptr (GFile) folder = g_file_new_for_path (folder_path);

  self->names[index] = g_path_get_basename (path);
  self->monitors[index] = g_file_monitor_directory (folder, G_FILE_MONITOR_NONE, NULL, NULL);
  if (!self->monitors[index])
    return;
  g_file_monitor_set_rate_limit (self->monitors[index], EVENT_INTERVAL_MS);
  g_signal_connect (self->monitors[index], "changed", G_CALLBACK (folder_changed), self);
}

PlFileWatch *
pl_file_watch_new (const char *path, PlFileWatchFunc settled, gpointer data)
{
  PlFileWatch *self = g_new (PlFileWatch, 1);
  char target[PATH_MAX];

  *self = (PlFileWatch) { .path = g_strdup (path), .settled = settled, .data = data };
  watch_folder (self, 0, path);
  if (g_file_test (path, G_FILE_TEST_IS_SYMLINK) && realpath (path, target))
    watch_folder (self, 1, target);
  return self;
}

void
pl_file_watch_free (PlFileWatch *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->monitors); i++)
    {
      if (self->monitors[i])
        g_signal_handlers_disconnect_by_data (self->monitors[i], self);
      g_clear_object (&self->monitors[i]);
      g_free (self->names[i]);
    }
  g_clear_handle_id (&self->timer, g_source_remove);
  g_free (self->path);
  g_free (self);
}
