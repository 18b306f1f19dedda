/* Tells when a file has changed and then been left alone. Exporters write in several steps, and put the
 * weights in a file whose name starts with the model's, so changes to those count too. */
#pragma once

#include <gio/gio.h>

typedef struct PlFileWatch PlFileWatch;
/* Returns FALSE to be told again later. */
typedef gboolean (*PlFileWatchFunc) (gpointer data);

PlFileWatch *pl_file_watch_new (const char *path, PlFileWatchFunc settled, gpointer data);
void pl_file_watch_free (PlFileWatch *self);
