#include "core/ir/pl-stage.h"

#include "core/pl-error.h"

#include <glib/gi18n.h>

#define CHUNK_SIZE 128u

typedef struct
{
  gatomicrefcount refs;
  const PlNode *nodes[CHUNK_SIZE];
} Chunk;

struct PlStage
{
  gatomicrefcount refs;
  guint n_nodes;
  GPtrArray *chunks; /* NULL where no id is in use */
};

static void
chunk_unref (gpointer data)
{
  Chunk *chunk = data;

  if (!chunk || !g_atomic_ref_count_dec (&chunk->refs))
    return;
  for (guint i = 0; i < CHUNK_SIZE; i++)
    pl_node_unref (chunk->nodes[i]);
  g_free (chunk);
}

static Chunk *
get_chunk (const PlStage *self, guint index)
{
  return index < self->chunks->len ? self->chunks->pdata[index] : NULL;
}

PlStage *
pl_stage_new (void)
{
  PlStage *self = g_new0 (PlStage, 1);

  g_atomic_ref_count_init (&self->refs);
  self->chunks = g_ptr_array_new_with_free_func (chunk_unref);
  return self;
}

PlStage *
pl_stage_fork (const PlStage *self)
{
  PlStage *fork = pl_stage_new ();

  fork->n_nodes = self->n_nodes;
  for (guint i = 0; i < self->chunks->len; i++)
    {
      Chunk *chunk = get_chunk (self, i);

      if (chunk)
        g_atomic_ref_count_inc (&chunk->refs);
      g_ptr_array_add (fork->chunks, chunk);
    }
  return fork;
}

PlStage *
pl_stage_ref (PlStage *self)
{
  g_atomic_ref_count_inc (&self->refs);
  return self;
}

void
pl_stage_unref (PlStage *self)
{
  if (!g_atomic_ref_count_dec (&self->refs))
    return;
  g_ptr_array_unref (self->chunks);
  g_free (self);
}

const PlNode *
pl_stage_get (const PlStage *self, PlId id)
{
  const Chunk *chunk = get_chunk (self, id / CHUNK_SIZE);

  return chunk ? chunk->nodes[id % CHUNK_SIZE] : NULL;
}

guint
pl_stage_get_n_nodes (const PlStage *self)
{
  return self->n_nodes;
}

PlId
pl_stage_get_id_end (const PlStage *self)
{
  return self->chunks->len * CHUNK_SIZE;
}

static Chunk *
own_chunk (PlStage *self, guint index)
{
  Chunk *shared = get_chunk (self, index);
  Chunk *chunk;

  if (shared && g_atomic_ref_count_compare (&shared->refs, 1))
    return shared;

  chunk = g_new0 (Chunk, 1);
  g_atomic_ref_count_init (&chunk->refs);
  for (guint i = 0; shared && i < CHUNK_SIZE; i++)
    if (shared->nodes[i])
      chunk->nodes[i] = pl_node_ref (shared->nodes[i]);
  chunk_unref (shared);
  if (index >= self->chunks->len)
    g_ptr_array_set_size (self->chunks, (int) index + 1);
  self->chunks->pdata[index] = chunk;
  return chunk;
}

static void
set_slot (PlStage *self, PlId id, const PlNode *node)
{
  const PlNode **slot = &own_chunk (self, id / CHUNK_SIZE)->nodes[id % CHUNK_SIZE];

  self->n_nodes += (guint) ((node != NULL) - (*slot != NULL));
  pl_node_unref (*slot);
  *slot = node;
}

void
pl_stage_put (PlStage *self, const PlNode *node)
{
  g_assert (node->id != PL_ID_NONE && node->id < PL_ID_LIMIT);
  set_slot (self, node->id, node);
}

void
pl_stage_remove (PlStage *self, PlId id)
{
  if (pl_stage_get (self, id))
    set_slot (self, id, NULL);
}

void
pl_stage_compare (const PlStage *before, const PlStage *after, PlStageDifferenceFunc func, gpointer data)
{
  for (guint index = 0; index < MAX (before->chunks->len, after->chunks->len); index++)
    {
      const Chunk *a = get_chunk (before, index), *b = get_chunk (after, index);

      for (guint i = 0; a != b && i < CHUNK_SIZE; i++)
        {
          const PlNode *old = a ? a->nodes[i] : NULL, *now = b ? b->nodes[i] : NULL;

          if (old != now)
            func (old, now, data);
        }
    }
}

GArray *
pl_stage_sort (const PlStage *self)
{
  typedef struct
  {
    const PlNode *node;
    guint next;
  } Visit;

  PlId end = pl_stage_get_id_end (self);
  GArray *order = g_array_sized_new (FALSE, FALSE, sizeof (PlId), self->n_nodes);
  g_autofree Visit *stack = g_new (Visit, self->n_nodes + 1);
  g_autofree guint8 *seen = g_new0 (guint8, end + 1);
  guint depth = 0;

  for (PlId id = 1; id < end; id++)
    {
      if (seen[id] || !pl_stage_get (self, id))
        continue;
      seen[id] = TRUE;
      stack[depth++] = (Visit) { pl_stage_get (self, id), 0 };
      while (depth)
        {
          Visit *top = &stack[depth - 1];
          const PlNode *operand;

          if (top->next == top->node->n_operands)
            {
              g_array_append_val (order, top->node->id);
              depth--;
              continue;
            }
          operand = pl_stage_get (self, top->node->operands[top->next++]);
          if (operand && !seen[operand->id])
            {
              seen[operand->id] = TRUE;
              stack[depth++] = (Visit) { operand, 0 };
            }
        }
    }
  return order;
}

gboolean
pl_stage_verify (const PlStage *self, GError **error)
{
  g_autoptr (GArray) order = pl_stage_sort (self);

  return pl_stage_verify_sorted (self, order, error);
}

gboolean
pl_stage_verify_sorted (const PlStage *self, const GArray *order, GError **error)
{
  g_autofree guint8 *defined = g_new0 (guint8, pl_stage_get_id_end (self) + 1);

  for (guint i = 0; i < order->len; i++)
    {
      const PlNode *node = pl_stage_get (self, g_array_index (order, PlId, i));

      for (guint k = 0; k < node->n_operands; k++)
        {
          PlId operand = node->operands[k];

          if (operand == PL_ID_NONE || (pl_stage_get (self, operand) && defined[operand]))
            continue;
          g_set_error (error, PL_ERROR, PL_ERROR_COMPILE,
                       pl_stage_get (self, operand) ? _ ("[%u] %s is part of a cycle through [%u].")
                                                    : _ ("[%u] %s reads [%u], which does not exist."),
                       node->id, node->op->name, operand);
          return FALSE;
        }
      if (node->scope != PL_ID_NONE && !pl_stage_get (self, node->scope))
        {
          g_set_error (error, PL_ERROR, PL_ERROR_COMPILE,
                       _ ("[%u] %s lies in the region [%u], which does not exist."), node->id, node->op->name,
                       node->scope);
          return FALSE;
        }
      defined[node->id] = TRUE;
    }
  return TRUE;
}
