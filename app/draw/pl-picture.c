#include "app/draw/pl-picture.h"

#include "core/pl-error.h"

#include <cairo-svg.h>
#include <glib/gi18n.h>
#include <math.h>

#define PNG_SCALE 2
#define LONGEST_PNG_SIDE 32000
#define MOST_PNG_PIXELS 1e8

gboolean
pl_path_is_picture (const char *path)
{
  return g_str_has_suffix (path, ".svg") || g_str_has_suffix (path, ".png");
}

static cairo_status_t
write_bytes (void *output, const unsigned char *bytes, unsigned int length)
{
  g_string_append_len (pl_output_get_buffer (output), (const char *) bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static void
draw_on (const PlPicture *self, cairo_surface_t *surface)
{
  cairo_t *cr = cairo_create (surface);

  self->draw (cr, self->data);
  cairo_destroy (cr);
}

void
pl_picture_write_svg (const PlPicture *self, PlOutput *output)
{
  cairo_surface_t *surface =
      cairo_svg_surface_create_for_stream (write_bytes, output, self->width, self->height);

  draw_on (self, surface);
  cairo_surface_destroy (surface);
}

static cairo_status_t
write_png (const PlPicture *self, PlOutput *output)
{
  double scale = fmin (fmin (PNG_SCALE, LONGEST_PNG_SIDE / fmax (self->width, self->height)),
                       sqrt (MOST_PNG_PIXELS / (self->width * self->height)));
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) ceil (self->width * scale),
                                                         (int) ceil (self->height * scale));
  cairo_status_t status;

  cairo_surface_set_device_scale (surface, scale, scale);
  draw_on (self, surface);
  status = cairo_surface_write_to_png_stream (surface, write_bytes, output);
  cairo_surface_destroy (surface);
  return status;
}

gboolean
pl_picture_save (const PlPicture *self, const char *path, GError **error)
{
  g_autoptr (PlOutput) output = pl_output_new_for_path (path, error);
  g_autofree char *name = g_filename_display_name (path);
  cairo_status_t status = CAIRO_STATUS_SUCCESS;

  if (!output)
    return FALSE;
  if (g_str_has_suffix (path, ".png"))
    status = write_png (self, output);
  else
    pl_picture_write_svg (self, output);
  if (status == CAIRO_STATUS_SUCCESS)
    return pl_output_finish (output, error);
  g_set_error (error, PL_ERROR, PL_ERROR_USAGE,
               _ ("%s: The picture cannot be made: %s. Export it as SVG instead."), name,
               cairo_status_to_string (status));
  return FALSE;
}
