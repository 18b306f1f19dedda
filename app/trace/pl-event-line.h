/* Puts an event of a trace into words. */
#pragma once

#include "app/widgets/pl-line.h"
#include "core/trace/pl-trace.h"

void pl_line_show_event (PlLine *line, const PlTrace *trace, PlEvent event, guint position);
