/* show and export. */
#include "app/cli/pl-commands.h"
#include "app/draw/pl-graph-drawing.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

static PlLoadedStage *
load_chosen (const PlInvocation *self, const PlNode **kernel, GError **error)
{
  g_autoptr (PlLoadedStage) stage = NULL;
  guint index = 0;

  if (self->arguments->stage
      && !pl_document_find_stage (self->document, self->arguments->stage, &index, error))
    return NULL;
  stage = pl_document_load_stage (self->document, index, NULL, error);
  if (stage && self->arguments->kernel
      && !(*kernel = pl_loaded_stage_find_kernel (stage, self->arguments->kernel, error)))
    return NULL;
  return g_steal_pointer (&stage);
}

static void
write_svg (PlLoadedStage *stage, const PlNode *kernel, PlOutput *output)
{
  g_autoptr (PlTree) tree = pl_tree_new (stage, PL_TREE_COMPACT, kernel);
  g_autoptr (PlDiagram) diagram =
      pl_diagram_new (tree, &(PlDiagramPart) { kernel ? kernel->id : PL_ID_NONE });

  if (diagram->n_inside < diagram->n_wanted)
    g_printerr (_ ("The picture shows the first %u of %u nodes. The format “dot” holds them all.\n"),
                diagram->n_inside, diagram->n_wanted);
  pl_write_graph_svg (diagram, output);
}

static gboolean
save_svg (PlLoadedStage *stage, const PlNode *kernel, const char *path, GError **error)
{
  g_autoptr (PlOutput) output = pl_output_new_for_path (path, error);

  if (output)
    write_svg (stage, kernel, output);
  return output && pl_output_finish (output, error);
}

gboolean
pl_command_show (const PlInvocation *self, GError **error)
{
  const PlArguments *arguments = self->arguments;
  g_autoptr (PlLoadedStage) stage = NULL;
  const PlNode *kernel = NULL;

  stage = load_chosen (self, &kernel, error);
  if (stage && arguments->is_svg && !arguments->json)
    write_svg (stage, kernel, self->output);
  else if (stage)
    pl_export_stage (stage, kernel, arguments->json ? PL_EXPORT_JSON : arguments->format, self->colour,
                     self->output);
  return stage != NULL;
}

static gboolean
export_stage (const PlInvocation *self, GError **error)
{
  const PlArguments *arguments = self->arguments;
  PlExportFormat format = arguments->format;
  gboolean is_svg = arguments->has_format ? arguments->is_svg : g_str_has_suffix (arguments->output, ".svg");
  g_autoptr (PlLoadedStage) stage = NULL;
  const PlNode *kernel = NULL;

  if (!is_svg && !arguments->has_format && !pl_export_format_for_path (arguments->output, &format))
    return pl_fail_usage (error,
                          _ ("The name “%s” picks no format. End it in .passlens, .txt, .plir, .json, "
                             ".dot or .svg, or give --format."),
                          arguments->output);
  if (arguments->profile)
    return pl_fail_usage (error, _ ("Only a snapshot can hold a profile. End the file’s name in .passlens."));
  stage = load_chosen (self, &kernel, error);
  if (is_svg)
    return stage && save_svg (stage, kernel, arguments->output, error);
  return stage && pl_export_stage_to_path (stage, kernel, format, arguments->output, error);
}

static gboolean
export_snapshot (const PlInvocation *self, GError **error)
{
  const PlArguments *arguments = self->arguments;

  if (arguments->stage || arguments->kernel || arguments->has_format)
    return pl_fail_usage (error,
                          _ ("A snapshot holds every stage. Leave out --stage, --kernel and --format."));
  if (arguments->profile
      && !pl_document_profile (self->document, arguments->runs ? arguments->runs : PL_DEFAULT_RUNS, NULL,
                               error))
    return FALSE;
  /* The snapshot of a compile that fails is written, but the failure is still the command's result. */
  return pl_document_save (self->document, arguments->output, NULL, error)
         && pl_document_run_to (self->document, pl_document_get_n_passes (self->document) - 1, NULL, error);
}

static gboolean
is_same_file (const char *a, const char *b)
{
  struct stat first, second;

  return stat (a, &first) == 0 && stat (b, &second) == 0 && first.st_dev == second.st_dev
         && first.st_ino == second.st_ino;
}

gboolean
pl_command_export (const PlInvocation *self, GError **error)
{
  const PlArguments *arguments = self->arguments;
  PlJson json = { self->output };

  if (!arguments->output)
    return pl_fail_usage (error, _ ("Say where to write, as in: -o model.passlens."));
  if (is_same_file (arguments->output, arguments->file))
    return pl_fail_usage (error, _ ("“%s” is the file being read. Choose another name."), arguments->output);
  if (arguments->runs && !arguments->profile)
    return pl_fail_usage (error, _ ("--runs counts the runs of a profile. Add --profile."));
  if (!(g_str_has_suffix (arguments->output, PL_SNAPSHOT_EXTENSION) ? export_snapshot : export_stage) (self,
                                                                                                       error))
    return FALSE;
  if (arguments->json)
    {
      pl_json_begin_object (&json, NULL);
      pl_json_add_string (&json, "file", arguments->output);
      pl_json_end_object (&json);
    }
  return TRUE;
}
