/* Narrowing to one kernel. The session's tree and diff then cover only that kernel, in each stage below the
 * graph level that has it; other stages are shown whole. The signal kernel-changed comes at once, and
 * stage-changed and diff-changed when the narrowed ones arrive. */
#pragma once

#include "app/session/pl-session.h"

/* By name; NULL for all kernels. */
void pl_session_set_kernel (PlSession *self, const char *name);
const char *pl_session_get_kernel (PlSession *self);
/* The Kernel node that the present tree is narrowed to, or NULL if the tree is whole. */
const PlNode *pl_session_get_shown_kernel (PlSession *self);
