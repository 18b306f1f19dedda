#include "compiler/interpreter/pl-relayout.h"

#include <string.h>

typedef struct
{
  const PlType *type;
  gint64 from[PL_MAX_RANK]; /* strides, in bytes */
  gint64 to[PL_MAX_RANK];
  gsize size;
} Copy;

static void
copy_run (char *target, const char *source, gint64 count, gint64 stride, gsize size)
{
  if (stride == (gint64) size)
    memcpy (target, source, (gsize) count * size);
  else if (size == sizeof (float))
    for (gint64 i = 0; i < count; i++)
      memcpy (target + i * (gint64) sizeof (float), source + i * stride, sizeof (float));
  else if (size == sizeof (gint16))
    for (gint64 i = 0; i < count; i++)
      memcpy (target + i * (gint64) sizeof (gint16), source + i * stride, sizeof (gint16));
  else
    for (gint64 i = 0; i < count; i++)
      memcpy (target + i * (gint64) size, source + i * stride, size);
}

/* Walks the target in memory order. @in_block is how many elements the current block holds. */
static void
copy_level (const Copy *copy, int level, char *target, const char *source, gint64 in_block)
{
  const PlLayout *layout = &copy->type->layout;
  int axis = level < copy->type->rank ? layout->order[level] : layout->block_axis;
  gint64 extent = copy->type->dims[axis];
  gint64 step = layout->block && axis == layout->block_axis ? layout->block : 1;

  if (level == copy->type->rank - (layout->block ? 0 : 1))
    copy_run (target, source, layout->block ? in_block : extent, copy->from[axis], copy->size);
  else
    for (gint64 i = 0; i < extent; i += step)
      copy_level (copy, level + 1, target + i / step * copy->to[axis], source + i * copy->from[axis],
                  axis == layout->block_axis ? MIN (step, extent - i) : in_block);
}

PlValue *
pl_relayout (const PlValue *source, const PlType *type, GError **error)
{
  PlValue *result = pl_value_new (type, error);
  Copy copy = { type, .size = pl_dtype_size (type->dtype) };

  if (!result || pl_type_count (type) == 0)
    return result;
  pl_type_strides (source->type, copy.from);
  pl_type_strides (type, copy.to);
  for (int i = 0; i < type->rank; i++)
    {
      copy.from[i] *= (gint64) copy.size;
      copy.to[i] *= (gint64) copy.size;
    }
  if (type->rank == 0)
    memcpy (result->data, source->data, copy.size);
  else
    copy_level (&copy, 0, result->data, source->data, 0);
  return result;
}

PlValue *
pl_transpose_matrix (const PlValue *source, GError **error)
{
  /* So many rows are read side by side that each cache line of the result is written at once. */
  const gint64 band = 32, size = (gint64) pl_dtype_size (source->type->dtype);
  gint64 n_rows = source->type->dims[0], n_columns = source->type->dims[1];
  PlValue *result =
      pl_value_new (pl_type_tensor (source->type->dtype, 2, (PlDim[]) { n_columns, n_rows }), error);

  for (gint64 row = 0; result && row < n_rows; row += band)
    for (gint64 column = 0; column < n_columns; column++)
      copy_run ((char *) result->data + (column * n_rows + row) * size,
                (const char *) source->data + (row * n_columns + column) * size, MIN (band, n_rows - row),
                n_columns * size, (gsize) size);
  return result;
}
