/* What the diff compares the present stage with. The choice outlasts stepping and recompiling, and ends when
 * another file is opened. Each call is followed by "diff-changed", once the diff is wanted and ready. */
#pragma once

#include "app/session/pl-session.h"

/* The same stage of the present model, compiled under @options, which are copied. It may be called before or
 * after a recompile has begun: pass the options that were in use to see what the new ones changed. */
void pl_session_compare_with_options (PlSession *self, const PlOptions *options);
/* The stage before, as at first. */
void pl_session_compare_with_previous (PlSession *self);
