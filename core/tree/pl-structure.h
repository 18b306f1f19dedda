/* What layouts need to know about a stage, in flat arrays. An index is a place in execution order. */
#pragma once

#include "core/ir/pl-stage.h"

#define PL_INDEX_NONE G_MAXUINT

typedef enum
{
  PL_ROLE_REGION = 1 << 0,   /* the scope of other nodes */
  PL_ROLE_SEQUENCE = 1 << 1, /* a region, loop, function or block: its operands are statements, in order */
  PL_ROLE_KERNEL = 1 << 2,
  PL_ROLE_CALL = 1 << 3,
  PL_ROLE_LEAF = 1 << 4,
  PL_ROLE_CONSTANT = 1 << 5,
  PL_ROLE_INPUT = 1 << 6,
  PL_ROLE_RANGE = 1 << 7,
} PlRole;

typedef struct
{
  guint n_nodes;
  const PlNode **nodes;
  guint8 *roles;   /* PlRole */
  guint *sequence; /* the one that has this node as a statement, or PL_INDEX_NONE */

  PlId id_end;
  guint *places;     /* by id: index + 1 */
  guint *first_user; /* into users; one more than there are nodes */
  PlId *users;
} PlStructure;

/* @stage must outlive the result. */
PlStructure *pl_structure_new (const PlStage *stage);
void pl_structure_free (PlStructure *self);

/* PL_INDEX_NONE if there is no such node. */
static inline guint
pl_structure_index (const PlStructure *self, PlId id)
{
  return id < self->id_end ? self->places[id] - 1 : PL_INDEX_NONE;
}

/* Distinct users. */
static inline guint
pl_structure_count_users (const PlStructure *self, guint index)
{
  return self->first_user[index + 1] - self->first_user[index];
}

/* PL_INDEX_NONE if it has none. */
static inline guint
pl_structure_first_user (const PlStructure *self, guint index)
{
  return pl_structure_count_users (self, index)
             ? pl_structure_index (self, self->users[self->first_user[index]])
             : PL_INDEX_NONE;
}

/* Whether the operands of such a node are statements. */
gboolean pl_structure_op_is_sequence (const PlOp *op);
/* Whether it is the body of a fused group. */
gboolean pl_structure_is_fused_region (const PlStructure *self, guint index);

/* @count indices, all PL_INDEX_NONE. */
guint *pl_indices_new (gsize count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlStructure, pl_structure_free)
