/* The Trace page: a pass's rules, and their matches and remarks. */
#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_TRACE_VIEW (pl_trace_view_get_type ())
G_DECLARE_FINAL_TYPE (PlTraceView, pl_trace_view, PL, TRACE_VIEW, AdwBin)

void pl_trace_view_set_session (PlTraceView *self, PlSession *session);
