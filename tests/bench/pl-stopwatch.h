/* Times what a user waits for: an action until its frame is on the display, and each turn of the main loop.
 */
#pragma once

#include <gtk/gtk.h>

typedef struct
{
  double ms;
  double cpu_ms; /* of this process, or for a turn of the main loop, of its thread */
} PlTime;

/* The longest of some times, and what took it. */
typedef struct
{
  PlTime time;
  double max_cpu_ms;
  char what[96];
  guint count;
} PlWorst;

/* Until the next call, each turn of the main loop counts towards @worst, which may be NULL. */
void pl_stopwatch_watch_loop (PlWorst *worst);
/* Starts the watch, and names what the next turns of the loop are spent on. */
void pl_stopwatch_start (const char *format, ...) G_GNUC_PRINTF (1, 2);
/* Runs the loop until @window has painted a frame, and the display has it. @worst may be NULL. */
void pl_stopwatch_stop_at_frame (GtkWidget *window, PlWorst *worst);
/* Runs the loop until this process has nothing left to do, as it does while a user reads. */
void pl_stopwatch_rest (void);
