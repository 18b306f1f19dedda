#include "core/pl-error.h"

typedef struct
{
  guint source;
} PlErrorPrivate;

static void
pl_error_private_init (PlErrorPrivate *private)
{
  private->source = 0;
}

static void
pl_error_private_copy (const PlErrorPrivate *from, PlErrorPrivate *to)
{
  *to = *from;
}

static void
pl_error_private_clear (PlErrorPrivate *private)
{
}

G_DEFINE_EXTENDED_ERROR (PlError, pl_error)

void
pl_error_set_source (GError **error, guint source)
{
  if (error && *error && (*error)->domain == PL_ERROR)
    pl_error_get_private (*error)->source = source;
}

guint
pl_error_get_source (const GError *error)
{
  return error->domain == PL_ERROR ? pl_error_get_private (error)->source : 0;
}

int
pl_error_exit_status (const GError *error)
{
  if (error->domain != PL_ERROR)
    return 2;
  if (error->code == PL_ERROR_DIFFERS)
    return 1;
  return error->code == PL_ERROR_USAGE || error->code == PL_ERROR_INPUT ? 2 : 3;
}
