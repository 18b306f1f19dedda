/* A stage as the lines of a listing: one for each node, with the members of a region, loop or block indented
 * under it. Only the order is stored; text is made on demand. Immutable. */
#pragma once

#include "core/tree/pl-tree.h"

#define PL_LINE_NONE G_MAXUINT

typedef struct PlLines PlLines;

/* Takes linear time. Has only nodes that @tree has rows for, and keeps a reference to it. */
PlLines *pl_lines_new (PlTree *tree);
PlLines *pl_lines_ref (PlLines *self);
void pl_lines_unref (PlLines *self);

PlTree *pl_lines_get_tree (const PlLines *self);
guint pl_lines_get_count (const PlLines *self);
const PlNode *pl_lines_get_node (const PlLines *self, guint line);
/* PL_LINE_NONE if the node has none. */
guint pl_lines_find (const PlLines *self, PlId id);

/* Appends the line, indented and printable, without a newline. */
void pl_lines_print (const PlLines *self, guint line, GString *out);
/* The name of the first node of the file behind the line; NULL if the line before has the same. */
const char *pl_lines_get_note (const PlLines *self, guint line);

/* A byte for each line: whether it came from any of @sources, which are guint32 indices into Model.sources.
 */
guint8 *pl_lines_mark_sources (const PlLines *self, const GArray *sources, guint *n_marked);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlLines, pl_lines_unref)
