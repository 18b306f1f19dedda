#include "tests/bench/pl-stopwatch.h"

#include <time.h>

#define REST_MS 250
#define IDLE_CPU_MS 3

static PlTime started, woke;
static PlWorst *longest_turn;
static char activity[sizeof longest_turn->what];

static PlTime
now (clockid_t cpu_clock)
{
  struct timespec cpu;

  clock_gettime (cpu_clock, &cpu);
  return (PlTime) { (double) g_get_monotonic_time () / 1e3,
                    (double) cpu.tv_sec * 1e3 + (double) cpu.tv_nsec / 1e6 };
}

static void
note (PlWorst *worst, PlTime from, PlTime to)
{
  PlTime time = { to.ms - from.ms, to.cpu_ms - from.cpu_ms };

  if (!worst)
    return;
  g_debug ("%7.1f ms, %7.1f ms of CPU: %s%s", time.ms, time.cpu_ms, activity,
           worst == longest_turn ? " (one turn)" : "");
  worst->count++;
  worst->max_cpu_ms = MAX (worst->max_cpu_ms, time.cpu_ms);
  if (time.ms <= worst->time.ms)
    return;
  worst->time = time;
  g_strlcpy (worst->what, activity, sizeof worst->what);
}

/* Whatever the main thread does between two polls keeps input waiting. */
static int
timed_poll (GPollFD *fds, guint n_fds, int timeout)
{
  int n_ready;

  note (longest_turn, woke, now (CLOCK_THREAD_CPUTIME_ID));
  n_ready = g_poll (fds, n_fds, timeout);
  woke = now (CLOCK_THREAD_CPUTIME_ID);
  return n_ready;
}

void
pl_stopwatch_watch_loop (PlWorst *worst)
{
  g_main_context_set_poll_func (NULL, timed_poll);
  longest_turn = worst;
  woke = now (CLOCK_THREAD_CPUTIME_ID);
}

void
pl_stopwatch_start (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_vsnprintf (activity, sizeof activity, format, arguments);
  va_end (arguments);
  started = now (CLOCK_PROCESS_CPUTIME_ID);
}

static void
set_flag (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

static void
run_until (const gboolean *flag)
{
  while (!*flag)
    g_main_context_iteration (NULL, TRUE);
}

void
pl_stopwatch_stop_at_frame (GtkWidget *window, PlWorst *worst)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (window);
  gboolean is_painted = FALSE;
  gulong handler = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (set_flag), &is_painted);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  run_until (&is_painted);
  g_signal_handler_disconnect (clock, handler);
  gdk_display_sync (gtk_widget_get_display (window));
  note (worst, started, now (CLOCK_PROCESS_CPUTIME_ID));
}

void
pl_stopwatch_rest (void)
{
  PlTime before;

  do
    {
      gboolean has_rested = FALSE;

      before = now (CLOCK_PROCESS_CPUTIME_ID);
      g_timeout_add_once (REST_MS, set_flag, &has_rested);
      run_until (&has_rested);
    }
  while (now (CLOCK_PROCESS_CPUTIME_ID).cpu_ms - before.cpu_ms > IDLE_CPU_MS);
}
