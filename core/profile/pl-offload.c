#include "core/profile/pl-offload.h"

#include "core/profile/pl-placement.h"
#include "core/profile/pl-rollup.h"

static void
clear_group (gpointer group)
{
  g_array_unref (((PlOffloadGroup *) group)->sources);
}

static int
compare_groups (gconstpointer first, gconstpointer second)
{
  const PlOffloadGroup *a = first, *b = second;

  if (!a->reason || !b->reason)
    return !a->reason - !b->reason;
  if (a->ms != b->ms)
    return a->ms > b->ms ? -1 : 1;
  return (b->sources->len > a->sources->len) - (b->sources->len < a->sources->len);
}

static guint
hash_reason (gconstpointer reason)
{
  return reason ? g_str_hash (reason) : 0;
}

static gboolean
equal_reasons (gconstpointer a, gconstpointer b)
{
  return g_strcmp0 (a, b) == 0;
}

static void
add_source (PlOffload *self, GHashTable *indices, const char *reason, guint32 source)
{
  gpointer index;
  PlOffloadGroup *group;

  if (!g_hash_table_lookup_extended (indices, reason, NULL, &index))
    {
      PlOffloadGroup empty = { reason, g_array_new (FALSE, FALSE, sizeof (guint32)) };

      index = GUINT_TO_POINTER (self->groups->len);
      g_hash_table_insert (indices, (gpointer) reason, index);
      g_array_append_val (self->groups, empty);
    }
  group = &g_array_index (self->groups, PlOffloadGroup, GPOINTER_TO_UINT (index));
  g_array_append_val (group->sources, source);
  group->ms += self->source_ms[source];
}

PlOffload *
pl_offload_new (const Pl__Placement *placement, const Pl__Profile *profile, const Pl__Model *model)
{
  g_autoptr (GHashTable) indices = g_hash_table_new (hash_reason, equal_reasons);
  PlOffload *self = g_new0 (PlOffload, 1);

  self->source_ms = profile ? pl_profile_get_source_ms (profile, model) : g_new0 (double, model->n_sources);
  self->groups = g_array_new (FALSE, FALSE, sizeof (PlOffloadGroup));
  g_array_set_clear_func (self->groups, clear_group);

  for (guint32 i = 0; i < MIN (placement->n_nodes, model->n_sources); i++)
    switch (pl_placement_classify (placement, placement->nodes[i]))
      {
      case PL_PLACED_OFFLOADED:
        self->n_offloaded++;
        self->offloaded_ms += self->source_ms[i];
        add_source (self, indices, NULL, i);
        break;
      case PL_PLACED_FALLBACK:
        self->n_fallbacks++;
        add_source (self, indices, placement->nodes[i]->reason, i);
        break;
      case PL_PLACED_NOWHERE:
        self->n_folded++;
        break;
      case PL_PLACED_CPU:
        break;
      }
  g_array_sort (self->groups, compare_groups);
  return self;
}

void
pl_offload_free (PlOffload *self)
{
  g_array_unref (self->groups);
  g_free (self->source_ms);
  g_free (self);
}
