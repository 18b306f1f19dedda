#include "core/document/pl-prepared.h"

/* Below this, a tree or a diff takes less than a frame to make. */
#define MIN_NODES 15000
/* A node takes about 100 bytes in its tree and diff together. */
#define BUDGET_NODES 2500000
/* Lets the frame for the last request be painted first, and a held key be served. */
#define PAUSE (100 * G_TIME_SPAN_MILLISECOND)

struct PlPrepared
{
  GMutex lock;
  guint ticket;
  GHashTable *trees, *diffs; /* by stage index */
};

PlPrepared *
pl_prepared_new (void)
{
  PlPrepared *self = g_new0 (PlPrepared, 1);

  g_mutex_init (&self->lock);
  self->trees = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) pl_tree_unref);
  self->diffs = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) pl_diff_free);
  return self;
}

void
pl_prepared_free (PlPrepared *self)
{
  g_hash_table_unref (self->trees);
  g_hash_table_unref (self->diffs);
  g_mutex_clear (&self->lock);
  g_free (self);
}

guint
pl_prepared_interrupt (PlPrepared *self)
{
  return (guint) g_atomic_int_add (&self->ticket, 1) + 1;
}

PlTree *
pl_prepared_ref_tree (PlPrepared *self, guint index)
{
  PlTree *tree;

  g_mutex_lock (&self->lock);
  tree = g_hash_table_lookup (self->trees, GUINT_TO_POINTER (index));
  if (tree)
    pl_tree_ref (tree);
  g_mutex_unlock (&self->lock);
  return tree;
}

PlDiff *
pl_prepared_take_diff (PlPrepared *self, guint index)
{
  gpointer diff = NULL;

  g_mutex_lock (&self->lock);
  g_hash_table_steal_extended (self->diffs, GUINT_TO_POINTER (index), NULL, &diff);
  g_mutex_unlock (&self->lock);
  return diff;
}

static gboolean
lacks (PlPrepared *self, GHashTable *table, guint index)
{
  gboolean is_there;

  g_mutex_lock (&self->lock);
  is_there = g_hash_table_contains (table, GUINT_TO_POINTER (index));
  g_mutex_unlock (&self->lock);
  return !is_there;
}

/* NULL removes what is there. */
static void
put (PlPrepared *self, GHashTable *table, guint index, gpointer taken)
{
  g_mutex_lock (&self->lock);
  if (taken)
    g_hash_table_insert (table, GUINT_TO_POINTER (index), taken);
  else
    g_hash_table_remove (table, GUINT_TO_POINTER (index));
  g_mutex_unlock (&self->lock);
}

/* The stages to prepare, nearest first. */
static GArray *
choose_stages (PlPrepared *self, PlDocument *document, guint centre)
{
  GArray *chosen = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_stages = pl_document_get_n_stages (document);
  gsize n_nodes = 0;

  for (guint step = 0; step < 2 * n_stages; step++)
    {
      /* Below 0, this wraps round to an index that is out of range. */
      guint index = step % 2 ? centre + (step + 1) / 2 : centre - step / 2;
      const Pl__StageSummary *summary = pl_document_get_summary (document, index);
      const Pl__StageSummary *before = pl_document_get_summary (document, index - 1);
      /* A diff is as long as its longer side. */
      gsize size = summary ? MAX (summary->nodes, before ? before->nodes : 0) : 0;

      if (size < MIN_NODES)
        continue;
      n_nodes += size;
      if (n_nodes <= BUDGET_NODES)
        g_array_append_val (chosen, index);
      else
        {
          put (self, self->trees, index, NULL);
          put (self, self->diffs, index, NULL);
        }
    }
  return chosen;
}

static gboolean
prepare_tree (PlPrepared *self, PlDocument *document, guint index, GCancellable *cancellable)
{
  g_autoptr (PlLoadedStage) stage = pl_document_load_stage (document, index, cancellable, NULL);

  if (stage)
    put (self, self->trees, index, pl_tree_new (stage, PL_TREE_COMPACT, NULL));
  return stage != NULL;
}

static gboolean
prepare_diff (PlPrepared *self, PlDocument *document, guint index, GCancellable *cancellable)
{
  PlDiff *diff = pl_diff_new (document, (int) index - 1, index, NULL, cancellable, NULL);

  if (!diff)
    return FALSE;
  pl_diff_get_n_rows (diff);
  put (self, self->diffs, index, diff);
  return TRUE;
}

/* A failure only ends this early: whoever asks for that stage will meet it again, and report it. */
void
pl_prepared_fill (PlPrepared *self, guint ticket, PlDocument *document, guint centre,
                  GCancellable *cancellable)
{
  g_autoptr (GArray) stages = choose_stages (self, document, centre);

  if (stages->len)
    g_usleep (PAUSE);
  for (guint step = 0; step < 2 * stages->len; step++)
    {
      guint index = g_array_index (stages, guint, step / 2);
      gboolean is_diff = step % 2;

      if ((guint) g_atomic_int_get (&self->ticket) != ticket || g_cancellable_is_cancelled (cancellable))
        return;
      if (lacks (self, is_diff ? self->diffs : self->trees, index)
          && !(is_diff ? prepare_diff : prepare_tree) (self, document, index, cancellable))
        return;
    }
}
