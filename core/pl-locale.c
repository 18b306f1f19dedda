#include "core/pl-locale.h"

#include "pl-config.h"

#include <glib/gi18n.h>
#include <locale.h>

/* An installed program lies one or two folders below its prefix; in a build tree, catalogues are in po/. */
static char *
find_catalogues (void)
{
  static const char *const places[] = { "../po", "../" PL_LOCALEDIR, "../../" PL_LOCALEDIR };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = program ? g_path_get_dirname (program) : NULL;

  if (g_path_is_absolute (PL_LOCALEDIR))
    return g_strdup (PL_LOCALEDIR);
  for (guint i = 0; folder && i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *path = g_canonicalize_filename (places[i], folder);

      if (g_file_test (path, G_FILE_TEST_IS_DIR))
        return g_steal_pointer (&path);
    }
  return NULL;
}

void
pl_locale_init (void)
{
  g_autofree char *catalogues = find_catalogues ();

  setlocale (LC_ALL, "");
  if (catalogues)
    bindtextdomain (GETTEXT_PACKAGE, catalogues);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
