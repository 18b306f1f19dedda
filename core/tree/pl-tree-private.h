#pragma once

#include "core/tree/pl-modules.h"
#include "core/tree/pl-structure.h"
#include "core/tree/pl-tree.h"

typedef struct
{
  guint row;
  guint module;
  guint occurrence; /* execution may leave a module and come back */
} PlHeading;

struct PlTree
{
  PlLoadedStage *stage;
  PlStructure *structure;
  PlModules *modules;
  GArray *rows;     /* PlRow */
  GArray *headings; /* PlHeading, by row */
  guint *row_of;    /* by node index */
};

/* For each module, the one whose heading its nodes go under: itself or an ancestor. */
guint *pl_tree_choose_headings (const PlTree *self);
/* The module of the node's first origin, or PL_INDEX_NONE. */
guint pl_tree_module_of (const PlTree *self, guint index);
/* Fills in rows, headings and row_of. */
void pl_tree_lay_out (PlTree *self, PlTreeStyle style, const PlNode *kernel);
