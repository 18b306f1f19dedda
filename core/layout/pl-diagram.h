/* A part of a stage as boxes and arrows, laid out but not drawn. Its size is bounded, whatever the stage's.
 *
 * Weights and literals are folded into their users, and a region into the node that owns it. The values that
 * enter or leave the part are boxes too, marked as outside. */
#pragma once

#include "core/layout/pl-layered.h"
#include "core/tree/pl-tree.h"

#define PL_BOX_NONE G_MAXUINT
#define PL_DIAGRAM_MAX_BOXES 2500

/* What boxes leave for their text, in the units of the layout. */
#define PL_BOX_PADDING 11.0
#define PL_BOX_LINE_HEIGHT 15.0
#define PL_BOX_CODE_CHARACTER 6.7

typedef struct
{
  PlId region;        /* whose members to show; PL_ID_NONE for the top level, or else the first kernel */
  const char *module; /* only those under this dotted path; NULL for all */
  PlId focus;         /* of too many nodes, those that run about when this one does are kept */
  gboolean is_neighbourhood; /* instead of a module, what lies within so many steps of the focus: */
  guint input_steps, user_steps;
} PlDiagramPart;

/* The strings are printable and short. */
typedef struct
{
  const PlNode *node;
  const char *title;
  const char *type;    /* or NULL */
  const char *weights; /* or NULL */
  gboolean is_outside;
} PlBox;

typedef struct
{
  PlTree *tree;
  PlId region;
  guint n_boxes;
  PlBox *boxes;      /* in execution order */
  PlLayered *layout; /* whose nodes are the boxes */
  guint n_inside;    /* of the boxes */
  guint n_wanted;    /* more than that if the part was too large */

  guint *box_of; /* by node index */
  GStringChunk *strings;
} PlDiagram;

/* Takes linear time in the stage. Shows only nodes that @tree has rows for, and keeps a reference to it. */
PlDiagram *pl_diagram_new (PlTree *tree, const PlDiagramPart *part);
void pl_diagram_free (PlDiagram *self);

/* These give PL_BOX_NONE where there is none. The box that shows a node, or that it is folded into: */
guint pl_diagram_find (const PlDiagram *self, PlId id);
guint pl_diagram_find_at (const PlDiagram *self, PlPoint point);
/* The nearest operand for a @down of -1, or user for 1; else the next box in the rank, @right being -1 or 1.
 */
guint pl_diagram_find_beside (const PlDiagram *self, guint box, int right, int down);

/* The dotted path of the module that @node came from; empty if there is none. */
const char *pl_diagram_get_module (const PlLoadedStage *stage, const PlNode *node);
gboolean pl_module_contains (const char *module, const char *inner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlDiagram, pl_diagram_free)
