/* A constant's statistics, histogram and values, which are read from the worker when the user asks. */
#pragma once

#include "app/session/pl-session.h"

#include <gtk/gtk.h>

#define PL_TYPE_CONSTANT_VIEW (pl_constant_view_get_type ())
G_DECLARE_FINAL_TYPE (PlConstantView, pl_constant_view, PL, CONSTANT_VIEW, GtkBox)

GtkWidget *pl_constant_view_new (PlSession *session, guint stage, const PlNode *node);
gboolean pl_constant_view_is_of_same (PlConstantView *self, PlConstantView *other);
