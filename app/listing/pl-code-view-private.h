#pragma once

#include "app/listing/pl-code-view.h"

typedef struct
{
  guint line;
  guint offset; /* in bytes; G_MAXUINT is the end */
} PlTextPlace;

/* A line that is in view. */
typedef struct
{
  guint line;
  guint length; /* without the note */
  int y, height;
  PangoLayout *layout;
} PlCodeRow;

struct _PlCodeView
{
  GtkWidget parent_instance;

  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  PlLines *lines;
  guint8 *marks;
  const PlHeat *heat;
  guint current;
  gboolean wraps;
  PlTextPlace anchor, caret; /* the text between them is selected */

  double top;
  guint pending; /* a line to reveal once there is a size */
  GArray *rows;  /* PlCodeRow */
  int line_height, gutter, widest;
  int heat_width; /* the first part of the gutter */
  gboolean is_configuring;
  GtkWidget *menu;
};

guint pl_code_view_count_lines (PlCodeView *self);
/* The place nearest to a point, which may lie outside the widget. There must be lines. */
PlTextPlace pl_code_view_find_place (PlCodeView *self, double x, double y);
/* In order. Returns whether there is any text between them. */
gboolean pl_code_view_get_bounds (PlCodeView *self, PlTextPlace *start, PlTextPlace *end);

void pl_code_view_class_init_input (GtkWidgetClass *widget_class);
void pl_code_view_init_input (PlCodeView *self);
