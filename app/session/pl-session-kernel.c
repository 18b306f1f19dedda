#include "app/session/pl-session-private.h"

void
pl_session_set_kernel (PlSession *self, const char *name)
{
  if (!self->tree || g_strcmp0 (name, self->kernel) == 0)
    return;
  g_free (self->kernel);
  self->kernel = g_strdup (name);
  /* The trails name rows, which are about to be others. */
  g_array_set_size (self->trails[0], 0);
  g_array_set_size (self->trails[1], 0);
  g_signal_emit_by_name (self, "kernel-changed");
  pl_session_reload_stage (self);
}

const char *
pl_session_get_kernel (PlSession *self)
{
  return self->kernel;
}

const PlNode *
pl_session_get_shown_kernel (PlSession *self)
{
  guint n_rows = self->tree && self->kernel ? pl_tree_get_n_rows (self->tree) : 0;
  const PlNode *first = n_rows ? pl_tree_get_node (self->tree, 0) : NULL;

  if (!first || !pl_node_is (first, "Kernel") || pl_tree_get_row (self->tree, 0)->end != n_rows
      || pl_pass_is_graph_level (pl_tree_get_stage (self->tree)->pass))
    return NULL;
  return g_strcmp0 (first->label, self->kernel) == 0 ? first : NULL;
}
