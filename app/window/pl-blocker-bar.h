/* One report of all the nodes that keep a model from compiling. It shows when such a model opens. */
#pragma once

#include "app/session/pl-session.h"

#include <gtk/gtk.h>

#define PL_TYPE_BLOCKER_BAR (pl_blocker_bar_get_type ())
G_DECLARE_FINAL_TYPE (PlBlockerBar, pl_blocker_bar, PL, BLOCKER_BAR, GtkBox)

void pl_blocker_bar_set_session (PlBlockerBar *self, PlSession *session);
/* Shows it again after it was dismissed, with the focus on its list. */
void pl_blocker_bar_present (PlBlockerBar *self);
