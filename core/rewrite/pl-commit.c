/* Turns a rule's answer into edits of the stage: ids, origins, use counts and the log. */
#include "core/rewrite/pl-graph-private.h"

static PlDraft *
draft_of (PlGraph *self, PlId id)
{
  return id & PL_DRAFT_BIT ? &g_array_index (self->drafts, PlDraft, id & ~PL_DRAFT_BIT) : NULL;
}

/* Takes the reference to @after. */
static void
edit (PlGraph *self, PlId id, const PlNode *after)
{
  const PlNode *before = pl_stage_get (self->stage, id);
  PlEdit entry = { before ? pl_node_ref (before) : NULL, after ? pl_node_ref (after) : NULL };

  g_array_append_val (self->log->edits, entry);
  if (after)
    pl_stage_put (self->stage, after);
  else
    pl_stage_remove (self->stage, id);
}

/* @root, then every node that only it kept alive. Their uses of other nodes are taken back. */
static GPtrArray *
collect_dead (PlGraph *self, const PlNode *root)
{
  GPtrArray *dead = g_ptr_array_new ();

  g_ptr_array_add (dead, (gpointer) root);
  for (guint i = 0; i < dead->len; i++)
    {
      const PlNode *node = dead->pdata[i];

      for (guint k = 0; k < node->n_operands; k++)
        {
          const PlNode *operand = pl_stage_get (self->stage, node->operands[k]);

          if (operand && --pl_graph_uses_of (self, operand->id)->count == 0
              && !(operand->op->flags & PL_OP_PINNED))
            g_ptr_array_add (dead, (gpointer) operand);
        }
    }
  return dead;
}

static void
remove_unused (PlGraph *self, const PlNode *root)
{
  g_autoptr (GPtrArray) dead = collect_dead (self, root);

  for (guint i = 0; i < dead->len; i++)
    edit (self, ((const PlNode *) dead->pdata[i])->id, NULL);
}

static void
redirect_users (PlGraph *self, const PlNode *root, const PlNode *survivor)
{
  guint n_users;
  const PlId *users = pl_graph_get_users (self, root, &n_users);

  for (guint i = 0; i < n_users; i++)
    {
      PlNode *user = pl_node_new (pl_stage_get (self->stage, users[i]));

      for (guint k = 0; k < user->n_operands; k++)
        if (user->operands[k] == root->id)
          {
            ((PlId *) user->operands)[k] = survivor->id;
            pl_graph_uses_of (self, survivor->id)->count++;
          }
      pl_graph_add_use (self, survivor->id, user->id);
      edit (self, user->id, user);
    }
  pl_graph_uses_of (self, root->id)->count = 0;

  if (self->merging && root->origin != PL_ORIGIN_NONE && root->origin != survivor->origin)
    {
      PlNode *merged = pl_node_new (survivor);

      merged->origin = pl_origins_unite (self->origins, survivor->origin, root->origin);
      edit (self, merged->id, merged);
    }
}

/* Marks the drafts that @replacement needs, and counts their uses of the stage's nodes. */
static void
reach_drafts (PlGraph *self, const PlNode *replacement)
{
  g_autoptr (GPtrArray) reached = g_ptr_array_new ();

  draft_of (self, replacement->id)->reached = TRUE;
  g_ptr_array_add (reached, (gpointer) replacement);
  for (guint i = 0; i < reached->len; i++)
    {
      const PlNode *node = reached->pdata[i];

      for (guint k = 0; k < node->n_operands; k++)
        {
          PlDraft *operand = draft_of (self, node->operands[k]);

          if (!operand && node->operands[k] != PL_ID_NONE)
            pl_graph_uses_of (self, node->operands[k])->count++;
          else if (operand && !operand->reached)
            {
              operand->reached = TRUE;
              g_ptr_array_add (reached, operand->node);
            }
        }
    }
}

/* Gives each needed draft its id, and leaves in @vacant the dead nodes' ids that found no heir. */
static void
assign_ids (PlGraph *self, GHashTable *vacant)
{
  for (guint i = 0; i < self->drafts->len; i++)
    {
      PlDraft *draft = &g_array_index (self->drafts, PlDraft, i);

      if (draft->reached && draft->final_id == PL_ID_NONE)
        draft->final_id = g_hash_table_remove (vacant, GUINT_TO_POINTER (draft->ancestor)) ? draft->ancestor
                                                                                           : self->next_id++;
    }
}

static PlOrigin
unite_replaced (PlGraph *self, GPtrArray *dead, GHashTable *vacant, const PlNode *replacement)
{
  PlOrigin origin = ((const PlNode *) dead->pdata[0])->origin;

  for (guint i = 1; i < dead->len; i++)
    {
      const PlNode *node = dead->pdata[i];
      gboolean passes_on = !(node->op->flags & PL_OP_CONSTANT) || replacement->op->flags & PL_OP_CONSTANT;

      if (passes_on && g_hash_table_contains (vacant, GUINT_TO_POINTER (node->id)))
        origin = pl_origins_unite (self->origins, origin, node->origin);
    }
  return origin;
}

static gboolean
any_draft_inherits (PlGraph *self)
{
  for (guint i = 0; i < self->drafts->len; i++)
    {
      const PlDraft *draft = &g_array_index (self->drafts, PlDraft, i);

      if (draft->reached && draft->node->origin == PL_ORIGIN_INHERIT)
        return TRUE;
    }
  return FALSE;
}

static void
install_draft (PlGraph *self, PlDraft *draft, PlOrigin inherited)
{
  PlNode *node = g_steal_pointer (&draft->node);
  PlId *operands = (PlId *) node->operands;

  node->id = draft->final_id;
  if (node->origin == PL_ORIGIN_INHERIT)
    node->origin = inherited;
  if (draft_of (self, node->scope))
    node->scope = draft_of (self, node->scope)->final_id;
  for (guint k = 0; k < node->n_operands; k++)
    {
      if (draft_of (self, operands[k]))
        {
          operands[k] = draft_of (self, operands[k])->final_id;
          pl_graph_uses_of (self, operands[k])->count++;
        }
      if (operands[k] != PL_ID_NONE)
        pl_graph_add_use (self, operands[k], node->id);
    }
  edit (self, node->id, node);
}

static void
replace_by_drafts (PlGraph *self, const PlNode *root, const PlNode *replacement)
{
  g_autoptr (GHashTable) vacant = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) dead = NULL;
  PlOrigin inherited = PL_ORIGIN_NONE;

  reach_drafts (self, replacement);
  dead = collect_dead (self, root);
  for (guint i = 1; i < dead->len; i++)
    g_hash_table_add (vacant, GUINT_TO_POINTER (((const PlNode *) dead->pdata[i])->id));

  draft_of (self, replacement->id)->final_id = root->id;
  assign_ids (self, vacant);
  if (any_draft_inherits (self))
    inherited = unite_replaced (self, dead, vacant, replacement);

  for (guint i = 1; i < dead->len; i++)
    {
      PlId id = ((const PlNode *) dead->pdata[i])->id;

      if (g_hash_table_contains (vacant, GUINT_TO_POINTER (id)))
        edit (self, id, NULL);
    }
  for (guint i = 0; i < self->filled->len; i++)
    {
      PlDraft *draft = &g_array_index (self->drafts, PlDraft, g_array_index (self->filled, guint, i));

      if (draft->reached)
        install_draft (self, draft, inherited);
    }
}

void
pl_graph_commit (PlGraph *self, const PlNode *root, const PlNode *replacement)
{
  PlRewrite rewrite = { self->rule, root->id, self->log->edits->len, 0 };

  if (replacement != pl_graph_erase () && pl_graph_is_draft (replacement))
    replace_by_drafts (self, root, replacement);
  else
    {
      if (replacement != pl_graph_erase ())
        redirect_users (self, root, replacement);
      remove_unused (self, root);
    }
  rewrite.n_edits = self->log->edits->len - rewrite.first_edit;
  g_array_append_val (self->log->rewrites, rewrite);
  g_clear_pointer (&self->order, g_array_unref);
}
