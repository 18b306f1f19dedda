/* As much of the zip format as .npz files use: stored and deflated members, and zip64. */
#pragma once

#include <glib.h>

typedef struct
{
  char *name; /* valid UTF-8 */
  GBytes *contents;
} PlZipMember;

gboolean pl_zip_sniff (GBytes *archive);
/* An array of PlZipMember, which it owns. Errors are PL_ERROR_INPUT, and name @path. */
GArray *pl_zip_read (GBytes *archive, const char *path, GError **error);
