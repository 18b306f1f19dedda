/* The pass list, the tree and the diff. What is expected follows from data/samples/pl-sample-cnn.c. */
#include "tests/ui/pl-driver.h"

static gboolean
pass_is (PlDriver *driver, const char *name, const char *state)
{
  return gtk_widget_has_css_class (pl_driver_get_pass_row (driver, name), state);
}

static gboolean
is_enabled (PlDriver *driver, const char *action)
{
  return g_action_group_get_action_enabled (G_ACTION_GROUP (driver->window), action);
}

static void
test_welcome (PlDriver *driver, gconstpointer data)
{
  pl_assert_matches (pl_driver_read (driver, "PlWelcome"), "Convolutional Network.*Transformer");
  g_assert_false (is_enabled (driver, "run"));
  g_assert_false (is_enabled (driver, "export"));

  gtk_widget_activate (pl_find (driver->window, "AdwActionRow"));
  pl_driver_settle (driver);
  g_assert_null (pl_find (driver->window, "PlWelcome"));
  g_assert_cmpstr (pl_driver_read (driver, "file_name"), ==, "small-cnn.onnx");
  pl_assert_matches (pl_driver_read (driver, "PlPassList"), "Graph.*Loops.*LLVM.*Machine");
  pl_assert_matches (pl_driver_read (driver, "PlDetails"), "Inputs \\| image \\| f32\\[1,3,64,64\\]");
}

static void
test_steps (PlDriver *driver, gconstpointer data)
{
  pl_driver_open_sample (driver, "small-cnn");
  pl_assert_matches (pl_driver_read (driver, "PlStageBar"), "^import \\| pass 1 of");
  g_assert_false (is_enabled (driver, "previous-pass"));
  g_assert_true (pass_is (driver, "fold-batchnorm", "pending"));

  pl_driver_press (driver, driver->window, "Next Pass");
  pl_assert_matches (pl_driver_read (driver, "PlStageBar"), "pass 2 of");
  pl_driver_press (driver, driver->window, "Previous Pass");
  pl_assert_matches (pl_driver_read (driver, "PlStageBar"), "pass 1 of");

  pl_driver_choose_pass (driver, "fold-batchnorm");
  pl_assert_matches (pl_driver_read (driver, "PlStageBar"), "^fold-batchnorm");
  pl_assert_matches (pl_text_of (pl_driver_get_pass_row (driver, "fold-batchnorm")),
                     "\\| [−+]\\d+ \\| \\d+ \\| \\d+ rewrites · \\d");
  g_assert_true (pass_is (driver, "fold-batchnorm", "changed"));
  g_assert_true (pass_is (driver, "inline-functions", "idle"));
  g_assert_true (pass_is (driver, "fuse", "pending"));

  pl_driver_press (driver, driver->window, "Run to the Last Pass");
  g_assert_false (is_enabled (driver, "next-pass"));
  g_assert_true (pass_is (driver, "fuse", "changed"));
  pl_driver_find_row (driver, "^ret");

  pl_driver_choose_pass (driver, "emit-llvm");
  pl_driver_find_row (driver, "%\\S+ = load ");
  pl_driver_press (driver, driver->window, "First Pass");
  pl_assert_matches (pl_driver_read (driver, "PlStageBar"), "^import");
}

static void
test_details (PlDriver *driver, gconstpointer data)
{
  pl_driver_open_sample (driver, "small-cnn");
  pl_driver_choose_pass (driver, "fold-batchnorm");
  pl_driver_select (driver, pl_driver_find_row (driver, "\\] Conv\\(.*f32\\[1,32,64,64\\]"));
  pl_assert_matches (pl_driver_read (driver, "PlDetails"), "^\\[\\d+\\] Conv \\| f32\\[1,32,64,64\\]");
  pl_assert_matches (pl_driver_read (driver, "PlDetails"), "kernel_shape \\| \\[3,3\\]");
  pl_assert_matches (pl_driver_read (driver, "PlDetails"), "/stem/conv/Conv \\| /stem/bn/BatchNormalization");
  pl_assert_matches (pl_driver_read (driver, "PlDetails"), "Users \\| \\[\\d+\\] Relu");
  pl_assert_matches (pl_driver_read (driver, "PlDetails"), "History \\| Changed by fold-");

  pl_driver_press (driver, pl_find (driver->window, "PlDetails"), "/stem/bn/BatchNormalization");
  pl_assert_matches (pl_driver_read (driver, "PlStageBar"), "^import");
  pl_assert_matches (pl_text_of (pl_driver_get_selected_row (driver)), "BatchNormalization\\(epsilon");
  pl_driver_act (driver, "back");
  pl_assert_matches (pl_driver_read (driver, "PlStageBar"), "^fold-batchnorm");
  pl_assert_matches (pl_text_of (pl_driver_get_selected_row (driver)), "\\] Conv\\(");
}

static void
test_references (PlDriver *driver, gconstpointer data)
{
  GtkWidget *reference;

  pl_driver_open_sample (driver, "small-cnn");
  reference = pl_driver_find_row (driver, "^→ \\[\\d+\\] MaxPool");
  g_assert_false (is_enabled (driver, "back"));
  pl_driver_click (driver, reference, "title");
  pl_assert_matches (pl_text_of (pl_driver_get_selected_row (driver)), "^\\[\\d+\\] MaxPool\\(");

  pl_driver_press (driver, driver->window, "Back");
  pl_assert_matches (pl_text_of (pl_driver_get_selected_row (driver)), "^→ \\[\\d+\\] MaxPool");
  pl_driver_press (driver, driver->window, "Forward");
  pl_assert_matches (pl_text_of (pl_driver_get_selected_row (driver)), "^\\[\\d+\\] MaxPool\\(");
}

static void
test_stepping_keeps_the_place (PlDriver *driver, gconstpointer data)
{
  double y;

  pl_driver_open_sample (driver, "small-cnn");
  pl_driver_click (driver, pl_driver_find_row (driver, "^normalize"), "expander");
  pl_assert_lacks (pl_driver_read (driver, "PlRowList"), "\\] Sub ");
  pl_driver_select (driver, pl_driver_find_row (driver, "\\] Relu.*/block.1/Relu_1"));
  pl_driver_scroll (driver, pl_driver_get_y (driver, pl_driver_get_selected_row (driver)) - 107);
  y = pl_driver_get_y (driver, pl_driver_get_selected_row (driver));

  /* Three BatchNorms above the row go, with their weights. */
  pl_driver_choose_pass (driver, "fold-batchnorm");
  pl_assert_matches (pl_text_of (pl_driver_get_selected_row (driver)), "/block.1/Relu_1");
  g_assert_cmpfloat_with_epsilon (pl_driver_get_y (driver, pl_driver_get_selected_row (driver)), y, 1.5);

  /* The selection does not drift on a trip through stages that lack the node. */
  pl_driver_act (driver, "last-pass");
  g_assert_nonnull (pl_driver_get_selected_row (driver));
  pl_driver_act (driver, "first-pass");
  pl_assert_matches (pl_text_of (pl_driver_get_selected_row (driver)), "/block.1/Relu_1");

  pl_driver_scroll (driver, -1e6);
  pl_assert_matches (pl_driver_read (driver, "PlRowList"), "normalize \\| stem");
  pl_driver_act (driver, "unfold-all");
  pl_driver_find_row (driver, "\\] Sub ");
}

static void
test_diff (PlDriver *driver, gconstpointer data)
{
  GtkWidget *row;
  const char *first;

  pl_driver_open_sample (driver, "small-cnn");
  pl_driver_act (driver, "page::diff");
  pl_driver_choose_pass (driver, "inline-functions");
  pl_assert_matches (pl_driver_read (driver, "PlDiffView"), "No Changes");

  pl_driver_choose_pass (driver, "fold-batchnorm");
  pl_assert_matches (pl_driver_read (driver, "titles"), "Before fold-batchnorm \\| After fold-batchnorm");
  pl_driver_press (driver, driver->window, "Next Change");
  first = pl_text_of (pl_driver_get_selected_row (driver));
  pl_assert_matches (first, "^[−+~] ");
  pl_driver_press (driver, driver->window, "Next Change");
  g_assert_cmpstr (pl_text_of (pl_driver_get_selected_row (driver)), !=, first);
  pl_driver_press (driver, driver->window, "Previous Change");
  g_assert_cmpstr (pl_text_of (pl_driver_get_selected_row (driver)), ==, first);

  /* The convolution takes over the BatchNorm's id, so they stand side by side. */
  row = pl_driver_find_row (driver,
                            "^~ \\| \\[(\\d+)\\] BatchNormalization.* \\| ~ \\| \\[\\1\\] Conv.* \\| fold-");
  pl_driver_select (driver, row);
  pl_driver_act (driver, "page::ir");
  pl_assert_matches (pl_text_of (pl_driver_get_selected_row (driver)), "^~ \\| \\[\\d+\\] Conv\\(");
}

static void
test_diff_folds (PlDriver *driver, gconstpointer data)
{
  pl_driver_open_sample (driver, "small-cnn");
  pl_driver_choose_pass (driver, "fold-batchnorm");
  pl_driver_act (driver, "page::diff");
  pl_assert_lacks (pl_driver_read (driver, "PlRowList"), "\\] Input");
  pl_driver_click (driver, pl_driver_find_row (driver, "\\d+ unchanged lines"), "fold");
  pl_assert_matches (pl_driver_read (driver, "PlRowList"), "\\] Input");

  pl_driver_act (driver, "show-details");
  pl_driver_select (driver, pl_driver_find_row (driver, "^− \\| [^|]* \\| fold-[^|]*$"));
  pl_assert_matches (pl_driver_read (driver, "PlDetails"), "This pass removed it.*Removed by fold-");
}

static void
test_small_screen (PlDriver *driver, gconstpointer data)
{
  static const char *const pages[] = { "page::ir", "page::diff", "page::profile", "page::offload" };

  pl_driver_open_sample (driver, "small-transformer");
  pl_driver_act (driver, "run");
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      GtkWidget *content = adw_application_window_get_content (ADW_APPLICATION_WINDOW (driver->window));
      int width, height;

      pl_driver_act (driver, pages[i]);
      gtk_widget_measure (content, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
      gtk_widget_measure (content, GTK_ORIENTATION_VERTICAL, 1024, &height, NULL, NULL, NULL);
      g_assert_cmpint (width, <=, 1024);
      g_assert_cmpint (height, <=, 600);
    }
}

static void
test_help (PlDriver *driver, gconstpointer data)
{
  pl_driver_act (driver, "show-help-overlay");
  pl_assert_matches (pl_text_of (pl_find_window ("GtkShortcutsWindow")), "Next pass");
  gtk_window_close (GTK_WINDOW (pl_find_window ("GtkShortcutsWindow")));

  gtk_widget_activate_action (driver->window, "app.about", NULL);
  pl_driver_settle (driver);
  pl_assert_matches (pl_text_of (pl_find_window ("AdwAboutWindow")), "Passlens");
  gtk_window_close (GTK_WINDOW (pl_find_window ("AdwAboutWindow")));
}

int
main (int argc, char **argv)
{
  pl_driver_init (&argc, &argv);
  pl_driver_add_test ("/ui/welcome", test_welcome);
  pl_driver_add_test ("/ui/help", test_help);
  pl_driver_add_test ("/ui/tree/details", test_details);
  pl_driver_add_test ("/ui/tree/references", test_references);
  pl_driver_add_test ("/ui/diff/changes", test_diff);
  pl_driver_add_test ("/ui/diff/folds", test_diff_folds);
  pl_driver_add_test ("/ui/passes/steps", test_steps);
  pl_driver_add_test ("/ui/passes/keeps-the-place", test_stepping_keeps_the_place);
  pl_driver_add_test ("/ui/small-screen", test_small_screen);
  return g_test_run ();
}
