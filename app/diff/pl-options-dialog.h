/* Asks for the options of the compile to compare with. */
#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_OPTIONS_DIALOG (pl_options_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PlOptionsDialog, pl_options_dialog, PL, OPTIONS_DIALOG, AdwMessageDialog)

void pl_options_dialog_present (GtkWindow *parent, PlSession *session);
