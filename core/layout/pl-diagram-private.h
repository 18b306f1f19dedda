#pragma once

#include "core/layout/pl-diagram.h"
#include "core/tree/pl-structure.h"

/* Whether the node at @index is a weight or a literal. */
gboolean pl_diagram_is_weight (const PlStructure *structure, guint index);
/* Gives each box its text, and adds a node of the size that this needs to the layout. */
void pl_diagram_label_boxes (PlDiagram *self);
