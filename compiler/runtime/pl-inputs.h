/* The values that a model runs on: from files where the options name some, else seeded. */
#pragma once

#include "compiler/pl-compiler.h"

typedef struct
{
  PlId id;
  const char *name;
  const PlType *declared;
  PlBinding binding;
} PlInput;

typedef struct
{
  PlContext *context;
  GArray *inputs; /* PlInput, by ascending id */
} PlInputs;

PlInputs *pl_inputs_new (PlContext *context, const PlStage *imported);
void pl_inputs_free (PlInputs *self);

/* A PlBindFunc for @self: reads the files, and settles every size. */
GHashTable *pl_inputs_bind (const PlStage *stage, gpointer self, GError **error);
/* A value for each input, once they are bound. @stage shows which of them are indices, and into what. */
GPtrArray *pl_inputs_get_values (PlInputs *self, const PlStage *stage, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlInputs, pl_inputs_free)
