/* Nodes that have a key to themselves on both sides are paired, and anchor the rest: each pair then looks at
 * its free neighbours, once by each of several keys, from the strictest to the loosest. */
#include "core/diff/pl-match-search.h"

/* Bounds the look at a neighbour's neighbours, since it may have any number. */
#define MAX_SECOND_STEPS 8

typedef enum
{
  BY_NAME = 1 << 0,
  BY_DIGEST = 1 << 1,
  BY_OP = 1 << 2,
  BY_CONTENT = 1 << 3,
  BY_SOURCES = 1 << 4, /* all that it is computed from */
  BY_RESULTS = 1 << 5, /* all that is computed from it */
  BY_AROUND = 1 << 6,
  BY_SCOPE = 1 << 7,

  /* Only for neighbours. */
  BY_SLOT = 1 << 8,
  BY_NEXT = 1 << 9,       /* what follows it, away from the pair */
  BY_BEHIND = 1 << 10,    /* the very nodes on the pair's side of it, if all are paired */
  LOOKING_PAST = 1 << 11, /* to get over a node that was inserted */
  GUESSING = 1 << 12,     /* nodes that nothing tells apart go in order */
} Key;

static const Key neighbour_keys[] = {
  BY_BEHIND | BY_CONTENT | BY_NEXT,
  BY_SLOT | BY_NAME | BY_AROUND,
  BY_SLOT | BY_AROUND,
  BY_BEHIND | BY_CONTENT,
  BY_SLOT | BY_CONTENT | BY_NEXT,
  BY_SLOT | BY_CONTENT,
  BY_SLOT | BY_OP | BY_NEXT,
  BY_CONTENT | LOOKING_PAST,
  BY_SLOT | BY_AROUND | GUESSING,
  BY_SLOT | BY_CONTENT | GUESSING,
  BY_SLOT | BY_OP,
  BY_SLOT | BY_NEXT,
};

typedef struct
{
  guint64 key;
  guint side, index;
} Candidate;

typedef struct
{
  guint index[2];
} Pair;

typedef struct
{
  const PlMatchGraph *graphs;
  PlPairing pairing;
  GArray *pairs;                               /* in the order in which they were made */
  guint n_seen[G_N_ELEMENTS (neighbour_keys)]; /* of those, for each key */
  GArray *guesses;                             /* Pair */
  guint n_guessed;
  GArray *candidates;
} Search;

static gboolean
is_free (const Search *self, guint side, guint index)
{
  return self->pairing.partners[side][index] == PL_INDEX_NONE;
}

static gboolean
join (Search *self, Pair pair)
{
  if (!is_free (self, PL_BEFORE, pair.index[PL_BEFORE]) || !is_free (self, PL_AFTER, pair.index[PL_AFTER]))
    return FALSE;
  self->pairing.partners[PL_BEFORE][pair.index[PL_BEFORE]] = pair.index[PL_AFTER];
  self->pairing.partners[PL_AFTER][pair.index[PL_AFTER]] = pair.index[PL_BEFORE];
  g_array_append_val (self->pairs, pair);
  return TRUE;
}

/* As an index of the side after. */
static guint
find_scope (const Search *self, guint side, guint index)
{
  const PlStructure *structure = self->graphs[side].structure;
  guint scope = pl_structure_index (structure, structure->nodes[index]->scope);

  return side == PL_BEFORE && scope != PL_INDEX_NONE ? self->pairing.partners[side][scope] : scope;
}

/* 0 if one of those neighbours is free, or there are too many to look at. */
static guint64
hash_partners (const Search *self, guint side, guint index, PlDirection direction)
{
  guint n_edges;
  const PlEdge *edges = pl_match_graph_get_edges (&self->graphs[side], index, direction, &n_edges);
  guint64 hash = 0;

  for (guint i = 0; n_edges <= MAX_SECOND_STEPS && i < n_edges; i++)
    {
      if (is_free (self, side, edges[i].node))
        return 0;
      hash += pl_hash_mix (side == PL_AFTER ? edges[i].node : self->pairing.partners[side][edges[i].node],
                           edges[i].slot);
    }
  return hash;
}

static void
offer (Search *self, Key key, guint side, PlEdge edge, PlDirection direction)
{
  const PlTraits *traits = &self->graphs[side].traits[edge.node];
  guint64 behind = key & BY_BEHIND ? hash_partners (self, side, edge.node, !direction) : 0;
  /* In the order of the bits of Key. */
  const guint64 parts[] = { traits->name,
                            traits->digest,
                            traits->op,
                            traits->content,
                            traits->beyond[PL_TO_OPERANDS],
                            traits->beyond[PL_TO_USERS],
                            traits->around,
                            key & BY_SCOPE ? find_scope (self, side, edge.node) : 0,
                            edge.slot,
                            traits->next[direction],
                            behind };
  Candidate candidate = { 0, side, edge.node };

  if ((key & BY_NAME && !traits->name) || (key & BY_DIGEST && !traits->digest)
      || (key & BY_BEHIND && !behind))
    return;
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    if (key & 1U << i)
      candidate.key = pl_hash_mix (candidate.key, parts[i]);
  g_array_append_val (self->candidates, candidate);
}

static int
compare_candidates (gconstpointer left, gconstpointer right)
{
  const Candidate *a = left, *b = right;

  if (a->key != b->key)
    return a->key < b->key ? -1 : 1;
  if (a->side != b->side)
    return a->side < b->side ? -1 : 1;
  return (a->index > b->index) - (a->index < b->index);
}

/* Returns how many differ: a node is offered once for each edge that leads to it. */
static guint
sort_candidates (GArray *candidates)
{
  Candidate *all = (Candidate *) candidates->data;
  guint count = 0;

  g_array_sort (candidates, compare_candidates);
  for (guint i = 0; i < candidates->len; i++)
    if (count == 0 || compare_candidates (&all[count - 1], &all[i]) != 0)
      all[count++] = all[i];
  return count;
}

static void
pair_candidates (Search *self, Key key)
{
  guint count = sort_candidates (self->candidates);
  const Candidate *all = (const Candidate *) self->candidates->data;

  for (guint start = 0, end = 0; start < count; start = end)
    {
      guint n_before = 0;

      for (; end < count && all[end].key == all[start].key; end++)
        n_before += all[end].side == PL_BEFORE;
      for (guint i = 0; i < n_before && start + n_before + i < end; i++)
        {
          Pair pair = { { all[start + i].index, all[start + n_before + i].index } };

          if (key & GUESSING)
            g_array_append_val (self->guesses, pair);
          else if (end - start == 2)
            join (self, pair);
        }
    }
  g_array_set_size (self->candidates, 0);
}

static void
pair_everywhere (Search *self, Key key)
{
  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < self->graphs[side].structure->n_nodes; i++)
      if (is_free (self, side, i))
        offer (self, key, side, (PlEdge) { i }, PL_TO_USERS);
  pair_candidates (self, key);
}

static void
offer_neighbours (Search *self, Key key, guint side, guint index, PlDirection direction)
{
  guint n_edges, n_further;
  const PlEdge *edges = pl_match_graph_get_edges (&self->graphs[side], index, direction, &n_edges);

  for (guint i = 0; i < n_edges; i++)
    {
      const PlEdge *further;

      if (!is_free (self, side, edges[i].node))
        continue;
      offer (self, key, side, edges[i], direction);
      further = pl_match_graph_get_edges (&self->graphs[side], edges[i].node, direction, &n_further);
      for (guint k = 0; key & LOOKING_PAST && k < MIN (n_further, MAX_SECOND_STEPS); k++)
        if (is_free (self, side, further[k].node))
          offer (self, key, side, further[k], direction);
    }
}

static void
pair_neighbours (Search *self, Pair pair, Key key)
{
  for (PlDirection direction = 0; direction < PL_N_DIRECTIONS; direction++)
    {
      offer_neighbours (self, key, PL_BEFORE, pair.index[PL_BEFORE], direction);
      if (self->candidates->len == 0)
        continue;
      offer_neighbours (self, key, PL_AFTER, pair.index[PL_AFTER], direction);
      pair_candidates (self, key);
    }
}

/* One at a time, since what follows from a guess is more certain than the next guess. */
static gboolean
take_guess (Search *self)
{
  while (self->n_guessed < self->guesses->len)
    if (join (self, g_array_index (self->guesses, Pair, self->n_guessed++)))
      return TRUE;
  return FALSE;
}

/* A looser key gets its turn only when the stricter ones have seen every pair. */
static void
spread (Search *self)
{
  for (guint level = 0; level < G_N_ELEMENTS (neighbour_keys);)
    {
      guint n_pairs = self->pairs->len;
      gboolean has_guessed = neighbour_keys[level] & GUESSING && take_guess (self);

      if (!has_guessed && self->n_seen[level] == n_pairs)
        level++;
      else if (!has_guessed)
        pair_neighbours (self, g_array_index (self->pairs, Pair, self->n_seen[level]++),
                         neighbour_keys[level]);
      if (self->pairs->len > n_pairs)
        level = 0;
    }
}

/* The free nodes with that operator, in the order of their declaration. */
static GArray *
list_ports (const Search *self, guint side, const PlOp *op)
{
  const PlStructure *structure = self->graphs[side].structure;
  GArray *ports = g_array_new (FALSE, FALSE, sizeof (guint));

  for (PlId id = 1; id < structure->id_end; id++)
    {
      guint index = pl_structure_index (structure, id);

      if (index != PL_INDEX_NONE && structure->nodes[index]->op == op && is_free (self, side, index))
        g_array_append_val (ports, index);
    }
  return ports;
}

/* Callers know inputs and outputs by name or position. By structure, x − y would be the same as y − x. */
static void
pair_ports (Search *self, const char *op)
{
  for (gboolean by_name = TRUE;; by_name = FALSE)
    {
      g_autoptr (GArray) before = list_ports (self, PL_BEFORE, pl_op_intern (op));
      g_autoptr (GArray) after = list_ports (self, PL_AFTER, pl_op_intern (op));
      const GArray *ports[] = { before, after };

      for (guint i = 0; !by_name && before->len == after->len && i < after->len; i++)
        join (self, (Pair) { { g_array_index (before, guint, i), g_array_index (after, guint, i) } });
      if (!by_name)
        return;
      for (guint side = 0; side < 2; side++)
        for (guint i = 0; i < ports[side]->len; i++)
          offer (self, BY_NAME, side, (PlEdge) { g_array_index (ports[side], guint, i) }, PL_TO_USERS);
      pair_candidates (self, BY_NAME);
    }
}

static void
pair_by_names (Search *self)
{
  pair_everywhere (self, BY_NAME | BY_CONTENT);
  pair_everywhere (self, BY_NAME | BY_SOURCES);
  pair_everywhere (self, BY_NAME | BY_OP);
}

static void
pair_by_structure (Search *self)
{
  pair_everywhere (self, BY_DIGEST | BY_CONTENT);
  pair_everywhere (self, BY_SOURCES | BY_RESULTS);
  pair_everywhere (self, BY_SOURCES);
  pair_everywhere (self, BY_RESULTS);
  pair_everywhere (self, BY_AROUND);
}

/* Marks both ends of each edge of the side after that the side before has too. */
static guint8 *
find_connected (const Search *self)
{
  const guint *partners = self->pairing.partners[PL_AFTER];
  guint8 *connected = g_new0 (guint8, self->graphs[PL_AFTER].structure->n_nodes + 1);
  g_autofree guint *user_of = pl_indices_new (self->graphs[PL_BEFORE].structure->n_nodes);

  for (guint i = 0; i < self->pairs->len; i++)
    {
      const guint *index = g_array_index (self->pairs, Pair, i).index;
      guint n_edges;
      const PlEdge *edges =
          pl_match_graph_get_edges (&self->graphs[PL_BEFORE], index[PL_BEFORE], PL_TO_OPERANDS, &n_edges);

      for (guint k = 0; k < n_edges; k++)
        user_of[edges[k].node] = i;
      edges = pl_match_graph_get_edges (&self->graphs[PL_AFTER], index[PL_AFTER], PL_TO_OPERANDS, &n_edges);
      for (guint k = 0; k < n_edges; k++)
        if (partners[edges[k].node] != PL_INDEX_NONE && user_of[partners[edges[k].node]] == i)
          connected[edges[k].node] = connected[index[PL_AFTER]] = TRUE;
    }
  return connected;
}

/* A Relu that goes here and another that comes there are not one node that has changed. */
static void
part_strangers (Search *self)
{
  g_autofree guint8 *connected = find_connected (self);

  for (guint i = 0; i < self->pairs->len; i++)
    {
      const guint *index = g_array_index (self->pairs, Pair, i).index;
      const PlTraits *a = &self->graphs[PL_BEFORE].traits[index[PL_BEFORE]],
                     *b = &self->graphs[PL_AFTER].traits[index[PL_AFTER]];
      gboolean is_input = self->graphs[PL_AFTER].structure->roles[index[PL_AFTER]] & PL_ROLE_INPUT;

      if (connected[index[PL_AFTER]] || is_input || (a->name && a->name == b->name) || a->around == b->around
          || a->beyond[PL_TO_USERS] == b->beyond[PL_TO_USERS] || (a->digest && a->digest == b->digest))
        continue;
      for (guint side = 0; side < 2; side++)
        self->pairing.partners[side][index[side]] = PL_INDEX_NONE;
    }
}

PlPairing
pl_match_search (const PlMatchGraph graphs[2], PlMatchOrder order)
{
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (Pair));
  g_autoptr (GArray) guesses = g_array_new (FALSE, FALSE, sizeof (Pair));
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  Search search = { .graphs = graphs, .pairs = pairs, .guesses = guesses, .candidates = candidates };

  for (guint side = 0; side < 2; side++)
    search.pairing.partners[side] = pl_indices_new (graphs[side].structure->n_nodes);
  pair_ports (&search, "Input");
  pair_ports (&search, "Output");
  if (order == PL_NAMES_FIRST)
    pair_by_names (&search);
  pair_by_structure (&search);
  spread (&search);

  /* Left are nodes whose operator changed, and parts that no pair leads to. */
  pair_by_names (&search);
  pair_everywhere (&search, BY_NAME);
  spread (&search);
  pair_everywhere (&search, BY_AROUND | BY_SCOPE | GUESSING);
  pair_everywhere (&search, BY_CONTENT | BY_SCOPE | GUESSING);
  spread (&search);
  part_strangers (&search);
  return search.pairing;
}

void
pl_pairing_clear (PlPairing *self)
{
  g_free (self->partners[PL_BEFORE]);
  g_free (self->partners[PL_AFTER]);
}
