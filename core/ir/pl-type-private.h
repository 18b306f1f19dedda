#pragma once

#include "core/ir/pl-type.h"

void pl_type_print (const PlType *type, GString *out);
