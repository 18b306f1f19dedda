/* What the diff compares the present stage with. The choice outlasts stepping and recompiling, and ends when
 * another file is opened or the reference fails. The signal reference-changed comes at once, and diff-changed
 * once the diff is wanted and ready. */
#pragma once

#include "app/session/pl-session.h"

typedef enum
{
  PL_REFERENCE_PREVIOUS,
  PL_REFERENCE_STAGE,
  PL_REFERENCE_OPTIONS,
  PL_REFERENCE_FILE,
} PlReferenceKind;

typedef struct
{
  PlReferenceKind kind;
  guint stage;
  PlOptions *options;
  char *path;
} PlReference;

const PlReference *pl_session_get_reference (PlSession *self);

/* The stage before, as at first. */
void pl_session_compare_with_previous (PlSession *self);
void pl_session_compare_with_stage (PlSession *self, guint stage);
/* The same stage of the present model on the present inputs, with the level, target, switches and threads of
 * @options. It may be called before or after a recompile has begun: pass the options that were in use to see
 * what the new ones changed. */
void pl_session_compare_with_options (PlSession *self, const PlOptions *options);
/* The same stage of another file, under the present options. */
void pl_session_compare_with_file (PlSession *self, const char *path);

/* For options or a file: jumps to the first stage at which the two compiles differ, or says that none does.
 */
void pl_session_jump_to_parting (PlSession *self);
