/* Reads the command line. GOptionContext cannot, since it takes -O2 for two options. */
#pragma once

#include "app/cli/pl-commands.h"

/* @self starts zeroed, and must be cleared whatever the result. */
gboolean pl_arguments_parse (PlArguments *self, char **words, GError **error);
void pl_arguments_clear (PlArguments *self);
/* For the program, or for its command if it has one. */
void pl_arguments_print_help (const PlArguments *self, PlOutput *output);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PlArguments, pl_arguments_clear)
