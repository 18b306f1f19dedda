/* GTK can draw its render nodes with cairo, but uses operations for borders and icons that SVG lacks, and one
 * of those turns the whole picture into pixels. So only those nodes are turned into pixels here. */
#include "app/widgets/pl-record-widget.h"

#include "app/draw/pl-pen.h"
#include "app/widgets/pl-widgets.h"

#define PIXEL_SCALE 2

static void
draw_by_gtk (cairo_t *cr, GskRenderNode *node)
{
  gsk_render_node_draw (node, cr);
}

static void
draw_as_pixels (cairo_t *cr, GskRenderNode *node)
{
  graphene_rect_t bounds;
  cairo_surface_t *image;
  cairo_t *own;

  gsk_render_node_get_bounds (node, &bounds);
  graphene_rect_round_extents (&bounds, &bounds);
  image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, PIXEL_SCALE * (int) bounds.size.width,
                                      PIXEL_SCALE * (int) bounds.size.height);
  own = cairo_create (image);
  cairo_scale (own, PIXEL_SCALE, PIXEL_SCALE);
  cairo_translate (own, -bounds.origin.x, -bounds.origin.y);
  gsk_render_node_draw (node, own);
  cairo_destroy (own);

  cairo_translate (cr, bounds.origin.x, bounds.origin.y);
  cairo_scale (cr, 1.0 / PIXEL_SCALE, 1.0 / PIXEL_SCALE);
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
  cairo_surface_destroy (image);
}

static void
draw_border (cairo_t *cr, GskRenderNode *node)
{
  const graphene_rect_t *box = &gsk_border_node_get_outline (node)->bounds;
  const float *widths = gsk_border_node_get_widths (node);
  double x = box->origin.x, y = box->origin.y, width = box->size.width, height = box->size.height;
  const PlRect sides[] = { { x, y, width, widths[0] },
                           { x + width - widths[1], y, widths[1], height },
                           { x, y + height - widths[2], width, widths[2] },
                           { x, y, widths[3], height } };

  for (guint i = 0; i < G_N_ELEMENTS (sides); i++)
    {
      gdk_cairo_set_source_rgba (cr, &gsk_border_node_get_colors (node)[i]);
      cairo_rectangle (cr, sides[i].x, sides[i].y, sides[i].width, sides[i].height);
      cairo_fill (cr);
    }
}

static void
apply_transform (cairo_t *cr, GskTransform *transform)
{
  float xx, yx, xy, yy, dx, dy;

  gsk_transform_to_2d (transform, &xx, &yx, &xy, &yy, &dx, &dy);
  cairo_transform (cr, &(cairo_matrix_t) { xx, yx, xy, yy, dx, dy });
}

static void
clip_to (cairo_t *cr, const graphene_rect_t *box)
{
  cairo_rectangle (cr, box->origin.x, box->origin.y, box->size.width, box->size.height);
  cairo_clip (cr);
}

static gboolean
is_in_clip (cairo_t *cr, GskRenderNode *node)
{
  graphene_rect_t bounds;
  double left, top, right, bottom;

  gsk_render_node_get_bounds (node, &bounds);
  cairo_clip_extents (cr, &left, &top, &right, &bottom);
  return bounds.size.width > 0 && bounds.size.height > 0 && bounds.origin.x < right
         && bounds.origin.y < bottom && bounds.origin.x + bounds.size.width > left
         && bounds.origin.y + bounds.size.height > top;
}

static void
draw_node (cairo_t *cr, GskRenderNode *node)
{
  if (!node || !is_in_clip (cr, node))
    return;
  cairo_save (cr);
  switch (gsk_render_node_get_node_type (node))
    {
    case GSK_CONTAINER_NODE:
      for (guint i = 0; i < gsk_container_node_get_n_children (node); i++)
        draw_node (cr, gsk_container_node_get_child (node, i));
      break;
    case GSK_TRANSFORM_NODE:
      apply_transform (cr, gsk_transform_node_get_transform (node));
      draw_node (cr, gsk_transform_node_get_child (node));
      break;
    case GSK_CLIP_NODE:
      clip_to (cr, gsk_clip_node_get_clip (node));
      draw_node (cr, gsk_clip_node_get_child (node));
      break;
    case GSK_DEBUG_NODE:
      draw_node (cr, gsk_debug_node_get_child (node));
      break;
    case GSK_OPACITY_NODE:
      cairo_push_group (cr);
      draw_node (cr, gsk_opacity_node_get_child (node));
      cairo_pop_group_to_source (cr);
      cairo_paint_with_alpha (cr, gsk_opacity_node_get_opacity (node));
      break;
    case GSK_BORDER_NODE:
      draw_border (cr, node);
      break;
    case GSK_ROUNDED_CLIP_NODE:
      (gsk_render_node_get_node_type (gsk_rounded_clip_node_get_child (node)) == GSK_COLOR_NODE
           ? draw_by_gtk
           : draw_as_pixels) (cr, node);
      break;
    case GSK_COLOR_NODE:
    case GSK_TEXT_NODE:
    case GSK_CAIRO_NODE:
      draw_by_gtk (cr, node);
      break;
    default:
      draw_as_pixels (cr, node);
    }
  cairo_restore (cr);
}

cairo_surface_t *
pl_widget_record (GtkWidget *widget, int height)
{
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (widget);
  g_autoptr (GskRenderNode) node = NULL;
  g_auto (PlPen) pen = { 0 };
  cairo_surface_t *recording = cairo_recording_surface_create (
      CAIRO_CONTENT_COLOR_ALPHA, &(cairo_rectangle_t) { 0, 0, gtk_widget_get_width (widget), height });
  cairo_t *cr = cairo_create (recording);
  GtkSnapshot *snapshot = gtk_snapshot_new ();

  gdk_paintable_snapshot (paintable, snapshot, gtk_widget_get_width (widget), gtk_widget_get_height (widget));
  node = gtk_snapshot_free_to_node (snapshot);
  pl_pen_init (&pen, cr, pl_is_dark ());
  pl_pen_use (&pen, pen.paper);
  cairo_paint (cr);
  draw_node (cr, node);
  cairo_destroy (cr);
  return recording;
}
