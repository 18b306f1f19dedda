/* The tree turned round: each value has its users under it. A node that reads several computed values is a
 * root, as a shared value is in the other layout. It recurses on the depth of rows, which is bounded. */
#include "core/tree/pl-tree-private.h"

typedef struct
{
  PlRowWriter writer;
  const PlStructure *structure;

  /* By node index. */
  guint8 *levels;      /* above 0: shown under its only computed operand */
  guint *groups;       /* the module whose heading it goes under */
  guint *first_member; /* of a region */
  guint *next_member;

  const PlNode *kernel; /* if the tree is of that alone */
} Layout;

static gboolean
is_constant (const PlStructure *structure, guint index)
{
  return structure->roles[index] & PL_ROLE_LEAF
         && (structure->roles[index] & PL_ROLE_CONSTANT || pl_node_is (structure->nodes[index], "Literal"));
}

/* PL_INDEX_NONE unless there is exactly one. */
static guint
find_computed_operand (const PlStructure *structure, guint index)
{
  const PlNode *node = structure->nodes[index];
  guint found = PL_INDEX_NONE;

  for (guint k = 0; k < node->n_operands; k++)
    {
      guint operand = pl_structure_index (structure, node->operands[k]);

      if (operand == PL_INDEX_NONE || is_constant (structure, operand)
          || structure->roles[operand] & PL_ROLE_REGION)
        continue;
      if (found != PL_INDEX_NONE && found != operand)
        return PL_INDEX_NONE;
      found = operand;
    }
  return found;
}

static void
choose_roots (Layout *self)
{
  const PlStructure *structure = self->structure;

  for (guint i = 0; i < structure->n_nodes; i++)
    {
      guint operand = find_computed_operand (structure, i), module = pl_tree_module_of (self->writer.tree, i);
      PlId scope = structure->nodes[i]->scope;

      self->groups[i] = module == PL_INDEX_NONE ? PL_MODULE_ROOT : self->writer.headings[module];
      if (operand != PL_INDEX_NONE && !(structure->roles[i] & PL_ROLE_SEQUENCE)
          && structure->nodes[operand]->scope == scope && self->levels[operand] < PL_TREE_MAX_LEVELS - 1
          && (scope != PL_ID_NONE || self->groups[operand] == self->groups[i]))
        self->levels[i] = self->levels[operand] + 1;
    }
  for (guint i = structure->n_nodes; i-- > 0;)
    {
      guint scope = pl_structure_index (structure, structure->nodes[i]->scope);

      if (scope != PL_INDEX_NONE && self->levels[i] == 0)
        {
          self->next_member[i] = self->first_member[scope];
          self->first_member[scope] = i;
        }
    }
}

static gboolean
has_row (Layout *self, guint index)
{
  return self->writer.tree->row_of[index] != PL_ROW_NONE;
}

/* Such a region goes under its owner. */
static gboolean
is_owned_region (const PlStructure *structure, guint index)
{
  return (structure->roles[index] & (PL_ROLE_REGION | PL_ROLE_KERNEL)) == PL_ROLE_REGION
         && pl_structure_count_users (structure, index) > 0;
}

static void add_node (Layout *self, guint index);

static void
add_contents (Layout *self, guint index)
{
  const PlNode *node = self->structure->nodes[index];

  for (guint k = 0; k < node->n_operands; k++)
    {
      guint operand = pl_structure_index (self->structure, node->operands[k]);

      if (operand != PL_INDEX_NONE && is_owned_region (self->structure, operand))
        add_node (self, operand);
    }
  for (guint i = self->first_member[index]; i != PL_INDEX_NONE; i = self->next_member[i])
    if (!is_owned_region (self->structure, i))
      add_node (self, i);
}

static void
add_users (Layout *self, guint index)
{
  const PlStructure *structure = self->structure;
  gboolean is_computed = !is_constant (structure, index) && !(structure->roles[index] & PL_ROLE_REGION);

  for (guint k = structure->first_user[index]; k < structure->first_user[index + 1]; k++)
    {
      guint user = pl_structure_index (structure, structure->users[k]);

      if (is_computed && self->levels[user] > 0)
        add_node (self, user);
      else if (!(structure->roles[user] & PL_ROLE_REGION) && !is_owned_region (structure, index))
        {
          pl_row_writer_open (&self->writer, PL_ROW_REFERENCE, structure->users[k], TRUE);
          pl_row_writer_close (&self->writer);
        }
    }
}

static void
add_node (Layout *self, guint index)
{
  PlTree *tree = self->writer.tree;
  PlRowKind kind = self->structure->roles[index] & PL_ROLE_KERNEL ? PL_ROW_KERNEL : PL_ROW_NODE;
  gboolean is_merged =
      self->writer.open != PL_ROW_NONE && pl_structure_is_fused_region (self->structure, index);

  if (has_row (self, index) || pl_row_writer_get_depth (&self->writer) >= PL_TREE_MAX_NESTING)
    return;
  tree->row_of[index] = tree->rows->len;
  pl_row_writer_open (&self->writer, kind, self->structure->nodes[index]->id, FALSE)->is_merged = is_merged;
  add_contents (self, index);
  if (self->structure->nodes[index] != self->kernel)
    add_users (self, index);
  pl_row_writer_close (&self->writer);
}

static void
add_top_level (Layout *self)
{
  const PlStructure *structure = self->structure;

  for (guint i = 0; i < structure->n_nodes; i++)
    if (structure->nodes[i]->scope == PL_ID_NONE && !has_row (self, i) && !is_constant (structure, i)
        && !is_owned_region (structure, i))
      {
        pl_row_writer_enter_group (&self->writer, self->groups[i]);
        add_node (self, i);
      }
  pl_row_writer_enter_group (&self->writer, PL_MODULE_ROOT);

  /* The constants, and whatever was nested too deeply. */
  for (guint i = 0; i < structure->n_nodes; i++)
    add_node (self, i);
}

void
pl_tree_lay_out_users (PlTree *tree, const PlNode *kernel)
{
  const PlStructure *structure = tree->structure;
  g_autofree guint8 *levels = g_new0 (guint8, structure->n_nodes + 1);
  g_autofree guint *groups = g_new0 (guint, structure->n_nodes + 1);
  g_autofree guint *first_member = pl_indices_new (structure->n_nodes);
  g_autofree guint *next_member = pl_indices_new (structure->n_nodes);
  Layout layout = { { NULL }, structure, levels, groups, first_member, next_member, kernel };

  pl_row_writer_init (&layout.writer, tree);
  choose_roots (&layout);
  if (kernel)
    add_node (&layout, pl_structure_index (structure, kernel->id));
  else
    add_top_level (&layout);
  pl_row_writer_finish (&layout.writer);
}
