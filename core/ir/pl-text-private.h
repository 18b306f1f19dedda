#pragma once

#include "core/ir/pl-text.h"

#define PL_TEXT_NAN_MANTISSA ((G_GUINT64_CONSTANT (1) << 52) - 1)
#define PL_TEXT_QUIET_NAN (G_GUINT64_CONSTANT (1) << 51)

/* What ids, and operators and attribute names without quotes, are made of. */
static inline gboolean
pl_text_is_word_char (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '.';
}
