#pragma once

#include <glib.h>

/* Calls @destroy (@data) on another thread, for what would hold a main loop while it is freed. */
void pl_discard (gpointer data, GDestroyNotify destroy);
