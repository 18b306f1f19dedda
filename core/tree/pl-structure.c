#include "core/tree/pl-structure.h"

/* The IR's own operators, which mean the same at every level. */
static const struct
{
  const char *op;
  PlRole roles;
} structural_ops[] = {
  { "Block", PL_ROLE_SEQUENCE },
  { "Call", PL_ROLE_CALL },
  { "Const", PL_ROLE_CONSTANT },
  { "For", PL_ROLE_SEQUENCE },
  { "Function", PL_ROLE_SEQUENCE },
  { "Input", PL_ROLE_INPUT },
  { "Kernel", PL_ROLE_SEQUENCE | PL_ROLE_REGION | PL_ROLE_KERNEL },
  { "Nest", PL_ROLE_SEQUENCE },
  { "Range", PL_ROLE_RANGE },
  { "Region", PL_ROLE_SEQUENCE | PL_ROLE_REGION },
};

guint *
pl_indices_new (gsize count)
{
  return memset (g_new (guint, count + 1), 0xff, (count + 1) * sizeof (guint));
}

static void
assign_roles (PlStructure *self)
{
  const PlOp *ops[G_N_ELEMENTS (structural_ops)];

  for (guint k = 0; k < G_N_ELEMENTS (ops); k++)
    ops[k] = pl_op_intern (structural_ops[k].op);
  for (guint i = 0; i < self->n_nodes; i++)
    {
      guint scope = pl_structure_index (self, self->nodes[i]->scope);

      for (guint k = 0; k < G_N_ELEMENTS (ops); k++)
        if (self->nodes[i]->op == ops[k])
          self->roles[i] |= structural_ops[k].roles;
      if (scope != PL_INDEX_NONE)
        self->roles[scope] |= PL_ROLE_REGION | PL_ROLE_SEQUENCE;
    }
  for (guint i = 0; i < self->n_nodes; i++)
    if (self->nodes[i]->n_operands > 0)
      self->roles[i] &= (guint8) ~PL_ROLE_RANGE; /* a model's operator may have that name too */
    else if (!(self->roles[i] & PL_ROLE_SEQUENCE))
      self->roles[i] |= PL_ROLE_LEAF;
}

static void
claim_statements (PlStructure *self, guint sequence)
{
  const PlNode *node = self->nodes[sequence];
  PlId scope = self->roles[sequence] & PL_ROLE_REGION ? node->id : node->scope;

  for (guint k = 0; k < node->n_operands; k++)
    {
      guint operand = pl_structure_index (self, node->operands[k]);

      if (operand != PL_INDEX_NONE && self->nodes[operand]->scope == scope
          && self->sequence[operand] == PL_INDEX_NONE)
        self->sequence[operand] = sequence;
    }
}

/* Advances @cursors once for each distinct user, and stores the user there if there is room yet. */
static void
visit_uses (PlStructure *self, guint *cursors)
{
  g_autofree guint *last_user = pl_indices_new (self->n_nodes);

  for (guint i = 0; i < self->n_nodes; i++)
    for (guint k = 0; k < self->nodes[i]->n_operands; k++)
      {
        guint operand = pl_structure_index (self, self->nodes[i]->operands[k]);

        if (operand == PL_INDEX_NONE || last_user[operand] == i)
          continue;
        last_user[operand] = i;
        if (self->users)
          self->users[cursors[operand]] = self->nodes[i]->id;
        cursors[operand]++;
      }
}

static void
list_users (PlStructure *self)
{
  g_autofree guint *cursors = NULL;

  self->first_user = g_new0 (guint, self->n_nodes + 1);
  visit_uses (self, self->first_user + 1);
  for (guint i = 0; i < self->n_nodes; i++)
    self->first_user[i + 1] += self->first_user[i];
  self->users = g_new (PlId, self->first_user[self->n_nodes] + 1);
  cursors = g_memdup2 (self->first_user, (self->n_nodes + 1) * sizeof (guint));
  visit_uses (self, cursors);
}

PlStructure *
pl_structure_new (const PlStage *stage)
{
  g_autoptr (GArray) order = pl_stage_sort (stage);
  PlStructure *self = g_new0 (PlStructure, 1);

  self->n_nodes = order->len;
  self->nodes = g_new (const PlNode *, order->len + 1);
  self->roles = g_new0 (guint8, order->len + 1);
  self->sequence = pl_indices_new (order->len);
  self->id_end = pl_stage_get_id_end (stage);
  self->places = g_new0 (guint, self->id_end + 1);
  for (guint i = 0; i < order->len; i++)
    {
      self->nodes[i] = pl_stage_get (stage, g_array_index (order, PlId, i));
      self->places[self->nodes[i]->id] = i + 1;
    }
  assign_roles (self);
  for (guint i = 0; i < self->n_nodes; i++)
    if (self->roles[i] & PL_ROLE_SEQUENCE)
      claim_statements (self, i);
  list_users (self);
  return self;
}

void
pl_structure_free (PlStructure *self)
{
  g_free (self->nodes);
  g_free (self->roles);
  g_free (self->sequence);
  g_free (self->places);
  g_free (self->first_user);
  g_free (self->users);
  g_free (self);
}

gboolean
pl_structure_is_fused_region (const PlStructure *self, guint index)
{
  const PlNode *owner;

  if ((self->roles[index] & (PL_ROLE_REGION | PL_ROLE_KERNEL)) != PL_ROLE_REGION
      || pl_structure_count_users (self, index) != 1)
    return FALSE;
  owner = self->nodes[pl_structure_first_user (self, index)];
  return owner->n_operands == 1 && pl_node_is (owner, "Fused") && pl_node_is (self->nodes[index], "Region");
}

gboolean
pl_structure_op_is_sequence (const PlOp *op)
{
  for (guint k = 0; k < G_N_ELEMENTS (structural_ops); k++)
    if (structural_ops[k].roles & PL_ROLE_SEQUENCE && g_str_equal (op->name, structural_ops[k].op))
      return TRUE;
  return FALSE;
}
