/* One model with one set of options, from its file to its results. */
#pragma once

#include "compiler/onnx/pl-onnx-import.h"
#include "compiler/runtime/pl-inputs.h"
#include "compiler/runtime/pl-runtime.h"

typedef struct
{
  PlContext *context;
  PlImport *import;
  PlInputs *inputs;
  PlCompiler *compiler;

  /* Once it has been loaded: */
  PlRuntime *runtime;
  PlProgram *program;
  GPtrArray *values; /* of the inputs */
  double load_ms;    /* all that it took to get there, without the listings */
} PlSession;

/* Imports the model. @options must outlive the session. */
PlSession *pl_session_open (const char *path, const Pl__Options *options, GError **error);
/* The same for a graph that is imported already. Takes @context and @import. */
PlSession *pl_session_new (PlContext *context, PlImport *import, GError **error);
void pl_session_free (PlSession *self);

/* Does nothing the second time. */
gboolean pl_session_load (PlSession *self, GError **error);
/* Loads it, and runs it once. The outputs are valid until the next run. */
GPtrArray *pl_session_run (PlSession *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlSession, pl_session_free)
