#include "app/session/pl-session-looks.h"

#include "app/session/pl-session-private.h"

GArray *
pl_session_get_chosen_sources (PlSession *self)
{
  const PlNode *node =
      self->anchor_tree && !self->removed ? pl_tree_get_node (self->anchor_tree, self->anchor_row) : NULL;

  return node ? pl_loaded_stage_get_sources (pl_tree_get_stage (self->anchor_tree), node)
              : pl_session_get_selected_sources (self);
}
