/* Finds the changes, and the rule behind each. */
#include "core/diff/pl-diff-private.h"

gboolean
pl_diff_covers (const PlDiff *self, const PlLoadedStage *stage, const PlNode *node)
{
  const PlNode *kernel =
      self->kernel && !pl_node_is (node, "Call") ? pl_loaded_stage_get_kernel (stage, node) : NULL;

  return !self->kernel || (kernel && g_str_equal (kernel->label, self->kernel));
}

/* A node that moves into or out of the one kernel being compared comes or goes. */
static void
note_difference (const PlNode *before, const PlNode *after, gpointer data)
{
  PlDiff *self = data;
  PlChange change = { before && pl_diff_covers (self, self->before, before) ? before : NULL,
                      after && pl_diff_covers (self, self->after, after) ? after : NULL };

  if (change.before && change.after && !pl_node_equal (before, after))
    g_array_append_val (self->changes[PL_CHANGE_CHANGED], change);
  else if (!change.before != !change.after)
    g_array_append_val (self->changes[change.after ? PL_CHANGE_ADDED : PL_CHANGE_REMOVED], change);
}

static PlId
id_of (const PlChange *change)
{
  return (change->after ? change->after : change->before)->id;
}

static int
compare_id (gconstpointer id, gconstpointer change)
{
  PlId left = *(const PlId *) id, right = id_of (change);

  return (left > right) - (left < right);
}

const PlChange *
pl_diff_find_in (const PlDiff *self, PlChangeKind kind, PlId id)
{
  const GArray *changes = self->changes[kind];

  return changes->len ? bsearch (&id, changes->data, changes->len, sizeof (PlChange), compare_id) : NULL;
}

/* Says, for the ids of one pass, which rule answers for them. Later passes overrule earlier ones. */
typedef struct
{
  PlDiff *diff;
  PlChangeKind appears, vanishes; /* swapped when the diff runs backwards */
  const char *rule;
} Blame;

static void
blame (Blame *self, PlChangeKind kind, PlId id, gboolean overrule)
{
  PlChange *change = (PlChange *) pl_diff_find_in (self->diff, kind, id);

  if (change && *self->rule && (overrule || !change->rule))
    change->rule = self->rule;
}

/* A node that was added keeps the rule that made it; one that changed keeps the last rule that rewrote it,
 * rather than one that only gave it another operand. */
static void
blame_rewrite (Blame *self, const PlLoggedRewrite *rewrite)
{
  self->rule = g_string_chunk_insert_const (self->diff->rule_names, rewrite->rule);
  for (guint i = 0; i < rewrite->n_added; i++)
    blame (self, self->appears, rewrite->added[i], TRUE);
  for (guint i = 0; i < rewrite->n_removed; i++)
    blame (self, self->vanishes, rewrite->removed[i], TRUE);
  for (guint i = 0; i < rewrite->n_changed; i++)
    blame (self, PL_CHANGE_CHANGED, rewrite->changed[i], rewrite->changed[i] == rewrite->root);
}

static void
blame_unlogged (const PlNode *before, const PlNode *after, gpointer data)
{
  Blame *self = data;

  if (after)
    blame (self, before ? PL_CHANGE_CHANGED : self->appears, after->id, FALSE);
  else if (before)
    blame (self, self->vanishes, before->id, FALSE);
}

static void
blame_pass (Blame *self, const PlStage *before, const PlLoadedStage *stage)
{
  for (guint i = 0; i < stage->n_rewrites; i++)
    blame_rewrite (self, &stage->rewrites[i]);
  self->rule = stage->pass->name;
  pl_stage_compare (before, stage->nodes, blame_unlogged, self);
}

static gboolean
find_rules (PlDiff *self, PlDocument *document, GCancellable *cancellable, GError **error)
{
  gboolean backwards = self->before && self->before->index > self->after->index;
  PlLoadedStage *first = backwards ? self->after : self->before,
                *last = backwards ? self->before : self->after;
  Blame state = { self, backwards ? PL_CHANGE_REMOVED : PL_CHANGE_ADDED,
                  backwards ? PL_CHANGE_ADDED : PL_CHANGE_REMOVED };
  g_autoptr (PlStage) previous = first ? pl_stage_ref ((PlStage *) first->nodes) : pl_stage_new ();

  for (guint i = first ? first->index + 1 : 0; i <= last->index; i++)
    {
      g_autoptr (PlLoadedStage) stage = i == last->index
                                            ? pl_loaded_stage_ref (last)
                                            : pl_document_load_stage (document, i, cancellable, error);

      if (!stage)
        return FALSE;
      blame_pass (&state, previous, stage);
      pl_stage_unref (previous);
      previous = pl_stage_ref ((PlStage *) stage->nodes);
    }

  /* Left are nodes that only moved into or out of the kernel, and passes without a name. */
  for (guint kind = 0; kind < PL_N_CHANGE_KINDS; kind++)
    for (guint i = 0; i < self->changes[kind]->len; i++)
      if (!g_array_index (self->changes[kind], PlChange, i).rule)
        g_array_index (self->changes[kind], PlChange, i).rule = *last->pass->name ? last->pass->name : "?";
  return TRUE;
}

static gboolean
has_kernel (const PlDiff *self, GError **error)
{
  return !self->kernel || (self->before && pl_loaded_stage_find_kernel (self->before, self->kernel, NULL))
         || pl_loaded_stage_find_kernel (self->after, self->kernel, error);
}

PlDiff *
pl_diff_new (PlDocument *document, int from, guint to, const char *kernel, GCancellable *cancellable,
             GError **error)
{
  g_autoptr (PlDiff) self = g_new0 (PlDiff, 1);
  g_autoptr (PlStage) nothing = pl_stage_new ();

  self->kernel = g_strdup (kernel);
  self->rule_names = g_string_chunk_new (256);
  for (guint kind = 0; kind < PL_N_CHANGE_KINDS; kind++)
    self->changes[kind] = g_array_new (FALSE, FALSE, sizeof (PlChange));

  if (from >= 0 && !(self->before = pl_document_load_stage (document, (guint) from, cancellable, error)))
    return NULL;
  if (!(self->after = pl_document_load_stage (document, to, cancellable, error)) || !has_kernel (self, error))
    return NULL;
  pl_stage_compare (self->before ? self->before->nodes : nothing, self->after->nodes, note_difference, self);
  return find_rules (self, document, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

void
pl_diff_free (PlDiff *self)
{
  g_clear_pointer (&self->before, pl_loaded_stage_unref);
  g_clear_pointer (&self->after, pl_loaded_stage_unref);
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->visible, g_array_unref);
  for (guint kind = 0; kind < PL_N_CHANGE_KINDS; kind++)
    g_array_unref (self->changes[kind]);
  g_string_chunk_free (self->rule_names);
  g_free (self->kernel);
  g_free (self);
}

PlLoadedStage *
pl_diff_get_before (const PlDiff *self)
{
  return self->before;
}

PlLoadedStage *
pl_diff_get_after (const PlDiff *self)
{
  return self->after;
}

const PlChange *
pl_diff_get_changes (const PlDiff *self, PlChangeKind kind, guint *n_changes)
{
  *n_changes = self->changes[kind]->len;
  return (const PlChange *) self->changes[kind]->data;
}

const char *
pl_diff_get_rule (const PlDiff *self, PlId id)
{
  const PlChange *change = NULL;

  for (guint kind = 0; !change && kind < PL_N_CHANGE_KINDS; kind++)
    change = pl_diff_find_in (self, kind, id);
  return change ? change->rule : NULL;
}
