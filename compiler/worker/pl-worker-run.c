/* Runs the model, for its results or for its times. */
#include "compiler/onnx/pl-onnx-tensor.h"
#include "compiler/ops/pl-make.h"
#include "compiler/placement/pl-target.h"
#include "compiler/worker/pl-worker.h"
#include "core/pl-error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdlib.h>

#define FIRST_VALUES 6
#define WARM_UP_RUNS 3
/* A slow model is warm after one run. */
#define WARM_UP_MS 1000

static Pl__Result *
describe_output (PlWorker *self, const PlNode *output, const PlValue *value)
{
  Pl__Result *result = pl_worker_message (self, &pl__result__descriptor);

  result->name = (char *) output->label;
  result->type = (char *) value->type->text;
  result->n_first_values = value->items ? 0 : (gsize) MIN (pl_type_count (value->type), FIRST_VALUES);
  result->first_values = pl_worker_alloc (self, FIRST_VALUES * sizeof (double));
  for (gsize i = 0; i < result->n_first_values; i++)
    result->first_values[i] = pl_value_get_float (value, (gint64) i);
  return result;
}

static gboolean
add_outputs (PlWorker *self, GPtrArray *values, const char *folder, Pl__RunResult *run, GError **error)
{
  const PlStage *stage = self->job->import->stage;

  run->outputs = pl_worker_alloc (self, values->len * sizeof (gpointer));
  for (PlId id = 1; id < pl_stage_get_id_end (stage); id++)
    {
      const PlNode *node = pl_stage_get (stage, id);
      g_autofree char *path = NULL;

      if (!pl_node_is (node, "Output"))
        continue;
      run->outputs[run->n_outputs] = describe_output (self, node, values->pdata[run->n_outputs]);
      if (folder)
        {
          path = g_strdup_printf ("%s/output_%zu.pb", folder, run->n_outputs);
          run->outputs[run->n_outputs]->file = pl_worker_keep (self, g_filename_display_name (path));
          if (!pl_onnx_write_value (path, node->label, values->pdata[run->n_outputs], error))
            return FALSE;
        }
      run->n_outputs++;
    }
  return TRUE;
}

static void
add_interpreted (PlWorker *self, Pl__RunResult *run)
{
  const PlContext *context = self->job->context;
  GPtrArray *probes = self->job->runtime->probes;
  g_autofree guint8 *interpreted = g_new0 (guint8, context->sources->len + 1);

  for (guint i = 0; i < probes->len; i++)
    {
      const PlProbe *probe = probes->pdata[i];
      g_autoptr (GArray) sources =
          probe->interpreted ? pl_origins_flatten (context->origins, probe->node->origin) : NULL;

      for (guint k = 0; sources && k < sources->len; k++)
        interpreted[g_array_index (sources, guint32, k)] = TRUE;
    }
  run->interpreted = pl_worker_alloc (self, context->sources->len * sizeof (guint32));
  for (guint32 i = 0; i < context->sources->len; i++)
    if (interpreted[i])
      run->interpreted[run->n_interpreted++] = i;
}

gboolean
pl_worker_run (PlWorker *self, const Pl__Run *request, GError **error)
{
  g_autofree char *folder =
      request->output_folder.len
          ? g_strndup ((const char *) request->output_folder.data, request->output_folder.len)
          : NULL;
  g_autoptr (GPtrArray) outputs = NULL;
  Pl__RunResult run = PL__RUN_RESULT__INIT;
  double start = pl_now ();

  if (folder && g_mkdir_with_parents (folder, 0777) != 0)
    {
      const char *cause = g_strerror (errno);

      g_set_error (error, PL_ERROR, PL_ERROR_USAGE,
                   _ ("%s: The folder cannot be made: %s. Choose another output folder."),
                   pl_worker_keep (self, g_filename_display_name (folder)), cause);
      return FALSE;
    }
  outputs = pl_job_run (self->job, error);
  run.run_ms = pl_now () - start;
  run.compile_ms = self->job->load_ms;
  if (!outputs || !add_outputs (self, outputs, folder, &run, error))
    return FALSE;
  add_interpreted (self, &run);
  pl_worker_send (&(Pl__Record) { .kind_case = PL__RECORD__KIND_RUN_RESULT, .run_result = &run });
  return TRUE;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  double left = *(const double *) a, right = *(const double *) b;

  return (left > right) - (left < right);
}

/* Empties @times. */
static double
take_median (GArray *times)
{
  double median;

  g_array_sort (times, compare_times);
  median = times->len ? (g_array_index (times, double, (times->len - 1) / 2)
                         + g_array_index (times, double, times->len / 2))
                            / 2
                      : 0;
  g_array_set_size (times, 0);
  return median;
}

static gboolean
time_run (PlJob *job, gboolean probing, GArray *times, GError **error)
{
  g_autoptr (GPtrArray) outputs = NULL;
  double start = pl_now ();

  job->runtime->probing = probing;
  outputs = pl_job_run (job, error);
  g_array_append_vals (times, &(double) { pl_now () - start }, 1);
  job->runtime->probing = FALSE;
  if (probing)
    pl_runtime_take_samples (job->runtime);
  return outputs != NULL;
}

/* An operator that only moves data still gets a little, so that a kernel of those alone has an owner. */
static void
share_out (PlWorker *self, PlOrigin origin, Pl__Step *step)
{
  const PlContext *context = self->job->context;
  g_autoptr (GArray) sources = pl_origins_flatten (context->origins, origin);
  double total = 0;

  step->n_sources = step->n_shares = sources->len;
  step->sources = pl_worker_alloc (self, sources->len * sizeof (guint32));
  step->shares = pl_worker_alloc (self, sources->len * sizeof (double));
  for (guint i = 0; i < sources->len; i++)
    {
      step->sources[i] = g_array_index (sources, guint32, i);
      total += step->shares[i] = MAX (g_array_index (context->sources, PlSource, step->sources[i]).flops, 1);
    }
  for (guint i = 0; i < sources->len; i++)
    step->shares[i] /= total;
}

static Pl__Step *
describe_step (PlWorker *self, PlProbe *probe)
{
  const PlNode *node = probe->node;
  Pl__Step *step = pl_worker_message (self, &pl__step__descriptor);
  gboolean copies = pl_node_is (node, "ToDevice") || pl_node_is (node, "ToHost");

  step->node = probe->in_main_plan ? node->id : PL_ID_NONE;
  step->name = (char *) (pl_node_is (node, "Call") ? node->label : node->op->name);
  step->device = (char *) (copies || pl_device_of (node) ? self->job->context->target->name : "cpu");
  step->ms = take_median (probe->samples);
  step->flops = node->flops;
  step->bytes = node->bytes;
  share_out (self, node->origin, step);
  return step;
}

gboolean
pl_worker_profile (PlWorker *self, const Pl__Measure *request, GError **error)
{
  PlJob *job = self->job;
  g_autoptr (GArray) plain = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) instrumented = g_array_new (FALSE, FALSE, sizeof (double));
  Pl__Profile profile = PL__PROFILE__INIT;
  double start = pl_now ();

  for (int i = 0; i < WARM_UP_RUNS && (i == 0 || pl_now () - start < WARM_UP_MS); i++)
    if (!time_run (job, FALSE, plain, error))
      return FALSE;
  g_array_set_size (plain, 0);

  /* In turns, so that a change in the machine's load hits both alike. */
  for (profile.runs = 0; profile.runs < MAX (request->runs, 1); profile.runs++)
    if (!time_run (job, FALSE, plain, error) || !time_run (job, TRUE, instrumented, error))
      return FALSE;

  profile.compile_ms = job->load_ms;
  profile.plain_ms = take_median (plain);
  profile.instrumented_ms = take_median (instrumented);
  profile.threads = (guint) pl_pool_get_n_threads (job->runtime->pool);
  profile.inputs = pl_worker_alloc (self, job->inputs->inputs->len * sizeof (gpointer));
  for (; profile.n_inputs < job->inputs->inputs->len; profile.n_inputs++)
    {
      const PlInput *input = &g_array_index (job->inputs->inputs, PlInput, profile.n_inputs);

      profile.inputs[profile.n_inputs] = pl_worker_port (self, input->name, input->binding.type);
    }
  profile.steps = pl_worker_alloc (self, job->runtime->probes->len * sizeof (gpointer));
  for (; profile.n_steps < job->runtime->probes->len; profile.n_steps++)
    profile.steps[profile.n_steps] = describe_step (self, job->runtime->probes->pdata[profile.n_steps]);
  pl_worker_send (&(Pl__Record) { .kind_case = PL__RECORD__KIND_PROFILE, .profile = &profile });
  return TRUE;
}
