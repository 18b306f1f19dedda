/* What runs where: the processors that loops are scheduled for, and what an accelerator takes. */
#pragma once

#include "compiler/pl-context.h"

struct PlMachine
{
  int lanes;     /* f32 numbers in a vector register; 1 where the device does its own vectorizing */
  int registers; /* of that width */
  /* Every step of a nest becomes a work-item, so no loop stays sequential for the sake of a cache. */
  gboolean work_items;
};

struct PlTarget
{
  const char *name;
  const char *const *ops; /* those that the accelerator takes; NULL if there is no accelerator */
  PlMachine machine;
};

const PlTarget *pl_target_find (const char *name, GError **error);

/* The processor that runs @node, which is a graph node, a Call or a Kernel. */
const PlMachine *pl_machine_for (const PlContext *context, const PlNode *node);

/* Why the context's accelerator does not take @node, with a remedy where there is one; NULL if it does. */
char *pl_target_refusal (PlGraph *graph, const PlNode *node);
