#include "core/pl-error.h"

GQuark
pl_error_quark (void)
{
  return g_quark_from_static_string ("pl-error-quark");
}

int
pl_error_exit_status (const GError *error)
{
  if (error->domain != PL_ERROR)
    return 2;
  return error->code == PL_ERROR_USAGE || error->code == PL_ERROR_INPUT ? 2 : 3;
}
