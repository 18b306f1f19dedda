/* The sortable table of a profile. */
#pragma once

#include "app/session/pl-session.h"
#include "core/profile/pl-rollup.h"

#include <gtk/gtk.h>

#define PL_TYPE_TIME_LIST (pl_time_list_get_type ())
G_DECLARE_FINAL_TYPE (PlTimeList, pl_time_list, PL, TIME_LIST, GtkBox)

void pl_time_list_set_session (PlTimeList *self, PlSession *session);
PlRollupKind pl_time_list_get_kind (PlTimeList *self);
