/* How the times of two compiles differ, and the gate on that. */
#include "app/cli/pl-print-times.h"
#include "app/cli/pl-terminal.h"
#include "app/draw/pl-format.h"
#include "core/export/pl-style.h"
#include "core/pl-error.h"

#include <glib/gi18n.h>

static void
print_side (const PlInvocation *self, const char *signs, const Pl__Profile *profile, const char *name)
{
  pl_invocation_print (self, PL_STYLE_BOLD, _ ("%s %.3f ms, spread %.3f ms  %s"), signs, profile->plain_ms,
                       profile->plain_spread_ms, name ? name : "");
}

void
pl_print_time_change (const PlInvocation *self, const PlTimes *times)
{
  const PlArguments *arguments = self->arguments;
  g_autoptr (PlTimeTable) table = pl_time_table_new (times, arguments->rollup);
  PlTimeChange total = pl_times_compare_totals (times);
  g_autofree char *change = pl_format_ratio (pl_time_change_get_ratio (total)),
                  *noise = pl_format_ms (total.noise_ms);
  g_autofree char *conditions = pl_profile_describe_conditions (times->profile);
  guint n_rows = table->rows->len, n_left_out;

  print_side (self, "---", times->profile_before,
              arguments->second_file ? arguments->file : arguments->reference_text);
  print_side (self, "+++", times->profile, arguments->second_file);
  pl_invocation_print (self, PL_STYLE_PLAIN,
                       pl_time_change_is_noise (total)
                           ? _ ("A run changed by %s, which is inside the noise of %s.")
                           : _ ("A run changed by %s, beyond the noise of %s."),
                       change, noise);
  pl_invocation_print (self, PL_STYLE_DIM, "%s", conditions);
  for (guint i = n_rows; !arguments->all && i-- > 0;)
    if (pl_time_change_is_noise (pl_row_get_change (pl_time_table_get_row (table, i))))
      g_array_remove_index (table->rows, i);
  pl_invocation_skip_line (self);
  if (table->rows->len)
    pl_print_time_table (self, table);
  n_left_out = n_rows - table->rows->len;
  if (n_left_out)
    pl_invocation_print (self, PL_STYLE_DIM,
                         ngettext ("%u row changed only inside the noise. --all prints it.",
                                   "%u rows changed only inside the noise. --all prints them.", n_left_out),
                         n_left_out);
}

static gboolean
is_too_slow (const PlArguments *arguments, const PlTimes *times)
{
  return arguments->fail_slower >= 0
         && pl_time_change_exceeds (pl_times_compare_totals (times), arguments->fail_slower);
}

void
pl_json_add_time_change (PlJson *json, const PlArguments *arguments, const PlTimes *times)
{
  g_autoptr (PlTimeTable) table = pl_time_table_new (times, arguments->rollup);
  g_autofree char *noise = pl_profile_describe_noise (times->profile),
                  *noise_before = pl_profile_describe_noise (times->profile_before);
  PlTimeChange total = pl_times_compare_totals (times);

  pl_json_add_boolean (json, "ok", !is_too_slow (arguments, times));
  pl_json_add_double (json, "before_ms", total.before_ms);
  pl_json_add_double (json, "after_ms", total.after_ms);
  pl_json_add_double (json, "noise_ms", total.noise_ms);
  pl_json_add_boolean (json, "noisy", noise || noise_before);
  pl_json_begin_array (json, "regressions");
  for (guint i = 0; i < table->rows->len; i++)
    if (pl_time_change_exceeds (pl_row_get_change (pl_time_table_get_row (table, i)),
                                MAX (arguments->fail_slower, 0)))
      pl_json_add_string (json, NULL, pl_time_table_get_row (table, i)->name);
  pl_json_end_array (json);
  pl_json_add_time_table (json, "times", table);
}

gboolean
pl_check_time_change (const PlArguments *arguments, const PlTimes *times, GError **error)
{
  double ratio = pl_time_change_get_ratio (pl_times_compare_totals (times));
  g_autofree char *noise = pl_profile_describe_noise (times->profile);

  pl_warn_of_noise (noise ? times->profile : times->profile_before);
  if (is_too_slow (arguments, times))
    {
      g_set_error (error, PL_ERROR, PL_ERROR_DIFFERS,
                   _ ("A run takes %.1f%% longer than before, and %g%% is allowed."), 100 * ratio,
                   100 * arguments->fail_slower);
      return FALSE;
    }
  if (arguments->fail_slower >= 0 && ratio > arguments->fail_slower)
    pl_terminal_report (
        _ ("note"), _ ("A run seems slower than allowed, but that could be noise. More --runs would tell."));
  return TRUE;
}
