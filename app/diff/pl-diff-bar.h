/* Above the diff: what it is compared with, and how many changes there are, by operator.
 *
 * Signal: op-chosen (gpointer op), for a PlOp of the summary. */
#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_DIFF_BAR (pl_diff_bar_get_type ())
G_DECLARE_FINAL_TYPE (PlDiffBar, pl_diff_bar, PL, DIFF_BAR, GtkBox)

/* Also gives the window that it is in the actions compare-with (previous, file or menu),
 * compare-with-options, compare-with-stage, first-difference and diff-summary. */
void pl_diff_bar_set_session (PlDiffBar *self, PlSession *session);
