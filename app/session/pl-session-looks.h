#pragma once

#include "app/session/pl-session.h"

/* The nodes of the file behind the node that the user chose, which may lie in another stage. They can be
 * fewer than those behind the node that stands in for it here. Ascending guint32 indices. */
GArray *pl_session_get_chosen_sources (PlSession *self);
