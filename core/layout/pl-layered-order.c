/* Crossing reduction: sweeps that sort each rank by the mean place of its neighbours in the rank before. */
#include "core/layout/pl-layered-private.h"

#include <string.h>

#define MAX_SWEEPS 9
/* A lane follows itself rather than its branches, so that lanes do not weave through each other. */
#define LANE_PULL 1000

typedef struct
{
  double sum, weight;
} Pull;

static int
compare_pulls (gconstpointer a, gconstpointer b, gpointer data)
{
  const Pull *pulls = data;
  double left = pulls[*(const guint *) a].sum, right = pulls[*(const guint *) b].sum;

  return (left > right) - (left < right);
}

static void
note_places (PlGrid *self, guint first, guint end)
{
  for (guint i = first; i < end; i++)
    self->items[self->order[i]].place = i;
}

static void
sort_rank (PlGrid *self, guint rank, gboolean downwards, Pull *pulls)
{
  guint gap = downwards ? rank - 1 : rank, first = self->first_item[rank], end = self->first_item[rank + 1];
  double mean = 0;

  for (guint i = first; i < end; i++)
    pulls[self->order[i]] = (Pull) { 0 };
  for (guint i = self->first_link[gap]; i < self->first_link[gap + 1]; i++)
    {
      const PlGridLink *link = pl_grid_get_link (self, i);
      double weight = MIN (link->upper, link->lower) >= self->n_nodes ? LANE_PULL : 1;
      Pull *pull = &pulls[downwards ? link->lower : link->upper];

      pull->sum += weight * self->items[downwards ? link->upper : link->lower].place;
      pull->weight += weight;
    }
  /* An item that nothing pulls stays beside its left neighbour. */
  for (guint i = first; i < end; i++)
    {
      Pull *pull = &pulls[self->order[i]];

      pull->sum = mean = pull->weight > 0 ? pull->sum / pull->weight : mean;
    }
  g_qsort_with_data (self->order + first, (int) (end - first), sizeof (guint), compare_pulls, pulls);
  note_places (self, first, end);
}

static int
compare_links (gconstpointer a, gconstpointer b, gpointer data)
{
  const PlGridLink *left = a, *right = b;
  const PlGridItem *items = data;

  if (left->upper != right->upper)
    return (int) items[left->upper].place - (int) items[right->upper].place;
  return (int) items[left->lower].place - (int) items[right->lower].place;
}

static void
sort_links (PlGrid *self, guint rank)
{
  guint first = self->first_link[rank], count = self->first_link[rank + 1] - first;

  if (count > 1)
    g_qsort_with_data (pl_grid_get_link (self, first), (int) count, sizeof (PlGridLink), compare_links,
                       self->items);
}

/* Inversions among the lower ends, counted with a Fenwick tree. */
static guint64
count_crossings (PlGrid *self, guint rank, guint *tree)
{
  guint end = self->first_item[rank + 2], width = end - self->first_item[rank + 1];
  guint64 crossings = 0;

  sort_links (self, rank);
  memset (tree, 0, (width + 1) * sizeof (guint));
  for (guint i = self->first_link[rank]; i < self->first_link[rank + 1]; i++)
    {
      guint from_right = end - self->items[pl_grid_get_link (self, i)->lower].place;

      for (guint k = from_right - 1; k > 0; k &= k - 1)
        crossings += tree[k];
      for (guint k = from_right; k <= width; k += k & -k)
        tree[k]++;
    }
  return crossings;
}

void
pl_grid_untangle (PlGrid *self)
{
  g_autofree Pull *pulls = g_new0 (Pull, self->n_items);
  g_autofree guint *tree = g_new (guint, self->n_items + 1);
  g_autofree guint *best = g_memdup2 (self->order, self->n_items * sizeof (guint));
  guint64 fewest = G_MAXUINT64;

  for (guint sweep = 0; sweep < MAX_SWEEPS && fewest > 0; sweep++)
    {
      gboolean downwards = sweep % 2 == 0;
      guint64 crossings = 0;

      for (guint i = 1; i < self->n_ranks; i++)
        sort_rank (self, downwards ? i : self->n_ranks - 1 - i, downwards, pulls);
      for (guint rank = 0; rank + 1 < self->n_ranks; rank++)
        crossings += count_crossings (self, rank, tree);
      if (crossings < fewest)
        memcpy (best, self->order, self->n_items * sizeof (guint));
      fewest = MIN (fewest, crossings);
    }
  memcpy (self->order, best, self->n_items * sizeof (guint));
  note_places (self, 0, self->n_items);
  for (guint rank = 0; rank < self->n_ranks; rank++)
    sort_links (self, rank);
}
