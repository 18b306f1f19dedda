/* The hierarchy that the dotted module paths of a model's sources spell out. */
#pragma once

#include "core/records.pb-c.h"

#include <glib.h>

/* Deeper modules count as their ancestor at this depth. */
#define PL_MAX_MODULE_DEPTH 12
/* The whole model, whose path is empty. */
#define PL_MODULE_ROOT 0

typedef struct
{
  const char *path;
  guint parent; /* a lower index; the root is its own parent */
} PlModule;

typedef struct
{
  guint n_modules;
  PlModule *modules;
  guint *of_source;
  GStringChunk *paths;
} PlModules;

PlModules *pl_modules_new (const Pl__Model *model);
void pl_modules_free (PlModules *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlModules, pl_modules_free)
