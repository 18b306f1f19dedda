#include "core/document/pl-delta.h"

#include "core/pl-error.h"

#include <glib/gi18n.h>

/* Far above what a model may nest, and low enough that walking up the scopes is cheap. */
#define MAX_SCOPE_DEPTH 250

typedef struct
{
  const Pl__StageDelta *delta;
  PlOrigin origin_end;
  const PlOp **ops;     /* by string index, filled in on first use */
  const PlType **types; /* likewise */
  GArray *attrs;
} Decoder;

static const PlType *
decode_type (Decoder *self, guint32 index)
{
  if (index >= self->delta->n_strings)
    return NULL;
  if (!self->types[index])
    {
      const char *cursor = self->delta->strings[index];
      const PlType *type = pl_type_parse (&cursor);

      self->types[index] = *cursor ? NULL : type;
    }
  return self->types[index];
}

static const PlOp *
decode_op (Decoder *self, guint32 index)
{
  if (index >= self->delta->n_strings)
    return NULL;
  if (!self->ops[index])
    self->ops[index] = pl_op_intern (self->delta->strings[index]);
  return self->ops[index];
}

static gboolean
decode_attribute (Decoder *self, const Pl__Attribute *in, PlAttr *out)
{
  const char *name = in->name < self->delta->n_strings ? self->delta->strings[in->name] : NULL;

  if (in->kind == PL_ATTR_INT && in->n_ints == 1)
    *out = PL_INT (name, in->ints[0]);
  else if (in->kind == PL_ATTR_FLOAT && in->n_floats == 1)
    *out = PL_FLOAT (name, in->floats[0]);
  else if (in->kind == PL_ATTR_STRING)
    *out = PL_STRING (name, in->text);
  else if (in->kind == PL_ATTR_INTS)
    *out = PL_INTS (name, in->ints, in->n_ints);
  else if (in->kind == PL_ATTR_FLOATS)
    *out = PL_FLOATS (name, in->floats, in->n_floats);
  else
    return FALSE;
  return name != NULL;
}

static PlNode *
decode_node (Decoder *self, const Pl__Node *in)
{
  PlNode draft = {
    .id = in->id,
    .scope = in->scope,
    .origin = in->origin,
    .op = decode_op (self, in->op),
    .type = decode_type (self, in->type),
    .n_operands = (guint) in->n_operands,
    .n_attrs = (guint) in->n_attributes,
    .operands = in->operands,
    .label = *in->label ? in->label : NULL,
    .flops = in->flops,
    .bytes = in->bytes,
  };

  if (in->id == PL_ID_NONE || in->id >= PL_ID_LIMIT || in->origin >= self->origin_end || !draft.op
      || !draft.type)
    return NULL;
  g_array_set_size (self->attrs, draft.n_attrs);
  for (guint i = 0; i < draft.n_attrs; i++)
    if (!decode_attribute (self, in->attributes[i], &g_array_index (self->attrs, PlAttr, i)))
      return NULL;
  draft.attrs = (const PlAttr *) self->attrs->data;
  return pl_node_new (&draft);
}

PlNode *
pl_delta_decode_node (const Pl__Node *node, char **strings, gsize n_strings, PlOrigin origin_end)
{
  Pl__StageDelta delta = { .strings = strings, .n_strings = n_strings };
  g_autofree const PlOp **ops = g_new0 (const PlOp *, n_strings);
  g_autofree const PlType **types = g_new0 (const PlType *, n_strings);
  g_autoptr (GArray) attrs = g_array_new (FALSE, FALSE, sizeof (PlAttr));

  return decode_node (&(Decoder) { &delta, origin_end, ops, types, attrs }, node);
}

static gboolean
names_its_rules (const Pl__StageDelta *delta)
{
  for (gsize i = 0; i < delta->n_rewrites; i++)
    if (delta->rewrites[i]->rule >= delta->n_strings)
      return FALSE;
  for (gsize i = 0; i < delta->n_remarks; i++)
    if (delta->remarks[i]->rule >= delta->n_strings)
      return FALSE;
  for (gsize i = 0; i < delta->n_tallies; i++)
    if (delta->tallies[i]->rule >= delta->n_strings)
      return FALSE;
  return TRUE;
}

static gboolean
check_nesting (const PlStage *stage, GError **error)
{
  for (PlId id = 1, end = pl_stage_get_id_end (stage); id < end; id++)
    {
      const PlNode *node = pl_stage_get (stage, id);

      for (guint depth = 0; node && node->scope != PL_ID_NONE; depth++)
        {
          if (depth == MAX_SCOPE_DEPTH)
            {
              g_set_error (error, PL_ERROR, PL_ERROR_INPUT,
                           _ ("The regions around [%u] are nested too deeply, or in a circle."), id);
              return FALSE;
            }
          node = pl_stage_get (stage, node->scope);
        }
    }
  return TRUE;
}

PlStage *
pl_delta_apply (const Pl__StageDelta *delta, const PlStage *before, PlOrigin origin_end, GError **error)
{
  g_autoptr (PlStage) stage = before ? pl_stage_fork (before) : pl_stage_new ();
  g_autofree const PlOp **ops = g_new0 (const PlOp *, delta->n_strings);
  g_autofree const PlType **types = g_new0 (const PlType *, delta->n_strings);
  g_autoptr (GArray) attrs = g_array_new (FALSE, FALSE, sizeof (PlAttr));
  Decoder decoder = { delta, origin_end, ops, types, attrs };

  if (!names_its_rules (delta))
    {
      g_set_error_literal (error, PL_ERROR, PL_ERROR_INPUT,
                           _ ("The rewrite log names a rule that does not exist."));
      return NULL;
    }
  if (before && delta->n_nodes == 0 && delta->n_removed == 0)
    return g_steal_pointer (&stage);

  for (gsize i = 0; i < delta->n_removed; i++)
    pl_stage_remove (stage, delta->removed[i]);
  for (gsize i = 0; i < delta->n_nodes; i++)
    {
      PlNode *node = decode_node (&decoder, delta->nodes[i]);

      if (!node)
        {
          g_set_error (error, PL_ERROR, PL_ERROR_INPUT,
                       _ ("[%u] has an invalid id, operator, type, attribute or origin."),
                       delta->nodes[i]->id);
          return NULL;
        }
      pl_stage_put (stage, node);
    }
  return pl_stage_verify (stage, error) && check_nesting (stage, error) ? g_steal_pointer (&stage) : NULL;
}
