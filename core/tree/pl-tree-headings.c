/* Decides which modules deserve a heading. */
#include "core/tree/pl-tree-private.h"

/* A smaller module, such as a convolution with its batch norm, reads better as part of its parent. */
#define MIN_SOURCES 4
#define MIN_NODES 2

typedef struct
{
  guint sources, nodes; /* with those of the modules inside */
  gboolean is_wrapper;  /* all its nodes lie in one child that has a heading */
} Tally;

guint
pl_tree_module_of (const PlTree *self, guint index)
{
  gint64 source = pl_origins_first (self->stage->origins, self->structure->nodes[index]->origin);

  return source < 0 ? PL_INDEX_NONE : self->modules->of_source[source];
}

/* A region that something uses is counted through its owner or its calls. */
static gboolean
is_top_level_work (const PlStructure *structure, guint index)
{
  if (structure->nodes[index]->scope != PL_ID_NONE || structure->roles[index] & PL_ROLE_LEAF)
    return FALSE;
  return !(structure->roles[index] & PL_ROLE_REGION) || pl_structure_count_users (structure, index) == 0;
}

static void
count_work (const PlTree *self, Tally *tallies)
{
  const PlOrigins *origins = self->stage->origins;
  guint n_sources = pl_origins_get_n_sources (origins);
  g_autofree guint8 *present = g_new0 (guint8, pl_origins_get_end (origins));

  for (guint i = 0; i < self->structure->n_nodes; i++)
    if (is_top_level_work (self->structure, i) && pl_tree_module_of (self, i) != PL_INDEX_NONE)
      {
        tallies[pl_tree_module_of (self, i)].nodes++;
        present[self->structure->nodes[i]->origin] = TRUE;
      }
  for (PlOrigin origin = pl_origins_get_end (origins) - 1; origin > n_sources; origin--)
    if (present[origin])
      {
        const PlOrigin *pair = pl_origins_get_pairs (origins, origin);

        present[pair[0]] = present[pair[1]] = TRUE;
      }
  for (guint source = 0; source < n_sources; source++)
    tallies[self->modules->of_source[source]].sources += present[source + 1];
}

static gboolean
is_large (const Tally *tally)
{
  return tally->sources >= MIN_SOURCES && tally->nodes >= MIN_NODES;
}

guint *
pl_tree_choose_headings (const PlTree *self)
{
  const PlModule *modules = self->modules->modules;
  guint n_modules = self->modules->n_modules;
  g_autofree Tally *tallies = g_new0 (Tally, n_modules);
  guint *headings = g_new0 (guint, n_modules);

  count_work (self, tallies);
  for (guint i = n_modules - 1; i > 0; i--)
    {
      tallies[modules[i].parent].sources += tallies[i].sources;
      tallies[modules[i].parent].nodes += tallies[i].nodes;
    }
  for (guint i = 1; i < n_modules; i++)
    if (is_large (&tallies[i]) && tallies[i].nodes == tallies[modules[i].parent].nodes)
      tallies[modules[i].parent].is_wrapper = TRUE;
  for (guint i = 1; i < n_modules; i++)
    headings[i] = is_large (&tallies[i]) && !tallies[i].is_wrapper ? i : headings[modules[i].parent];
  return headings;
}
