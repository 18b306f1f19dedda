/* Holds the real window to its limits of time and memory. docs/performance.md describes the method. */
#include "app/widgets/pl-row-list.h"
#include "tests/bench/pl-bench-models.h"
#include "tests/bench/pl-stopwatch.h"
#include "tests/ui/pl-driver.h"

#include <glib/gstdio.h>

#define FIRST_TREE_NODES 12000
#define SWITCH_NODES 100000
#define SCROLL_ROWS 1000000
#define N_MOVES 12
/* Coprime with any likely count, so that stepping by it visits everything, far apart. */
#define STRIDE 7

typedef struct
{
  PlDriver driver;
  PlSession *session;
  PlWorst first_tree, switches, diffs, scrolls, jumps, turns;
  double megabytes;
  guint n_kept, n_stages;
} Bench;

static void
open_window (Bench *self)
{
  self->driver.window = GTK_WIDGET (pl_window_new (GTK_APPLICATION (g_application_get_default ())));
  self->session = pl_window_get_session (PL_WINDOW (self->driver.window));
  g_signal_connect_swapped (self->session, "failed", G_CALLBACK (g_printerr), "%s\n");
  gtk_window_present (GTK_WINDOW (self->driver.window));
  pl_driver_settle (&self->driver);
  pl_stopwatch_rest ();
  pl_stopwatch_watch_loop (&self->turns);
}

static void
close_window (Bench *self)
{
  /* Ends the turn in which the benchmark did its own checks. */
  pl_stopwatch_rest ();
  pl_stopwatch_start ("closing the window");
  gtk_window_destroy (GTK_WINDOW (self->driver.window));
  pl_stopwatch_rest ();
  pl_stopwatch_watch_loop (NULL);
}

static void
wait_for_frame (Bench *self, PlWorst *worst)
{
  while (pl_session_is_busy (self->session))
    g_main_context_iteration (NULL, TRUE);
  pl_stopwatch_stop_at_frame (self->driver.window, worst);
  pl_stopwatch_rest ();
}

static void
open_model (Bench *self, const char *path, PlWorst *worst)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *name = g_path_get_basename (path);

  open_window (self);
  pl_stopwatch_start ("opening %s", name);
  pl_window_open (PL_WINDOW (self->driver.window), file, NULL);
  while (!pl_session_get_tree (self->session) && pl_session_is_busy (self->session))
    g_main_context_iteration (NULL, TRUE);
  if (!pl_session_get_tree (self->session))
    exit (EXIT_FAILURE);
  pl_stopwatch_stop_at_frame (self->driver.window, worst);
  wait_for_frame (self, NULL);
}

static const Pl__Pass *
get_pass (Bench *self, guint stage)
{
  return pl_document_get_pass (pl_session_get_document (self->session), stage);
}

static void
go_to (Bench *self, guint stage, const char *why, PlWorst *worst)
{
  pl_stopwatch_start ("%s %s", why, get_pass (self, stage)->name);
  pl_session_go_to (self->session, stage);
  wait_for_frame (self, worst);
  if (pl_tree_get_stage (pl_session_get_tree (self->session))->index != stage)
    exit (EXIT_FAILURE);
}

static void
show_page (Bench *self, const char *page, PlWorst *worst)
{
  pl_stopwatch_start ("%s of %s", page, get_pass (self, pl_session_get_wanted_stage (self->session))->name);
  gtk_widget_activate_action (self->driver.window, "win.page", "s", page);
  wait_for_frame (self, worst);
}

static void
measure_first_tree (Bench *self)
{
  g_autofree char *path = pl_driver_path (&self->driver, "small.onnx");

  pl_bench_write_blocks (path, FIRST_TREE_NODES);
  open_model (self, path, &self->first_tree);
  close_window (self);
  g_remove (path);
}

static double
read_peak_megabytes (void)
{
  g_autofree char *status = NULL;

  if (!g_file_get_contents ("/proc/self/status", &status, NULL, NULL) || !strstr (status, "VmHWM:"))
    g_error ("The system does not tell the peak of resident memory.");
  return g_ascii_strtod (strstr (status, "VmHWM:") + strlen ("VmHWM:"), NULL) * 1024 / 1e6;
}

static void
measure_memory (Bench *self, const char *path)
{
  open_model (self, path, NULL);
  self->n_stages = pl_document_get_n_passes (pl_session_get_document (self->session));
  for (guint i = 0; i < self->n_stages; i++)
    go_to (self, i, "computing", NULL);
  for (guint i = 0; i < self->n_stages; i++)
    {
      g_autoptr (PlLoadedStage) stage = pl_document_peek_stage (pl_session_get_document (self->session), i);

      self->n_kept += stage != NULL;
    }
  self->megabytes = read_peak_megabytes ();
  close_window (self);
}

/* Each stage is seen for the first time, out of order, with a node selected that has to be followed. */
static void
measure_switches (Bench *self)
{
  g_autofree char *path = pl_driver_path (&self->driver, "large.onnx");
  guint n_stages = 0;

  pl_bench_write_blocks (path, SWITCH_NODES);
  open_model (self, path, NULL);
  while (g_str_equal (get_pass (self, n_stages)->level, "graph"))
    n_stages++;
  gtk_widget_activate_action (self->driver.window, "win.unfold-all", NULL);
  pl_session_select_source (self->session, SWITCH_NODES / 2);
  go_to (self, n_stages - 1, "computing", NULL);
  for (guint first = 0; first < STRIDE; first++)
    for (guint stage = first; stage < n_stages; stage += STRIDE)
      {
        go_to (self, stage, "to", &self->switches);
        show_page (self, "diff", &self->diffs);
        show_page (self, "ir", NULL);
      }
  close_window (self);
  g_remove (path);
}

static void
scroll_to (Bench *self, GtkAdjustment *adjustment, double value, const char *how)
{
  pl_stopwatch_start ("%s", how);
  gtk_adjustment_set_value (adjustment, value);
  wait_for_frame (self, &self->scrolls);
}

static void
measure_moves (Bench *self)
{
  g_autofree char *path = pl_driver_path (&self->driver, "long.onnx");
  GtkAdjustment *adjustment;
  GtkWidget *list;
  guint n_sources;

  pl_bench_write_chain (path, SCROLL_ROWS);
  open_model (self, path, NULL);
  gtk_widget_activate_action (self->driver.window, "win.unfold-all", NULL);
  go_to (self, 0, "to", NULL);
  list = pl_find (self->driver.window, "PlRowList");
  g_assert_cmpuint (pl_row_list_get_n_rows (PL_ROW_LIST (list)), >=, SCROLL_ROWS);
  adjustment =
      gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (pl_find (list, "GtkScrolledWindow")));
  n_sources = (guint) pl_document_get_model (pl_session_get_document (self->session))->n_sources;

  for (guint i = 1; i <= N_MOVES; i++)
    {
      guint source = (n_sources - 1) / N_MOVES * (i * STRIDE % N_MOVES);

      scroll_to (self, adjustment, gtk_adjustment_get_upper (adjustment) * i / (N_MOVES + 1),
                 "dragging the scrollbar");
      scroll_to (self, adjustment,
                 gtk_adjustment_get_value (adjustment) + gtk_adjustment_get_page_size (adjustment),
                 "a page down");
      pl_stopwatch_start ("to node %u", source);
      gtk_widget_activate_action (self->driver.window, "win.jump-to-source", "u", source);
      wait_for_frame (self, &self->jumps);
      g_assert_nonnull (pl_driver_get_selected_row (&self->driver));
    }
  close_window (self);
  g_remove (path);
}

#define ROW_FORMAT "%-36s %7.0f %s %7.0f %s  %-5s "

static gboolean
print_time (const char *name, const PlWorst *worst, double limit)
{
  printf (ROW_FORMAT "%5.0f ms  %s, worst of %u\n", name, worst->time.ms, "ms", limit, "ms",
          worst->time.ms <= limit ? "yes" : "NO", worst->max_cpu_ms, worst->what, worst->count);
  return worst->time.ms <= limit;
}

static gboolean
print_memory (const Bench *self, double limit)
{
  gboolean holds = self->megabytes < limit && self->n_kept == self->n_stages;

  printf (ROW_FORMAT "%8s  %u of %u stages kept\n", "Peak memory, all stages of the model", self->megabytes,
          "MB", limit, "MB", holds ? "yes" : "NO", "", self->n_kept, self->n_stages);
  return holds;
}

static gboolean
print_table (const Bench *self)
{
  gboolean holds = TRUE;

  printf ("%-36s %10s %10s  %-5s %8s  %s\n", "", "Measured", "Limit", "Holds", "CPU", "Case");
  holds &= print_time ("First tree, 12,000 nodes", &self->first_tree, 1000);
  holds &= print_time ("Switch of stage, 100,000 nodes", &self->switches, 100);
  holds &= print_time ("Opening the diff, 100,000 nodes", &self->diffs, 100);
  holds &= print_time ("Scroll, 1,000,000 rows", &self->scrolls, 50);
  holds &= print_time ("Jump, 1,000,000 rows", &self->jumps, 50);
  holds &= print_time ("Main loop held", &self->turns, 100);
  if (self->n_stages)
    holds &= print_memory (self, 300);
  else
    printf ("Memory was not measured: name a model for that.\n");
  return holds;
}

int
main (int argc, char **argv)
{
  g_autofree char *folder = g_dir_make_tmp ("passlens-bench-XXXXXX", NULL);
  Bench bench = { .driver.folder = folder };

  pl_driver_init (&argc, &argv);
  g_log_set_default_handler (g_log_default_handler, NULL);
  measure_first_tree (&bench);
  /* Before the large models, since the peak never falls. */
  if (argc > 1)
    measure_memory (&bench, argv[1]);
  measure_switches (&bench);
  measure_moves (&bench);
  g_rmdir (folder);
  return print_table (&bench) ? EXIT_SUCCESS : EXIT_FAILURE;
}
