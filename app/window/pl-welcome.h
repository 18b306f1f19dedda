/* What an empty window shows. */
#pragma once

#include <adwaita.h>

#define PL_TYPE_WELCOME (pl_welcome_get_type ())
G_DECLARE_FINAL_TYPE (PlWelcome, pl_welcome, PL, WELCOME, AdwBin)
