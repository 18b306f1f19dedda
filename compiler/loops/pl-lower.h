/* From graph operators to loop nests. An operator says how to compute one element of its result, reading its
 * operands with the functions here; an operand in the same kernel is computed in place instead of loaded. */
#pragma once

#include "compiler/loops/pl-convert.h"

/* An i64 value for each axis. */
typedef struct
{
  int rank;
  const PlNode *at[PL_MAX_RANK];
} PlIndex;

/* ---- For operators. Values come in their pl_compute_dtype(), and results are cast to theirs. ---- */

/* The type of an operand; NULL if it is absent. */
const PlType *pl_read_type (PlBuilder *b, const PlNode *node, guint operand);
/* @index must be within the operand, unless a guard that is false wherever it is not has been pushed. */
const PlNode *pl_read (PlBuilder *b, const PlNode *node, guint operand, const PlIndex *index);
/* With @index into a larger shape, to which the operand is broadcast as in NumPy. */
const PlNode *pl_read_broadcast (PlBuilder *b, const PlNode *node, guint operand, const PlIndex *index);
/* The index that that reads. */
PlIndex pl_broadcast_index (PlBuilder *b, const PlType *type, const PlIndex *index);
/* At a position in row-major order; an operand with one element gives that at any position. */
const PlNode *pl_read_flat (PlBuilder *b, const PlNode *node, guint operand, const PlNode *position);
/* Of an i16 operand: the element at @index, which is even along @axis, and the next along it, as one i32. It
 * is 0 where @inside does not hold. */
const PlNode *pl_read_pair (PlBuilder *b, const PlNode *node, guint operand, const PlIndex *index, int axis,
                            const PlNode *inside);
/* Two integers of 16 bits as one i32. */
const PlNode *pl_pair (PlBuilder *b, const PlNode *low, const PlNode *high);
/* The element where @inside holds, and @otherwise elsewhere, where nothing is read. */
const PlNode *pl_read_if (PlBuilder *b, const PlNode *node, guint operand, const PlIndex *index,
                          const PlNode *inside, const PlNode *otherwise);

/* An index that came from data: negative ones count from @limit, and any outside make the run fail at this
 * node. */
const PlNode *pl_checked_index (PlBuilder *b, const PlNode *value, gint64 limit);

const PlNode *pl_flatten (PlBuilder *b, const PlIndex *index, const PlDim *dims);
PlIndex pl_unflatten (PlBuilder *b, const PlNode *position, int rank, const PlDim *dims);
/* A new loop variable for each axis. */
PlIndex pl_ranges (PlBuilder *b, int rank, const PlDim *dims);
PlIndex pl_index_with (const PlIndex *index, int axis, const PlNode *value);

/* For operators that write their result themselves: adds a nest over @ranges that stores @value at @index.
 * A @serial nest runs in order, so it may hit an element twice and read what was written before. */
void pl_write (PlBuilder *b, const PlIndex *ranges, const PlIndex *index, const PlNode *value,
               gboolean serial);
const PlNode *pl_read_result (PlBuilder *b, const PlIndex *index);

/* ---- For the compiler ---- */

/* The nests that compute @root into the buffer @result, from the Param nodes below it.
 * @members lists the kernel's operators; a Check names its operator by the position there. */
GPtrArray *pl_lower (PlGraph *graph, const PlNode *root, const PlNode *result, GPtrArray *members);
