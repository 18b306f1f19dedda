/* The form that binds a model's open sizes and chooses what it runs on. */
#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_INPUTS_FORM (pl_inputs_form_get_type ())
G_DECLARE_FINAL_TYPE (PlInputsForm, pl_inputs_form, PL, INPUTS_FORM, AdwWindow)

void pl_inputs_form_present (GtkWindow *parent, PlSession *session, gboolean then_run);
