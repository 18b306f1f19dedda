/* The present stage beside the one that it is compared with. */
#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_DIFF_VIEW (pl_diff_view_get_type ())
G_DECLARE_FINAL_TYPE (PlDiffView, pl_diff_view, PL, DIFF_VIEW, AdwBin)

void pl_diff_view_set_session (PlDiffView *self, PlSession *session);
void pl_diff_view_set_all_folded (PlDiffView *self, gboolean folded);
/* Wraps around at either end. */
void pl_diff_view_go_to_change (PlDiffView *self, gboolean forwards);
