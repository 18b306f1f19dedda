/* The recent files, as the welcome page and the Open menu list them. Each entry activates win.open-recent. */
#pragma once

#include <adwaita.h>

/* Does nothing if the desktop's privacy settings forbid a file history. */
void pl_recent_add (const char *path);
/* These replace the contents. The first returns whether there are any. */
gboolean pl_recent_fill_list (GtkListBox *list);
void pl_recent_fill_menu (GMenu *menu);
