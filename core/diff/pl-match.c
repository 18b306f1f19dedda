#include "core/diff/pl-match-search.h"

struct PlMatch
{
  PlMatchGraph graphs[2];
  PlPairing pairing;
  guint n_changes;
};

static gboolean
are_partners (const PlMatch *self, const PlPairing *pairing, PlId before, PlId after)
{
  guint left = pl_structure_index (self->graphs[PL_BEFORE].structure, before);
  guint right = pl_structure_index (self->graphs[PL_AFTER].structure, after);

  return left == PL_INDEX_NONE || right == PL_INDEX_NONE ? left == right
                                                         : pairing->partners[PL_BEFORE][left] == right;
}

static gboolean
differs_from_partner (const PlMatch *self, const PlPairing *pairing, guint index)
{
  guint partner = pairing->partners[PL_AFTER][index];
  const PlMatchGraph *left = &self->graphs[PL_BEFORE], *right = &self->graphs[PL_AFTER];
  const PlNode *before = left->structure->nodes[partner], *after = right->structure->nodes[index];
  const PlTraits *a = &left->traits[partner], *b = &right->traits[index];

  if (a->content != b->content || (a->digest && b->digest && a->digest != b->digest)
      || before->n_operands != after->n_operands
      || !are_partners (self, pairing, before->scope, after->scope))
    return TRUE;
  for (guint i = 0; i < after->n_operands; i++)
    if (!are_partners (self, pairing, before->operands[i], after->operands[i]))
      return TRUE;
  return FALSE;
}

static guint
count_changes (const PlMatch *self, const PlPairing *pairing)
{
  guint count = 0;

  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < self->graphs[side].structure->n_nodes; i++)
      count += pairing->partners[side][i] == PL_INDEX_NONE
               || (side == PL_AFTER && differs_from_partner (self, pairing, i));
  return count;
}

static void
try_structure_first (PlMatch *self)
{
  PlPairing rival = pl_match_search (self->graphs, PL_STRUCTURE_FIRST);
  guint n_changes = count_changes (self, &rival);

  if (n_changes >= self->n_changes)
    {
      pl_pairing_clear (&rival);
      return;
    }
  pl_pairing_clear (&self->pairing);
  self->pairing = rival;
  self->n_changes = n_changes;
}

PlMatch *
pl_match_new (const PlLoadedStage *before, const Pl__Digests *before_digests, const PlLoadedStage *after,
              const Pl__Digests *after_digests)
{
  PlMatch *self = g_new0 (PlMatch, 1);

  pl_match_graph_init (&self->graphs[PL_BEFORE], before, after_digests ? before_digests : NULL);
  pl_match_graph_init (&self->graphs[PL_AFTER], after, before_digests ? after_digests : NULL);
  self->pairing = pl_match_search (self->graphs, PL_NAMES_FIRST);
  self->n_changes = count_changes (self, &self->pairing);
  if (self->n_changes)
    try_structure_first (self);
  return self;
}

void
pl_match_free (PlMatch *self)
{
  pl_match_graph_clear (&self->graphs[PL_BEFORE]);
  pl_match_graph_clear (&self->graphs[PL_AFTER]);
  pl_pairing_clear (&self->pairing);
  g_free (self);
}

const PlNode *
pl_match_get_partner (const PlMatch *self, PlSide side, PlId id)
{
  guint index = pl_structure_index (self->graphs[side].structure, id);
  guint partner = index == PL_INDEX_NONE ? index : self->pairing.partners[side][index];

  return partner == PL_INDEX_NONE ? NULL : self->graphs[!side].structure->nodes[partner];
}

gboolean
pl_match_is_changed (const PlMatch *self, PlId id)
{
  return pl_match_get_partner (self, PL_AFTER, id)
         && differs_from_partner (self, &self->pairing,
                                  pl_structure_index (self->graphs[PL_AFTER].structure, id));
}

guint64
pl_match_get_digest (const PlMatch *self, PlSide side, PlId id)
{
  guint index = pl_structure_index (self->graphs[side].structure, id);

  return index == PL_INDEX_NONE ? 0 : self->graphs[side].traits[index].digest;
}

guint
pl_match_count_changes (const PlMatch *self)
{
  return self->n_changes;
}
