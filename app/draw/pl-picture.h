/* Writes what is drawn with cairo as SVG or PNG. */
#pragma once

#include "core/export/pl-output.h"

#include <cairo.h>

typedef struct
{
  double width, height;
  void (*draw) (cairo_t *cr, gpointer data);
  gpointer data;
} PlPicture;

/* Whether @path ends in .svg or .png. */
gboolean pl_path_is_picture (const char *path);
void pl_picture_write_svg (const PlPicture *self, PlOutput *output);
/* As PNG if @path ends in .png, at twice the size where that is not too large; else as SVG. */
gboolean pl_picture_save (const PlPicture *self, const char *path, GError **error);
