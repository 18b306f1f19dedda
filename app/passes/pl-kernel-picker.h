/* Chooses the kernel that the session is narrowed to. It shows itself only where there is a choice. */
#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_KERNEL_PICKER (pl_kernel_picker_get_type ())
G_DECLARE_FINAL_TYPE (PlKernelPicker, pl_kernel_picker, PL, KERNEL_PICKER, AdwBin)

void pl_kernel_picker_set_session (PlKernelPicker *self, PlSession *session);
