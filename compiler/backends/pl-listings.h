/* The stages below the loop level: each kernel's text, parsed back into nodes for viewing. */
#pragma once

#include "compiler/pl-compiler.h"

PlStage *pl_list_emitted (PlCompiler *compiler, GError **error);
PlStage *pl_list_stepped (PlCompiler *compiler, GError **error);
PlStage *pl_list_machine_code (PlCompiler *compiler, GError **error);
