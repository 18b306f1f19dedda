#pragma once

#include "core/export/pl-export.h"
#include "core/tree/pl-tree.h"

void pl_export_tree (const PlTree *tree, gboolean colour, PlOutput *output);
/* @nodes is the stage's own, or a part of them. */
void pl_export_json (const PlLoadedStage *stage, const PlStage *nodes, PlOutput *output);
void pl_export_dot (const PlLoadedStage *stage, const PlStage *nodes, PlOutput *output);
