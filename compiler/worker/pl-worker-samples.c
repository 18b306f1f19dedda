/* Samples the running model, and takes the counts back from instructions, through their debug lines, to the
 * lines of LLVM IR and the statements of loops. */
#include "compiler/backends/llvm/pl-llvm.h"
#include "compiler/runtime/pl-sampler.h"
#include "compiler/worker/pl-worker.h"
#include "core/readers/pl-listing.h"

#include <glib/gi18n.h>

#define SAMPLING_MS 1500

/* One function of the machine code. */
typedef struct
{
  const PlCode *code;
  guint nest;
  GPtrArray *instructions; /* nodes of the last stage */
  GArray *ends;
} Function;

/* The counts of one stage's nodes. */
typedef struct
{
  GArray *nodes, *counts;
} Tally;

typedef struct
{
  PlWorker *worker;
  Pl__Profile *profile;
  GArray *functions;
  GHashTable *by_line; /* a kernel's name → a double for each of its debug lines, and for line 0 */
} Sampling;

static const PlCompiled *
get_compiled (const Sampling *self, guint index)
{
  return &g_array_index (self->worker->job->compiler->stages, PlCompiled, index);
}

static void
clear_function (gpointer data)
{
  Function *function = data;
  PlNestCode *nest = &function->code->loaded[function->nest];

  g_clear_pointer (&nest->hits, g_free);
  nest->size = 0;
  g_ptr_array_unref (function->instructions);
  g_array_unref (function->ends);
}

static void
watch_function (Sampling *self, const PlStage *listing, const PlNode *listed, const PlCode *code, guint nest)
{
  g_autoptr (GPtrArray) instructions = g_ptr_array_new ();
  Function function = { code, nest };

  for (guint i = 0; i < listed->n_operands; i++)
    {
      const PlNode *block = pl_stage_get (listing, listed->operands[i]);

      for (guint k = 0; k < block->n_operands; k++)
        g_ptr_array_add (instructions, (gpointer) pl_stage_get (listing, block->operands[k]));
    }
  if (!instructions->len
      || !(function.ends =
               pl_llvm_find_instructions (code->module, code->loaded[nest].function, instructions)))
    {
      pl_context_notice (
          self->worker->job->context,
          _ ("Some machine code could not be matched with its listing, so its lines have no samples."));
      return;
    }
  function.instructions = g_steal_pointer (&instructions);
  code->loaded[nest].size = g_array_index (function.ends, gsize, function.ends->len - 1);
  code->loaded[nest].hits = g_new0 (guint32, code->loaded[nest].size);
  g_array_append_val (self->functions, function);
}

static void
watch_kernels (Sampling *self)
{
  const PlStage *listing = get_compiled (self, pl_pipeline_length - 1)->stage;
  const GPtrArray *codes = self->worker->job->compiler->codes;
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < codes->len; i++)
    g_hash_table_insert (by_name, (gpointer) ((PlCode *) codes->pdata[i])->kernel->label, codes->pdata[i]);
  for (PlId id = 1; id < pl_stage_get_id_end (listing); id++)
    {
      const PlNode *kernel = pl_stage_get (listing, id);
      const PlCode *code =
          pl_node_is (kernel, "Kernel") ? g_hash_table_lookup (by_name, kernel->label) : NULL;

      if (!code || !code->module)
        continue;
      g_hash_table_insert (self->by_line, (gpointer) code->kernel->label,
                           g_new0 (double, code->line_nodes->len + 1));
      for (guint i = 0; i < MIN (kernel->n_operands, code->nests->len); i++)
        watch_function (self, listing, pl_stage_get (listing, kernel->operands[i]), code, i);
    }
}

static gboolean
run_sampled (PlJob *job, GError **error)
{
  double start = pl_now ();
  gboolean ran = TRUE;

  if (!pl_sampler_start (job->runtime, error))
    return FALSE;
  while (ran && pl_now () - start < SAMPLING_MS)
    {
      g_autoptr (GPtrArray) outputs = pl_job_run (job, error);

      ran = outputs != NULL;
    }
  pl_sampler_stop ();
  return ran;
}

static Tally
start_tally (void)
{
  return (Tally) { g_array_new (FALSE, FALSE, sizeof (PlId)), g_array_new (FALSE, FALSE, sizeof (double)) };
}

static void
count (Tally *tally, PlId id, double hits)
{
  if (hits <= 0)
    return;
  g_array_append_val (tally->nodes, id);
  g_array_append_val (tally->counts, hits);
}

static void
finish_tally (Sampling *self, Tally *tally, guint stage)
{
  Pl__Samples *samples = pl_worker_message (self->worker, &pl__samples__descriptor);

  samples->stage = stage;
  samples->n_nodes = samples->n_counts = tally->nodes->len;
  samples->nodes = (guint32 *) pl_worker_keep (self->worker, g_array_free (tally->nodes, FALSE));
  samples->counts = (double *) pl_worker_keep (self->worker, g_array_free (tally->counts, FALSE));
  self->profile->samples[self->profile->n_samples++] = samples;
}

static double
add_up_hits (const Function *function, guint first, guint last)
{
  const guint32 *hits = function->code->loaded[function->nest].hits;
  double sum = 0;

  for (gsize at = first ? g_array_index (function->ends, gsize, first - 1) : 0;
       at < g_array_index (function->ends, gsize, last); at++)
    sum += hits[at];
  return sum;
}

static double *
find_line_count (Sampling *self, const PlStage *listing, const PlListedLine *line)
{
  double *counts = g_hash_table_lookup (
      self->by_line, pl_stage_get (listing, pl_stage_get (listing, line->id)->scope)->label);

  return counts ? &counts[line->debug_line] : NULL;
}

/* An instruction that LLVM made from several lines has none, and goes with the one before it. */
static void
count_instructions (Sampling *self)
{
  const PlCompiled *machine = get_compiled (self, pl_pipeline_length - 1);
  g_autofree guint32 *debug_lines = g_new0 (guint32, pl_stage_get_id_end (machine->stage));
  Tally tally = start_tally ();

  for (guint i = 0; i < machine->lines->len; i++)
    debug_lines[g_array_index (machine->lines, PlListedLine, i).id] =
        g_array_index (machine->lines, PlListedLine, i).debug_line;
  for (guint i = 0; i < self->functions->len; i++)
    {
      const Function *function = &g_array_index (self->functions, Function, i);
      double *by_line = g_hash_table_lookup (self->by_line, function->code->kernel->label);

      for (guint k = 0, line = 0; k < function->ends->len; k++)
        {
          PlId id = ((const PlNode *) function->instructions->pdata[k])->id;

          line = debug_lines[id] ? debug_lines[id] : line;
          by_line[line] += add_up_hits (function, k, k);
          count (&tally, id, add_up_hits (function, k, k));
        }
    }
  finish_tally (self, &tally, pl_pipeline_length - 1);
}

/* The lines of LLVM IR that one statement became share its count equally. */
static void
count_llvm_lines (Sampling *self, guint stage)
{
  const PlCompiled *compiled = get_compiled (self, stage);
  g_autoptr (GHashTable) sharers = g_hash_table_new (NULL, NULL);
  Tally tally = start_tally ();

  for (guint round = 0; round < 2; round++)
    for (guint i = 0; i < compiled->lines->len; i++)
      {
        const PlListedLine *line = &g_array_index (compiled->lines, PlListedLine, i);
        double *hits = line->debug_line ? find_line_count (self, compiled->stage, line) : NULL;
        guint n_sharers = GPOINTER_TO_UINT (g_hash_table_lookup (sharers, hits));

        if (hits && round == 0)
          g_hash_table_insert (sharers, hits, GUINT_TO_POINTER (n_sharers + 1));
        else if (hits)
          count (&tally, line->id, *hits / n_sharers);
      }
  finish_tally (self, &tally, stage);
}

static void
count_statements (Sampling *self, guint stage)
{
  const GPtrArray *codes = self->worker->job->compiler->codes;
  Tally tally = start_tally ();

  for (guint i = 0; i < codes->len; i++)
    {
      const PlCode *code = codes->pdata[i];
      const double *by_line = g_hash_table_lookup (self->by_line, code->kernel->label);

      for (guint line = 1; by_line && line <= code->line_nodes->len; line++)
        count (&tally, g_array_index (code->line_nodes, PlId, line - 1), by_line[line]);
    }
  finish_tally (self, &tally, stage);
}

/* Before linearize there are no statements yet, but a nest keeps its id. */
static void
count_nests (Sampling *self, guint stage)
{
  Tally tally = start_tally ();

  for (guint i = 0; i < self->functions->len; i++)
    {
      const Function *function = &g_array_index (self->functions, Function, i);

      count (&tally, ((const PlNode *) function->code->nests->pdata[function->nest])->id,
             add_up_hits (function, 0, function->ends->len - 1));
    }
  finish_tally (self, &tally, stage);
}

gboolean
pl_worker_sample (PlWorker *self, Pl__Profile *profile, GError **error)
{
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (Function));
  g_autoptr (GHashTable) by_line = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  Sampling sampling = { self, profile, functions, by_line };
  guint linear = pl_pipeline_index (&pl_pass_linearize);

  g_array_set_clear_func (functions, clear_function);
  pl_context_activity (self->job->context, _ ("sampling the machine code"));
  watch_kernels (&sampling);
  if (!run_sampled (self->job, error))
    return FALSE;

  profile->samples = pl_worker_alloc (self, pl_pipeline_length * sizeof (gpointer));
  count_instructions (&sampling);
  for (guint stage = linear + 1; stage < pl_pipeline_length - 1; stage++)
    count_llvm_lines (&sampling, stage);
  count_statements (&sampling, linear);
  for (guint stage = pl_pipeline_index (&pl_pass_assign_ranges); stage < linear; stage++)
    count_nests (&sampling, stage);
  return TRUE;
}
