/* The pipeline, grouped by level. Choosing a pass runs to it. */
#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_PASS_LIST (pl_pass_list_get_type ())
G_DECLARE_FINAL_TYPE (PlPassList, pl_pass_list, PL, PASS_LIST, AdwBin)

void pl_pass_list_set_session (PlPassList *self, PlSession *session);
void pl_pass_list_focus_filter (PlPassList *self);
void pl_pass_list_set_hides_idle (PlPassList *self, gboolean hides_idle);
