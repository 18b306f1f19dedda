/* Colours for one line of our IR, LLVM IR, assembly or OpenCL C. They only help the eye, so one loose
 * scanner serves all four. */
#pragma once

#include <pango/pango.h>

PangoAttrList *pl_syntax_highlight (const char *line, gboolean dark);
