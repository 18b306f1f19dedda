/* The present rewrite: its rule, and its own before and after. */
#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_REWRITE_PANE (pl_rewrite_pane_get_type ())
G_DECLARE_FINAL_TYPE (PlRewritePane, pl_rewrite_pane, PL, REWRITE_PANE, AdwBin)

void pl_rewrite_pane_set_session (PlRewritePane *self, PlSession *session);
