#include "core/export/pl-export-profile.h"

#include "core/pl-error.h"

#include <glib/gi18n.h>

gboolean
pl_path_holds_times (const char *path)
{
  return g_str_has_suffix (path, PL_TRACE_EXTENSION) || g_str_has_suffix (path, PL_CSV_EXTENSION);
}

gboolean
pl_export_times (const PlTimes *times, gboolean is_trace, PlRollupKind kind, const char *path, GError **error)
{

  g_autoptr (PlOutput) output = NULL;

  if (is_trace && !times->profile->timeline)
    {
      g_set_error (error, PL_ERROR, PL_ERROR_USAGE,
                   _ ("%s: This profile has no timeline. Run the model itself."), times->model->path);
      return FALSE;
    }
  output = pl_output_new_for_path (path, error);
  if (output && is_trace)
    pl_export_trace (times, output);
  else if (output)
    pl_export_csv (times, kind, output);
  return output && pl_output_finish (output, error);
}
