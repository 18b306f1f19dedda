/* What the glue of library kernels is written with. */
#pragma once

#include "compiler/ops/pl-families.h"
#include "kernels/pl-pool.h"

/* What the runtime tells the library kernels that it calls. All zero at compile time. */
typedef struct
{
  PlPool *pool;
  guint64 trips; /* a digest of the trip that each loop around the kernel is in */
} PlSurroundings;

/* Those of the calling thread. */
PlSurroundings *pl_surroundings (void);

/* Sets @error to whole sentences about data that the operator cannot take. Returns NULL. */
gpointer pl_refuse_data (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Zeroed room for @count items, which the caller frees with g_free(). NULL if there is not that much memory.
 */
gpointer pl_scratch_new (gint64 count, gsize size, GError **error);
/* A tensor of zeros of @like's type, but for the size of one axis. */
PlValue *pl_value_new_resized (const PlType *like, int axis, gint64 size, GError **error);
/* A tuple that takes the references to @items. If any is NULL, it drops the others and gives NULL. */
PlValue *pl_value_gather_results (guint n_items, PlValue *const *items);
/* Copies @count slices along @axis between tensors that agree in element type and in all other sizes. */
void pl_value_copy_slices (PlValue *to, gint64 to_start, const PlValue *from, gint64 from_start, int axis,
                           gint64 count);
