#include "compiler/ops/pl-library.h"

#include "core/pl-error.h"

#include <string.h>

PlSurroundings *
pl_surroundings (void)
{
  static _Thread_local PlSurroundings surroundings;

  return &surroundings;
}

gpointer
pl_refuse_data (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (PL_ERROR, PL_ERROR_INPUT, format, arguments));
  va_end (arguments);
  return NULL;
}

gpointer
pl_scratch_new (gint64 count, gsize size, GError **error)
{
  gpointer room = g_try_malloc0_n ((gsize) count + 1, size);

  return room ? room
              : pl_refuse_data (error, _ ("There is not enough memory to run it. Use smaller input sizes."));
}

PlValue *
pl_value_new_resized (const PlType *like, int axis, gint64 size, GError **error)
{
  PlType type = *like;

  type.dims[axis] = size;
  return pl_value_new (pl_type_with_dtype (&type, type.dtype), error);
}

PlValue *
pl_value_gather_results (guint n_items, PlValue *const *items)
{
  gboolean complete = TRUE;

  for (guint i = 0; i < n_items; i++)
    complete = complete && items[i];
  if (complete)
    return pl_value_new_tuple (n_items, items);
  for (guint i = 0; i < n_items; i++)
    pl_value_unref (items[i]);
  return NULL;
}

void
pl_value_copy_slices (PlValue *to, gint64 to_start, const PlValue *from, gint64 from_start, int axis,
                      gint64 count)
{
  const PlType *type = from->type;
  gint64 n_outer = 1, bytes = (gint64) pl_dtype_size (type->dtype);

  if (count == 0 || pl_type_count (type) == 0)
    return;
  for (int i = 0; i < type->rank; i++)
    {
      n_outer *= i < axis ? type->dims[i] : 1;
      bytes *= i > axis ? type->dims[i] : 1;
    }
  for (gint64 i = 0; i < n_outer; i++)
    memcpy ((char *) to->data + (i * to->type->dims[axis] + to_start) * bytes,
            (const char *) from->data + (i * type->dims[axis] + from_start) * bytes, (gsize) (count * bytes));
}
