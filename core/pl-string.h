#pragma once

#include <glib.h>

/* Appends text from a user's file so that it stays on one line and cannot steer a terminal: control
 * characters and invalid UTF-8 become escapes such as \n and \x1b. */
void pl_string_append_printable (GString *out, const char *text);
char *pl_string_printable (const char *text);
/* Much faster than printf. */
void pl_string_append_uint (GString *out, guint64 value);
