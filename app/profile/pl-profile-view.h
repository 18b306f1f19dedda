/* A run's totals, and where its time went. */
#pragma once

#include "app/session/pl-session.h"
#include "core/profile/pl-rollup.h"

#include <adwaita.h>

#define PL_TYPE_PROFILE_VIEW (pl_profile_view_get_type ())
G_DECLARE_FINAL_TYPE (PlProfileView, pl_profile_view, PL, PROFILE_VIEW, AdwBin)

void pl_profile_view_set_session (PlProfileView *self, PlSession *session);
/* What the rows of its table are. */
PlRollupKind pl_profile_view_get_rollup (PlProfileView *self);
