#include "core/document/pl-interim.h"

#include "core/document/pl-delta.h"

struct PlInterim
{
  guint complete;
  gsize count;
  guint32 *ids, *rewrites, *ends;
  guint8 *nodes;
  GPtrArray *strings;
  PlOrigin origin_end;
};

static gboolean
is_consistent (const Pl__Interim *interim)
{
  if (interim->n_rewrites != interim->n_ids || interim->n_ends != interim->n_ids)
    return FALSE;
  for (gsize i = 0; i < interim->n_ends; i++)
    if (interim->ends[i] > interim->nodes.len || interim->ends[i] <= (i ? interim->ends[i - 1] : 0))
      return FALSE;
  return TRUE;
}

PlInterim *
pl_interim_new (const Pl__StageDelta *delta, PlOrigin origin_end)
{
  const Pl__Interim *in = delta->interim;
  PlInterim *self = g_new0 (PlInterim, 1);

  self->strings = g_ptr_array_new_with_free_func (g_free);
  self->origin_end = origin_end;
  if (!in || !is_consistent (in))
    return self;

  self->complete = in->complete;
  self->count = in->n_ids;
  self->ids = g_memdup2 (in->ids, self->count * sizeof (guint32));
  self->rewrites = g_memdup2 (in->rewrites, self->count * sizeof (guint32));
  self->ends = g_memdup2 (in->ends, self->count * sizeof (guint32));
  self->nodes = g_memdup2 (in->nodes.data, in->nodes.len);
  for (gsize i = 0; self->count && i < delta->n_strings; i++)
    g_ptr_array_add (self->strings, g_strdup (delta->strings[i]));
  return self;
}

void
pl_interim_free (PlInterim *self)
{
  g_ptr_array_unref (self->strings);
  g_free (self->ids);
  g_free (self->rewrites);
  g_free (self->ends);
  g_free (self->nodes);
  g_free (self);
}

gboolean
pl_interim_covers (const PlInterim *self, guint rewrite)
{
  return rewrite < self->complete;
}

static PlNode *
decode (const PlInterim *self, gsize index)
{
  guint32 start = index ? self->ends[index - 1] : 0;
  Pl__Node *message = pl__node__unpack (NULL, self->ends[index] - start, self->nodes + start);
  PlNode *node = NULL;

  if (message && message->id == self->ids[index])
    node =
        pl_delta_decode_node (message, (char **) self->strings->pdata, self->strings->len, self->origin_end);
  if (message)
    pl__node__free_unpacked (message, NULL);
  return node;
}

PlNode *
pl_interim_find (const PlInterim *self, PlId id, guint first, guint end)
{
  gsize low = 0, high = self->count;

  while (low < high)
    {
      gsize middle = low + (high - low) / 2;

      if (self->ids[middle] < id || (self->ids[middle] == id && self->rewrites[middle] < end))
        low = middle + 1;
      else
        high = middle;
    }
  return low && self->ids[low - 1] == id && self->rewrites[low - 1] >= first ? decode (self, low - 1) : NULL;
}
