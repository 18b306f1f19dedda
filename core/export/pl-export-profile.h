/* A profile for other programs. Neither format changes with the locale. */
#pragma once

#include "core/export/pl-output.h"
#include "core/profile/pl-rollup.h"

/* The timeline as Chrome's trace events. The profile must have one. */
void pl_export_trace (const PlTimes *times, PlOutput *output);
/* The rows of a rollup, with the times before if @times has them. */
void pl_export_csv (const PlTimes *times, PlRollupKind kind, PlOutput *output);

#define PL_TRACE_EXTENSION ".trace.json"
#define PL_CSV_EXTENSION ".csv"

/* Whether @path has one of those two. */
gboolean pl_path_holds_times (const char *path);
/* A trace, or else CSV. */
gboolean pl_export_times (const PlTimes *times, gboolean is_trace, PlRollupKind kind, const char *path,
                          GError **error);
