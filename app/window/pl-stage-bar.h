/* Names the stage above the tree and the diff, and holds their tools. */
#pragma once

#include "app/session/pl-session.h"

#include <gtk/gtk.h>

#define PL_TYPE_STAGE_BAR (pl_stage_bar_get_type ())
G_DECLARE_FINAL_TYPE (PlStageBar, pl_stage_bar, PL, STAGE_BAR, GtkBox)

void pl_stage_bar_set_session (PlStageBar *self, PlSession *session);
void pl_stage_bar_set_shows_diff (PlStageBar *self, gboolean shows_diff);
