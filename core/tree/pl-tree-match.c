/* Follows a selection from one stage's tree into another's. */
#include "core/tree/pl-tree-private.h"

/* How far a node with no counterpart, such as a weight that was folded, is followed through its users. */
#define MAX_STEPS 8

/* Counted by paths through the unions, which is exact unless a source was merged in twice. */
typedef struct
{
  float wanted, all;
} Overlap;

static Overlap *
measure_overlaps (const PlOrigins *origins, const guint32 *sources, guint n_wanted)
{
  guint n_sources = pl_origins_get_n_sources (origins);
  Overlap *overlaps = g_new0 (Overlap, pl_origins_get_end (origins));

  for (guint i = 0; i < n_sources; i++)
    overlaps[i + 1].all = 1;
  for (guint i = 0; i < n_wanted; i++)
    if (sources[i] < n_sources)
      overlaps[sources[i] + 1].wanted = 1;
  for (PlOrigin origin = n_sources + 1; origin < pl_origins_get_end (origins); origin++)
    {
      const PlOrigin *pair = pl_origins_get_pairs (origins, origin);

      overlaps[origin].wanted = MIN (overlaps[pair[0]].wanted + overlaps[pair[1]].wanted, (float) n_wanted);
      overlaps[origin].all = MIN (overlaps[pair[0]].all + overlaps[pair[1]].all, (float) n_sources);
    }
  return overlaps;
}

/* What is sought. Only the sources are required. */
typedef struct
{
  const guint32 *sources;
  guint n_sources;
  const PlOp *op;
  const char *kernel;
  gboolean is_constant;
} Wanted;

/* Being the same sort of thing and in the same kernel count for more than the closest origins. */
static float
score (const PlTree *self, guint index, const Wanted *wanted, Overlap overlap)
{
  const PlNode *node = self->structure->nodes[index];
  const PlNode *kernel = wanted->kernel ? pl_loaded_stage_get_kernel (self->stage, node) : NULL;
  guint8 roles = self->structure->roles[index];
  float points = overlap.wanted / (overlap.all + (float) wanted->n_sources - overlap.wanted);

  points += ((roles & PL_ROLE_CONSTANT) != 0) == wanted->is_constant ? 4 : 0;
  points += kernel && g_str_equal (kernel->label, wanted->kernel) ? 2 : 0;
  points += node->op == wanted->op ? 0.25f : 0;
  return points + (roles & PL_ROLE_LEAF && !self->stage->is_listing ? 0 : 0.125f);
}

static guint
find_by_origin (const PlTree *self, const Wanted *wanted)
{
  g_autofree Overlap *overlaps = measure_overlaps (self->stage->origins, wanted->sources, wanted->n_sources);
  guint best = PL_ROW_NONE;
  float best_points = 0;

  for (guint i = 0; i < self->structure->n_nodes; i++)
    {
      Overlap overlap = overlaps[self->origins[i]];
      float points =
          overlap.wanted > 0 && self->row_of[i] != PL_ROW_NONE ? score (self, i, wanted, overlap) : -1;

      if (points > best_points || (points == best_points && self->row_of[i] < best))
        {
          best = self->row_of[i];
          best_points = points;
        }
    }
  return best;
}

static guint
find_kernel (const PlTree *self, const PlNode *kernel)
{
  const PlNode *found = kernel ? pl_loaded_stage_find_kernel (self->stage, kernel->label, NULL) : NULL;

  return found ? pl_tree_find (self, found->id) : PL_ROW_NONE;
}

static guint
find_node (const PlTree *self, const PlTree *other, const PlNode *node)
{
  const PlNode *same = pl_stage_get (self->stage->nodes, node->id),
               *kernel = pl_loaded_stage_get_kernel (other->stage, node);
  gboolean stands_for_kernel = kernel && (kernel == node || pl_node_is (node, "Call"));
  g_autoptr (GArray) sources = NULL;
  guint row;

  /* A listing is numbered on its own, so there an equal id may be chance. */
  if (same && (same->op == node->op || !(self->stage->is_listing || other->stage->is_listing)))
    return pl_tree_find (self, node->id);
  if (stands_for_kernel && (row = find_kernel (self, kernel)) != PL_ROW_NONE)
    return row;

  sources = pl_loaded_stage_get_sources (other->stage, node);
  row = find_by_origin (self, &(Wanted) { (const guint32 *) sources->data, sources->len, node->op,
                                          kernel ? kernel->label : NULL, pl_node_is (node, "Const") });
  return row != PL_ROW_NONE ? row : find_kernel (self, kernel);
}

static guint
find_module (const PlTree *self, const PlTree *other, guint row)
{
  guint64 key = pl_tree_get_key (other, row);

  for (guint i = 0; i < self->headings->len; i++)
    if (pl_tree_get_key (self, g_array_index (self->headings, PlHeading, i).row) == key)
      return g_array_index (self->headings, PlHeading, i).row;
  return PL_ROW_NONE;
}

guint
pl_tree_find_corresponding (const PlTree *self, const PlTree *other, guint row)
{
  guint found = PL_ROW_NONE, index;

  /* A heading is never empty, so a node follows it. */
  for (; pl_tree_get_row (other, row)->kind == PL_ROW_MODULE; row++)
    if ((found = find_module (self, other, row)) != PL_ROW_NONE)
      return found;

  index = pl_structure_index (other->structure, pl_tree_get_row (other, row)->id);
  for (guint step = 0; found == PL_ROW_NONE && index != PL_INDEX_NONE && step < MAX_STEPS; step++)
    {
      found = find_node (self, other, other->structure->nodes[index]);
      index = pl_structure_first_user (other->structure, index);
    }
  return found;
}

guint
pl_tree_find_source (const PlTree *self, guint source)
{
  return find_by_origin (self, &(Wanted) { &source, 1 });
}
