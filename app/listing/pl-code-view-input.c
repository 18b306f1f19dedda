/* The pointer, the keys and the clipboard. */
#include "app/listing/pl-code-view-private.h"

#include <glib/gi18n.h>

#define CLICK_SLACK 3
#define SIDESTEP 60

typedef struct
{
  PlLines *lines;
  PlTextPlace start, end;
} Copy;

static void
choose_line (PlCodeView *self, guint line)
{
  g_signal_emit_by_name (self, "line-chosen", line);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
drag_begun (PlCodeView *self, double x, double y, GtkEventController *gesture)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (!self->rows->len)
    return;
  self->caret = pl_code_view_find_place (self, x, y);
  if (!(gtk_event_controller_get_current_event_state (gesture) & GDK_SHIFT_MASK))
    self->anchor = self->caret;
  choose_line (self, self->caret.line);
}

static void
dragged (PlCodeView *self, double right, double down, GtkGestureDrag *gesture)
{
  double x = 0, y = 0;

  if (ABS (right) + ABS (down) < CLICK_SLACK)
    return;
  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  self->caret = pl_code_view_find_place (self, x + right, y + down);
  if (y + down < 0 || y + down > gtk_widget_get_height (GTK_WIDGET (self)))
    pl_code_view_set_top (self, self->top + (y + down < 0 ? -1 : 1));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
show_menu (PlCodeView *self, int n_presses, double x, double y)
{
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &(GdkRectangle) { (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

/* By keyboard, text is selected in whole lines. */
static void
go_to_line (PlCodeView *self, gint64 wanted, gboolean extends)
{
  guint line = (guint) CLAMP (wanted, 0, (gint64) pl_code_view_count_lines (self) - 1);
  gboolean is_forward = line >= self->anchor.line;

  self->caret = (PlTextPlace) { line, extends && is_forward ? G_MAXUINT : 0 };
  self->anchor = extends ? (PlTextPlace) { self->anchor.line, is_forward ? 0 : G_MAXUINT } : self->caret;
  pl_code_view_reveal (self, line);
  choose_line (self, line);
}

static void
move_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PlCodeView *self = PL_CODE_VIEW (widget);
  int lines, pages;
  gboolean extends;

  g_variant_get (parameter, "(iib)", &lines, &pages, &extends);
  if (!self->rows->len)
    return;
  if (self->current == PL_LINE_NONE && ABS (lines) == 1)
    go_to_line (self, (gint64) self->top, FALSE);
  else
    go_to_line (self, (gint64) self->caret.line + lines + pages * MAX (1, (gint64) self->rows->len - 2),
                extends);
}

static void
sidestep_action (GtkWidget *widget, const char *name, GVariant *direction)
{
  GtkAdjustment *adjustment = PL_CODE_VIEW (widget)->adjustments[GTK_ORIENTATION_HORIZONTAL];

  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment)
                                            + SIDESTEP * g_variant_get_int32 (direction));
}

/* Only scrolls, to the start of the next run of marked lines: choosing a line would change the marks. */
static void
seek_mark_action (GtkWidget *widget, const char *name, GVariant *direction)
{
  PlCodeView *self = PL_CODE_VIEW (widget);
  gboolean forwards = g_variant_get_int32 (direction) > 0;
  guint line = (guint) self->top + (forwards ? self->rows->len : G_MAXUINT);

  for (; self->marks && line < pl_code_view_count_lines (self); line += forwards ? 1 : G_MAXUINT)
    if (self->marks[line] && (line == 0 || !self->marks[line - 1]))
      {
        pl_code_view_reveal (self, line);
        return;
      }
  gtk_widget_error_bell (widget);
}

static void
select_all_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PlCodeView *self = PL_CODE_VIEW (widget);

  if (!pl_code_view_count_lines (self))
    return;
  self->anchor = (PlTextPlace) { 0, 0 };
  self->caret = (PlTextPlace) { pl_code_view_count_lines (self) - 1, G_MAXUINT };
  gtk_widget_queue_draw (widget);
}

static void
free_copy (gpointer data)
{
  pl_lines_unref (((Copy *) data)->lines);
  g_free (data);
}

static void
print_copy (GTask *task, gpointer view, gpointer data, GCancellable *cancellable)
{
  const Copy *copy = data;
  g_autoptr (GString) text = g_string_new (NULL), line = g_string_new (NULL);

  for (guint i = copy->start.line; i <= copy->end.line; i++)
    {
      pl_lines_print (copy->lines, i, g_string_truncate (line, 0));
      if (i == copy->end.line)
        g_string_truncate (line, copy->end.offset);
      g_string_append (text, line->str + (i == copy->start.line ? MIN (copy->start.offset, line->len) : 0));
      g_string_append (text, i < copy->end.line ? "\n" : "");
    }
  g_task_return_pointer (task, g_utf8_make_valid (text->str, -1), g_free);
}

static void
copy_printed (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autofree char *text = g_task_propagate_pointer (G_TASK (result), NULL);

  gdk_clipboard_set_text (GDK_CLIPBOARD (clipboard), text);
}

/* The selected text, or else the current line. It may be a whole listing, so a thread prints it. */
static void
copy_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PlCodeView *self = PL_CODE_VIEW (widget);
  g_autoptr (GTask) task = NULL;
  Copy copy = { 0 };

  if (!pl_code_view_get_bounds (self, &copy.start, &copy.end))
    copy = (Copy) { NULL, { self->current, 0 }, { self->current, G_MAXUINT } };
  if (copy.end.line >= pl_code_view_count_lines (self))
    return;
  copy.lines = pl_lines_ref (self->lines);
  task = g_task_new (gtk_widget_get_clipboard (widget), NULL, copy_printed, NULL);
  g_task_set_task_data (task, g_memdup2 (&copy, sizeof copy), free_copy);
  g_task_run_in_thread (task, print_copy);
}

void
pl_code_view_class_init_input (GtkWidgetClass *widget_class)
{
  static const struct
  {
    guint key;
    int lines, pages;
  } moves[] = {
    { GDK_KEY_Up, -1, 0 },       { GDK_KEY_Down, 1, 0 },         { GDK_KEY_Page_Up, 0, -1 },
    { GDK_KEY_Page_Down, 0, 1 }, { GDK_KEY_Home, -G_MAXINT, 0 }, { GDK_KEY_End, G_MAXINT, 0 },
  };

  gtk_widget_class_install_action (widget_class, "code.move", "(iib)", move_action);
  gtk_widget_class_install_action (widget_class, "code.sidestep", "i", sidestep_action);
  gtk_widget_class_install_action (widget_class, "code.seek-mark", "i", seek_mark_action);
  gtk_widget_class_install_action (widget_class, "code.select-all", NULL, select_all_action);
  gtk_widget_class_install_action (widget_class, "code.copy", NULL, copy_action);
  for (guint i = 0; i < G_N_ELEMENTS (moves); i++)
    for (int extends = 0; extends < 2; extends++)
      gtk_widget_class_add_binding_action (widget_class, moves[i].key, extends ? GDK_SHIFT_MASK : 0,
                                           "code.move", "(iib)", moves[i].lines, moves[i].pages, extends);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Left, 0, "code.sidestep", "i", -1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Right, 0, "code.sidestep", "i", 1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_m, 0, "code.seek-mark", "i", 1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_m, GDK_SHIFT_MASK, "code.seek-mark", "i", -1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_a, GDK_CONTROL_MASK, "code.select-all", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "code.copy", NULL);
}

void
pl_code_view_init_input (PlCodeView *self)
{
  GtkGesture *drag = gtk_gesture_drag_new (), *click = gtk_gesture_click_new ();
  g_autoptr (GMenu) menu = g_menu_new ();

  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_begun), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (dragged), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (show_menu), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));

  g_menu_append (menu, _ ("_Copy"), "code.copy");
  g_menu_append (menu, _ ("Select _All"), "code.select-all");
  self->menu = gtk_popover_menu_new_from_model (G_MENU_MODEL (menu));
  gtk_popover_set_has_arrow (GTK_POPOVER (self->menu), FALSE);
  gtk_widget_set_halign (self->menu, GTK_ALIGN_START);
  gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
}
