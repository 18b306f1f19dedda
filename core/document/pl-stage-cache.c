#include "core/document/pl-stage-cache.h"

typedef struct
{
  PlLoadedStage *stage;
  gsize weight;
  GList link;
} Entry;

struct PlStageCache
{
  gsize budget, weight;
  GHashTable *entries; /* stage index → Entry */
  GQueue by_use;       /* the most recent first */
};

static void
free_entry (gpointer data)
{
  pl_loaded_stage_unref (((Entry *) data)->stage);
  g_free (data);
}

PlStageCache *
pl_stage_cache_new (gsize budget)
{
  PlStageCache *self = g_new0 (PlStageCache, 1);

  self->budget = budget;
  self->entries = g_hash_table_new_full (NULL, NULL, NULL, free_entry);
  return self;
}

void
pl_stage_cache_free (PlStageCache *self)
{
  g_hash_table_unref (self->entries);
  g_free (self);
}

PlLoadedStage *
pl_stage_cache_get (PlStageCache *self, guint index)
{
  Entry *entry = g_hash_table_lookup (self->entries, GUINT_TO_POINTER (index));

  if (!entry)
    return NULL;
  g_queue_unlink (&self->by_use, &entry->link);
  g_queue_push_head_link (&self->by_use, &entry->link);
  return pl_loaded_stage_ref (entry->stage);
}

void
pl_stage_cache_add (PlStageCache *self, PlLoadedStage *stage, gsize weight)
{
  Entry *entry;

  if (g_hash_table_contains (self->entries, GUINT_TO_POINTER (stage->index)))
    return;
  entry = g_new (Entry, 1);
  *entry = (Entry) { pl_loaded_stage_ref (stage), weight, { .data = entry } };
  g_hash_table_insert (self->entries, GUINT_TO_POINTER (stage->index), entry);
  g_queue_push_head_link (&self->by_use, &entry->link);
  self->weight += weight;

  while (self->weight > self->budget && self->by_use.length > 2)
    {
      Entry *oldest = g_queue_pop_tail_link (&self->by_use)->data;

      self->weight -= oldest->weight;
      g_hash_table_remove (self->entries, GUINT_TO_POINTER (oldest->stage->index));
    }
}
