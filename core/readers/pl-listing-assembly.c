/* Assembly as LLVM writes it for ELF targets. */
#include "core/readers/pl-listing-private.h"

#include <string.h>

typedef struct
{
  PlListing *listing;
  /* Data has labels too, so a label opens its region only when an instruction follows. */
  const char *function;
  const char *block;
  guint64 debug_line;
} Reader;

/* On Arm, a # with no space after it starts a number. */
static void
cut_comment (char *line)
{
  for (char *c = line; *c; c++)
    if ((c[0] == '/' && c[1] == '/') || (c[0] == '#' && (c == line || c[1] == ' ' || !c[1])))
      {
        *c = '\0';
        break;
      }
  g_strchomp (line);
}

static void
read_label (Reader *self, char *line)
{
  line[strlen (line) - 1] = '\0';
  if (g_str_has_prefix (line, ".LBB"))
    self->block = line;
  else if (!g_str_has_prefix (line, ".L"))
    *self = (Reader) { self->listing, line, "entry", 0 };
}

/* .loc FILE LINE COLUMN */
static void
read_directive (Reader *self, const char *line)
{
  char *after_file;

  if (!g_str_has_prefix (line, ".loc "))
    return;
  g_ascii_strtoull (line + strlen (".loc "), &after_file, 10);
  self->debug_line = g_ascii_strtoull (after_file, NULL, 10);
}

static void
open_region (Reader *self, guint parent_depth, const char **label)
{
  if (!*label)
    return;
  pl_listing_close_to (self->listing, parent_depth);
  pl_listing_open (self->listing, g_steal_pointer (label), 0);
}

static void
read_instruction (Reader *self, const char *line)
{
  g_autofree char *mnemonic = g_strndup (line, strcspn (line, " "));

  open_region (self, PL_LISTING_IN_KERNEL, &self->function);
  open_region (self, PL_LISTING_IN_FUNCTION, &self->block);
  pl_listing_add (self->listing, mnemonic, line, self->debug_line, NULL);
}

void
pl_listing_read_assembly (PlListing *self, char **lines)
{
  Reader reader = { self, "", "entry", 0 };

  for (; *lines; lines++)
    {
      char *line = g_strdelimit (*lines, "\t", ' ');

      cut_comment (line);
      if (g_str_has_suffix (line, ":"))
        read_label (&reader, line);
      else if (*line == '.')
        read_directive (&reader, line);
      else if (*line)
        read_instruction (&reader, line);
    }
}
