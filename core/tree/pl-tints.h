/* Values that the user has tinted, followed from stage to stage of one compile. Tints are numbered from 1. */
#pragma once

#include "core/tree/pl-tree.h"

#define PL_N_TINTS 6

typedef struct PlTints PlTints;

PlTints *pl_tints_new (void);
void pl_tints_free (PlTints *self);

/* Finds in @tree what stands for each value. The calls below are about that tree. */
void pl_tints_follow (PlTints *self, PlTree *tree);
/* With all tints in use, the oldest gives way. */
void pl_tints_toggle (PlTints *self, PlId id);
void pl_tints_clear (PlTints *self);

/* The tint of the value, or 0. */
guint pl_tints_of_value (const PlTints *self, PlId id);
/* The tints of the values that @node reads: bit n stands for tint n. */
guint pl_tints_of_operands (const PlTints *self, const PlNode *node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlTints, pl_tints_free)
