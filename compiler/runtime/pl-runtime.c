#include "compiler/runtime/pl-runtime.h"

PlRuntime *
pl_runtime_new (PlContext *context)
{
  PlRuntime *self = g_new0 (PlRuntime, 1);

  self->context = context;
  self->pool = pl_pool_new (
      (int) MIN (context->options->threads ? context->options->threads : g_get_num_processors (), 1024));
  if (!self->pool)
    g_error ("No memory for the thread pool");
  self->probes = pl_probes_new (self->pool);
  return self;
}

void
pl_runtime_free (PlRuntime *self)
{
  pl_pool_free (self->pool);
  pl_probes_free (self->probes);
  g_free (self);
}
