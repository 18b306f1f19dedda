/* The options that say what a model runs on: sizes, files, a folder and a seed. */
#pragma once

#include "core/document/pl-options.h"
#include "core/ir/pl-type.h"

/* Never NULL. */
const PlType *pl_port_get_type (const Pl__Port *port);
/* Whether the port has a size that is neither a number nor a name. */
gboolean pl_port_has_unnamed_size (const Pl__Port *port);
gboolean pl_model_has_open_sizes (const Pl__Model *model);

gboolean pl_input_choices_are_made (const PlOptions *options);
void pl_input_choices_clear (PlOptions *options);

/* As the user would type them: `1x3x224x224`. */
char *pl_named_sizes_print (const Pl__NamedSizes *sizes);
char *pl_named_file_dup_path (const Pl__NamedFile *file);

/* Kept for each model, in the user's state folder. */
void pl_input_choices_remember (const char *model_path, const PlOptions *options);
/* Adds them to @options; FALSE if there are none. */
gboolean pl_input_choices_recall (const char *model_path, PlOptions *options);
