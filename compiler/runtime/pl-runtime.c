#include "compiler/runtime/pl-runtime.h"

#include <time.h>

double
pl_now (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static void
probe_free (gpointer data)
{
  PlProbe *probe = data;

  pl_node_unref (probe->node);
  g_array_unref (probe->samples);
  g_free (probe);
}

PlRuntime *
pl_runtime_new (PlContext *context)
{
  PlRuntime *self = g_new0 (PlRuntime, 1);

  self->context = context;
  self->pool = pl_pool_new (
      (int) MIN (context->options->threads ? context->options->threads : g_get_num_processors (), 1024));
  self->probes = g_ptr_array_new_with_free_func (probe_free);
  if (!self->pool)
    g_error ("No memory for the thread pool");
  return self;
}

void
pl_runtime_free (PlRuntime *self)
{
  pl_pool_free (self->pool);
  g_ptr_array_unref (self->probes);
  g_free (self);
}

void
pl_runtime_take_samples (PlRuntime *self)
{
  for (guint i = 0; i < self->probes->len; i++)
    {
      PlProbe *probe = self->probes->pdata[i];

      g_array_append_val (probe->samples, probe->ms);
      probe->ms = 0;
    }
}
