#include "core/export/pl-export.h"
#include "core/pl-error.h"
#include "core/pl-string.h"
#include "tests/core/support/pl-fixture.h"

#include <json-glib/json-glib.h>
#include <signal.h>
#include <sys/resource.h>

#define AWKWARD "a\n\"b\" \\ <b>&%n\033[2J 名"

static PlFixture *
make_awkward (void)
{
  PlFixture *fixture = pl_fixture_new (PL_STRINGS (AWKWARD ":Clip:", "bad\xff:Neg:"));

  pl_fixture_unite (fixture, 1, 2);
  pl_fixture_add_stage (fixture, "import", "graph",
                        "1 = Input \"a\\n\\\"b\\\" \\\\ <b>&%n\\x1b[2J 名\" : f32[2]\n"
                        "2 = Clip(1, _, 1) {low=-inf, high=0.5, axes=[-9223372036854775808]} from 3\n");
  return fixture;
}

static char *
export_as (PlFixture *fixture, const char *name)
{
  const char *path = pl_fixture_get_path (fixture, name);
  PlExportFormat format;
  char *text;

  g_assert_true (pl_export_format_for_path (path, &format));
  g_assert_true (pl_export_stage_to_path (pl_fixture_load (fixture, 0), NULL, format, path, NULL));
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_true (g_utf8_validate (text, -1, NULL));
  g_assert_null (strchr (text, '\033'));
  return text;
}

static void
test_json (void)
{
  g_autoptr (PlFixture) fixture = make_awkward ();
  g_autofree char *text = export_as (fixture, "stage.json");
  g_autoptr (JsonNode) root = json_from_string (text, NULL);
  JsonArray *nodes = json_object_get_array_member (json_node_get_object (root), "nodes");
  JsonObject *clip = json_array_get_object_element (nodes, 1);
  JsonArray *origins = json_object_get_array_member (clip, "origins");

  g_assert_cmpstr (json_object_get_string_member (json_array_get_object_element (nodes, 0), "label"), ==,
                   AWKWARD);
  g_assert_cmpstr (json_array_get_string_element (origins, 0), ==, AWKWARD);
  g_assert_cmpstr (json_array_get_string_element (origins, 1), ==, "bad\uFFFD");
  pl_assert_contains (text, "\"operands\": [1, 1]");
  pl_assert_contains (text, "{\"low\": \"-inf\", \"high\": 0.5, \"axes\": [-9223372036854775808]}");
}

static void
test_dot (void)
{
  g_autoptr (PlFixture) fixture = make_awkward ();
  g_autofree char *text = export_as (fixture, "stage.dot");

  pl_assert_contains (text, "<b>&amp;%n\\\\x1b[2J 名)\\nf32[2]\"];\n");
  pl_assert_contains (text, "\\\"b");
  pl_assert_contains (text, "n1 -> n2;\n");
}

static void
test_text_opens_again (void)
{
  g_autoptr (PlFixture) fixture = make_awkward ();
  g_autofree char *text = export_as (fixture, "stage.plir");
  g_autoptr (PlDocument) document =
      pl_document_new (pl_fixture_write (fixture, "renamed.onnx", text, -1), NULL);
  g_autoptr (PlLoadedStage) stage = NULL;

  g_assert_true (pl_document_open (document, NULL, NULL));
  g_assert_cmpint (pl_document_get_kind (document), ==, PL_DOCUMENT_TEXT);
  stage = pl_document_load_stage (document, 0, NULL, NULL);
  for (PlId id = 1; id <= 2; id++)
    g_assert_true (pl_node_equal (pl_stage_get (stage->nodes, id),
                                  pl_stage_get (pl_fixture_load (fixture, 0)->nodes, id)));
}

static void
test_printable (void)
{
  g_autofree char *text = pl_string_printable ("é\n\033\xff\xc2\x9b\xe2\x80\xa8\xc3");

  g_assert_cmpstr (text, ==, "é\\n\\x1b\\xff\\u009b\\u2028\\xc3");
}

/* A limit on the size of files stands in for a full disk. */
static void
test_full_disk (void)
{
  g_autoptr (PlFixture) fixture = pl_fixture_new (NULL);
  const char *path = pl_fixture_write (fixture, "old.txt", "old", -1);
  g_autoptr (PlOutput) output = pl_output_new_for_path (path, NULL);
  g_autoptr (GDir) folder = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *contents = NULL;
  struct rlimit usual;

  g_string_append (pl_output_get_buffer (output), "more than fits");
  signal (SIGXFSZ, SIG_IGN);
  getrlimit (RLIMIT_FSIZE, &usual);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit) { 4, usual.rlim_max });
  pl_output_finish (output, &error);
  setrlimit (RLIMIT_FSIZE, &usual);
  g_clear_pointer (&output, pl_output_free);

  g_assert_error (error, PL_ERROR, PL_ERROR_INPUT);
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, "old");
  folder = g_dir_open (pl_fixture_get_path (fixture, "."), 0, NULL);
  g_assert_cmpstr (g_dir_read_name (folder), ==, "old.txt");
  g_assert_null (g_dir_read_name (folder));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/core/export/json", test_json);
  g_test_add_func ("/core/export/dot", test_dot);
  g_test_add_func ("/core/export/text-opens-again", test_text_opens_again);
  g_test_add_func ("/core/export/printable", test_printable);
  g_test_add_func ("/core/export/full-disk", test_full_disk);
  return g_test_run ();
}
