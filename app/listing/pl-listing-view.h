/* The stage as text, with the lines of the selection marked.
 *
 * Signals: status (const char *text), whenever there is something else to say about it. */
#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_LISTING_VIEW (pl_listing_view_get_type ())
G_DECLARE_FINAL_TYPE (PlListingView, pl_listing_view, PL, LISTING_VIEW, AdwBin)

void pl_listing_view_set_session (PlListingView *self, PlSession *session);
/* A new action, with a state, that turns wrapping on and off. */
GAction *pl_listing_view_create_wrap_action (PlListingView *self, const char *name);
