#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_WINDOW (pl_window_get_type ())
G_DECLARE_FINAL_TYPE (PlWindow, pl_window, PL, WINDOW, AdwApplicationWindow)

PlWindow *pl_window_new (GtkApplication *application);
PlSession *pl_window_get_session (PlWindow *self);

/* @options may be NULL. What goes wrong is shown in the window. */
void pl_window_open (PlWindow *self, GFile *file, const PlOptions *options);
void pl_window_open_sample (PlWindow *self, const char *name, const PlOptions *options);
