#include "core/profile/pl-report.h"

#include <glib/gi18n.h>

GHashTable *
pl_report_index_kernels (const Pl__Report *report)
{
  GHashTable *kernels = g_hash_table_new (g_str_hash, g_str_equal);

  for (gsize i = 0; report && i < report->n_kernels; i++)
    g_hash_table_insert (kernels, report->kernels[i]->name, report->kernels[i]);
  return kernels;
}

guint
pl_kernel_report_get_lanes (const Pl__KernelReport *kernel)
{
  guint lanes = 1;

  for (gsize i = 0; i < kernel->n_nests; i++)
    lanes = MAX (lanes, kernel->nests[i]->lanes);
  return lanes;
}

guint64
pl_nest_report_get_steps (const Pl__NestReport *nest)
{
  guint64 steps = 1;

  for (gsize i = 0; i < nest->n_parallel; i++)
    steps *= nest->parallel[i]->extent;
  return steps;
}

guint64
pl_kernel_report_get_steps (const Pl__KernelReport *kernel)
{
  guint64 steps = 1;

  for (gsize i = 0; i < kernel->n_nests; i++)
    steps = MAX (steps, pl_nest_report_get_steps (kernel->nests[i]));
  return steps;
}

char *
pl_nest_report_describe_vectors (const Pl__NestReport *nest)
{
  if (nest->lanes <= 1)
    return g_strdup_printf (_ ("not vectorized: %s"), nest->why_scalar);
  if (nest->unrolled <= 1)
    return g_strdup_printf (_ ("vectors of %u"), nest->lanes);
  return g_strdup_printf (_ ("vectors of %u, unrolled %u×"), nest->lanes, nest->unrolled);
}

char *
pl_nest_report_describe_threads (const Pl__NestReport *nest)
{
  g_autoptr (GString) loops = g_string_new (NULL);
  guint count = (guint) nest->n_parallel;

  if (count == 0)
    return g_strdup_printf (_ ("not parallel: %s"), nest->why_serial);
  for (guint i = 0; i < count; i++)
    g_string_append_printf (loops, "%s%" G_GUINT64_FORMAT " [%u]", i ? " × " : "", nest->parallel[i]->extent,
                            nest->parallel[i]->node);
  /* Translators: the list has each loop’s number of steps and, in brackets, its id. */
  return g_strdup_printf (
      ngettext ("parallel over %u loop: %s", "parallel over %u collapsed loops: %s", count), count,
      loops->str);
}

void
pl_memory_use_init (PlMemoryUse *self, const Pl__Report *report)
{
  g_autofree double *freed = g_new0 (double, report->n_buffers + 1);
  double alive = 0;

  *self = (PlMemoryUse) { g_new0 (double, report->n_buffers + 1) };
  for (guint i = 0; i < report->n_buffers; i++)
    {
      const Pl__Buffer *buffer = report->buffers[i];
      double *block = &self->blocks[buffer->on_device ? 1 : 0];

      *block = MAX (*block, buffer->offset + buffer->bytes);
      freed[buffer->last] += buffer->bytes;
      self->alive[i] = alive + buffer->bytes;
      alive = self->alive[i] - freed[i];
      if (self->alive[i] > self->alive[self->peak])
        self->peak = i;
    }
}

void
pl_memory_use_clear (PlMemoryUse *self)
{
  g_clear_pointer (&self->alive, g_free);
}

static int
largest_first (gconstpointer a, gconstpointer b, gpointer data)
{
  const Pl__Report *report = data;
  double left = report->buffers[*(const guint *) a]->bytes,
         right = report->buffers[*(const guint *) b]->bytes;

  return (left < right) - (left > right);
}

GArray *
pl_memory_use_list_peak (const PlMemoryUse *self, const Pl__Report *report)
{
  GArray *alive = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i <= self->peak && i < report->n_buffers; i++)
    if (report->buffers[i]->last >= self->peak)
      g_array_append_val (alive, i);
  g_array_sort_with_data (alive, largest_first, (gpointer) report);
  return alive;
}
