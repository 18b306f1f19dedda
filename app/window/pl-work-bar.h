/* Says what is running, how far it is, and offers to cancel. Quick work never shows it. */
#pragma once

#include "app/session/pl-session.h"

#include <gtk/gtk.h>

#define PL_TYPE_WORK_BAR (pl_work_bar_get_type ())
G_DECLARE_FINAL_TYPE (PlWorkBar, pl_work_bar, PL, WORK_BAR, GtkBox)

void pl_work_bar_set_session (PlWorkBar *self, PlSession *session);
