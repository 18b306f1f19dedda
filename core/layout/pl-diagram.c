#include "core/layout/pl-diagram-private.h"

#include <math.h>
#include <string.h>

#define MAX_OUTSIDE_BOXES 200
#define MAX_OUTSIDE_USERS 3 /* of one value */
#define MAX_EDGES 8000
#define MAX_NESTING 64

enum
{
  IN_REGION = 1 << 0,
  INSIDE = 1 << 1,
  OUTSIDE = 1 << 2,
};

typedef struct
{
  guint from, to;
} Flow;

typedef struct
{
  PlDiagram *diagram;
  const PlStructure *structure;
  guint *hosts;  /* by node index: the node that would show it, or PL_INDEX_NONE */
  guint8 *flags; /* by node index */
  GArray *flows; /* between hosts; a pair may repeat */
} Builder;

const char *
pl_diagram_get_module (const PlLoadedStage *stage, const PlNode *node)
{
  gint64 source = pl_origins_first (stage->origins, node->origin);

  return source < 0 ? "" : stage->model->sources[source]->module;
}

gboolean
pl_module_contains (const char *module, const char *inner)
{
  gsize length = strlen (module);

  return length == 0 || (strncmp (module, inner, length) == 0 && (!inner[length] || inner[length] == '.'));
}

gboolean
pl_diagram_is_weight (const PlStructure *structure, guint index)
{
  return structure->roles[index] & PL_ROLE_LEAF && pl_structure_count_users (structure, index) > 0
         && (structure->roles[index] & PL_ROLE_CONSTANT
             || pl_node_find_attr (structure->nodes[index], "value"));
}

/* The member of the shown region that holds the node at @index, or PL_INDEX_NONE. */
static guint
find_holder (const Builder *self, guint index)
{
  const PlStructure *structure = self->structure;

  for (guint depth = 0; depth < MAX_NESTING && index != PL_INDEX_NONE; depth++)
    {
      guint scope = pl_structure_index (structure, structure->nodes[index]->scope);

      if (structure->nodes[index]->scope == self->diagram->region)
        return index;
      if (scope == PL_INDEX_NONE || structure->roles[scope] & PL_ROLE_KERNEL)
        break;
      index = pl_structure_first_user (structure, scope);
    }
  return PL_INDEX_NONE;
}

/* Loops and blocks only list statements, and a line of assembly names no operands: neither has data flow. */
static gboolean
takes_part (const Builder *self, guint index)
{
  const PlStructure *structure = self->structure;

  if (structure->roles[index] & PL_ROLE_SEQUENCE || pl_diagram_is_weight (structure, index))
    return FALSE;
  return !pl_tree_get_stage (self->diagram->tree)->is_listing || structure->nodes[index]->n_operands > 0
         || pl_structure_count_users (structure, index) > 1;
}

/* Returns whether the region has anything to show. */
static gboolean
find_hosts (Builder *self)
{
  gboolean has_members = FALSE;

  for (guint i = 0; i < self->structure->n_nodes; i++)
    {
      guint holder = find_holder (self, i), host = holder == PL_INDEX_NONE ? i : holder;

      self->hosts[i] = takes_part (self, host) ? host : PL_INDEX_NONE;
      if (holder == i && self->hosts[i] == i
          && pl_tree_find (self->diagram->tree, self->structure->nodes[i]->id) != PL_ROW_NONE)
        {
          self->flags[i] = IN_REGION;
          has_members = TRUE;
        }
    }
  return has_members;
}

static PlId
find_first_kernel (const Builder *self)
{
  const PlStructure *structure = self->structure;

  for (guint i = 0; i < structure->n_nodes; i++)
    if (structure->roles[i] & PL_ROLE_KERNEL
        && pl_tree_find (self->diagram->tree, structure->nodes[i]->id) != PL_ROW_NONE)
      return structure->nodes[i]->id;
  return PL_ID_NONE;
}

static void
find_flows (Builder *self)
{
  const PlStructure *structure = self->structure;

  for (guint i = 0; i < structure->n_nodes; i++)
    for (guint k = 0; self->hosts[i] != PL_INDEX_NONE && k < structure->nodes[i]->n_operands; k++)
      {
        guint operand = pl_structure_index (structure, structure->nodes[i]->operands[k]);
        Flow flow = { operand == PL_INDEX_NONE ? operand : self->hosts[operand], self->hosts[i] };

        if (flow.from < flow.to && (self->flags[flow.from] || self->flags[flow.to]))
          g_array_append_val (self->flows, flow);
      }
}

/* A weight is shown by its first user. */
static guint
find_host (const Builder *self, guint index)
{
  if (index != PL_INDEX_NONE && pl_diagram_is_weight (self->structure, index))
    index = pl_structure_first_user (self->structure, index);
  return index == PL_INDEX_NONE ? index : self->hosts[index];
}

/* Flows are in the execution order of their users, so one pass settles every distance. */
static void
mark_within (Builder *self, guint focus, guint steps, gboolean towards_users)
{
  g_autofree guint *distances = pl_indices_new (self->structure->n_nodes);

  distances[focus] = 0;
  for (guint i = 0, n = self->flows->len; i < n; i++)
    {
      const Flow *flow = &g_array_index (self->flows, Flow, towards_users ? i : n - 1 - i);
      guint near = towards_users ? flow->from : flow->to, far = towards_users ? flow->to : flow->from;

      if (distances[near] < steps && self->flags[far] & IN_REGION)
        {
          distances[far] = MIN (distances[far], distances[near] + 1);
          self->flags[far] |= INSIDE;
        }
    }
}

static void
mark_wanted (Builder *self, const PlDiagramPart *part, guint focus)
{
  const PlLoadedStage *stage = pl_tree_get_stage (self->diagram->tree);
  const char *module = part->is_neighbourhood ? NULL : part->module;

  if (part->is_neighbourhood && focus != PL_INDEX_NONE && self->flags[focus])
    {
      self->flags[focus] |= INSIDE;
      mark_within (self, focus, part->input_steps, FALSE);
      mark_within (self, focus, part->user_steps, TRUE);
      return;
    }
  for (guint i = 0; i < self->structure->n_nodes; i++)
    if (self->flags[i]
        && (!module || i == focus
            || pl_module_contains (module, pl_diagram_get_module (stage, self->structure->nodes[i]))))
      self->flags[i] |= INSIDE;
}

static void
keep_around (Builder *self, guint focus)
{
  PlDiagram *diagram = self->diagram;
  guint n_before = 0, first, seen = 0;

  for (guint i = 0; i < self->structure->n_nodes; i++)
    if (self->flags[i] & INSIDE)
      {
        diagram->n_wanted++;
        n_before += focus != PL_INDEX_NONE && i < focus;
      }
  diagram->n_inside = MIN (diagram->n_wanted, PL_DIAGRAM_MAX_BOXES);
  first = MIN (n_before - MIN (n_before, diagram->n_inside / 2), diagram->n_wanted - diagram->n_inside);
  for (guint i = 0; i < self->structure->n_nodes; i++)
    if (self->flags[i] & INSIDE)
      {
        if (seen < first || seen >= first + diagram->n_inside)
          self->flags[i] = IN_REGION;
        seen++;
      }
}

static void
mark_outside (Builder *self)
{
  g_autofree guint8 *n_users = g_new0 (guint8, self->structure->n_nodes + 1);

  for (guint i = 0, count = 0; i < self->flows->len && count < MAX_OUTSIDE_BOXES; i++)
    {
      const Flow *flow = &g_array_index (self->flows, Flow, i);
      gboolean leaves = self->flags[flow->from] & INSIDE;
      guint inner = leaves ? flow->from : flow->to, outer = leaves ? flow->to : flow->from;

      if (!(self->flags[inner] & INSIDE) || self->flags[outer] & (INSIDE | OUTSIDE)
          || (leaves && n_users[inner] == MAX_OUTSIDE_USERS))
        continue;
      self->flags[outer] |= OUTSIDE;
      n_users[inner] += leaves ? 1 : 0;
      count++;
    }
}

static void
make_boxes (Builder *self)
{
  PlDiagram *diagram = self->diagram;

  diagram->boxes = g_new0 (PlBox, diagram->n_inside + MAX_OUTSIDE_BOXES);
  diagram->box_of = pl_indices_new (self->structure->n_nodes);
  for (guint i = 0; i < self->structure->n_nodes; i++)
    if (self->flags[i] & (INSIDE | OUTSIDE))
      {
        diagram->boxes[diagram->n_boxes] =
            (PlBox) { self->structure->nodes[i], .is_outside = !(self->flags[i] & INSIDE) };
        diagram->box_of[i] = diagram->n_boxes++;
      }
  for (guint i = 0; i < self->structure->n_nodes; i++)
    {
      guint host = find_host (self, i);

      if (host != PL_INDEX_NONE)
        diagram->box_of[i] = diagram->box_of[host];
    }
}

static void
add_edges (Builder *self)
{
  PlDiagram *diagram = self->diagram;
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->flows->len && g_hash_table_size (seen) < MAX_EDGES; i++)
    {
      const Flow *flow = &g_array_index (self->flows, Flow, i);
      guint from = diagram->box_of[flow->from], to = diagram->box_of[flow->to];

      if (from < to && to != PL_BOX_NONE && (self->flags[flow->from] | self->flags[flow->to]) & INSIDE
          && g_hash_table_add (seen, GUINT_TO_POINTER (from * diagram->n_boxes + to)))
        pl_layered_add_edge (diagram->layout, from, to);
    }
}

PlDiagram *
pl_diagram_new (PlTree *tree, const PlDiagramPart *part)
{
  const PlStructure *structure = pl_tree_get_structure (tree);
  g_autofree guint *hosts = pl_indices_new (structure->n_nodes);
  g_autofree guint8 *flags = g_new0 (guint8, structure->n_nodes + 1);
  g_autoptr (GArray) flows = g_array_new (FALSE, FALSE, sizeof (Flow));
  PlDiagram *self = g_new0 (PlDiagram, 1);
  Builder builder = { self, structure, hosts, flags, flows };
  guint focus;

  self->tree = pl_tree_ref (tree);
  self->region = part->region;
  self->layout = pl_layered_new ();
  self->strings = g_string_chunk_new (4096);
  if (!find_hosts (&builder) && !self->region)
    {
      self->region = find_first_kernel (&builder);
      find_hosts (&builder);
    }
  find_flows (&builder);
  focus = find_host (&builder, pl_structure_index (structure, part->focus));
  mark_wanted (&builder, part, focus);
  keep_around (&builder, focus);
  mark_outside (&builder);
  make_boxes (&builder);
  pl_diagram_label_boxes (self);
  add_edges (&builder);
  pl_layered_arrange (self->layout);
  return self;
}

void
pl_diagram_free (PlDiagram *self)
{
  pl_tree_unref (self->tree);
  pl_layered_free (self->layout);
  g_string_chunk_free (self->strings);
  g_free (self->boxes);
  g_free (self->box_of);
  g_free (self);
}

guint
pl_diagram_find (const PlDiagram *self, PlId id)
{
  guint index = pl_structure_index (pl_tree_get_structure (self->tree), id);

  return index == PL_INDEX_NONE ? PL_BOX_NONE : self->box_of[index];
}

guint
pl_diagram_find_at (const PlDiagram *self, PlPoint point)
{
  for (guint i = 0; i < self->n_boxes; i++)
    {
      const PlLayeredNode *node = pl_layered_get_node (self->layout, i);

      if (point.x >= node->x && point.x <= node->x + node->width && point.y >= node->y
          && point.y <= node->y + node->height)
        return i;
    }
  return PL_BOX_NONE;
}

static void
keep_nearer (const PlDiagram *self, guint box, guint other, guint *best, double *least)
{
  const PlLayeredNode *a = pl_layered_get_node (self->layout, box),
                      *b = pl_layered_get_node (self->layout, other);
  double distance =
      fabs (a->y - b->y) * self->layout->width + fabs (a->x + a->width / 2 - b->x - b->width / 2);

  if (distance < *least)
    {
      *least = distance;
      *best = other;
    }
}

guint
pl_diagram_find_beside (const PlDiagram *self, guint box, int right, int down)
{
  const PlLayeredNode *node = pl_layered_get_node (self->layout, box);
  guint best = PL_BOX_NONE;
  double least = INFINITY;

  for (guint i = 0; down && i < self->layout->edges->len; i++)
    {
      const PlLayeredEdge *edge = pl_layered_get_edge (self->layout, i);

      if ((down > 0 ? edge->from : edge->to) == box)
        keep_nearer (self, box, down > 0 ? edge->to : edge->from, &best, &least);
    }
  for (guint i = 0; !down && i < self->n_boxes; i++)
    {
      const PlLayeredNode *other = pl_layered_get_node (self->layout, i);

      if (other->rank == node->rank && (other->x - node->x) * right > 0)
        keep_nearer (self, box, i, &best, &least);
    }
  return best;
}
