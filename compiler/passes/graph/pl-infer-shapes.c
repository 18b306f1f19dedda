/* Shapes are inferred twice: with the model's symbols, and again once the inputs' sizes are bound. */
#include "compiler/loops/pl-nest.h"
#include "compiler/passes/graph/pl-rules.h"

/* Computing something this small in the interpreter, at compile time, hides nothing from a profile. */
#define MAX_DECIDING_ELEMENTS 64

static const PlNode *
infer_type (PlGraph *graph, const PlNode *node)
{
  g_autoptr (GError) error = NULL;
  PlNode draft = *node;

  pl_infer (graph, &draft);
  /* A branch may be wrong for inputs that never take it. It is compiled, and fails, if it is ever run. */
  if (node->scope != PL_ID_NONE && !pl_graph_check (graph, &error))
    pl_graph_decline (graph, node, "%s", error->message);
  if (draft.type != node->type || draft.flops != node->flops)
    return pl_graph_draft (graph, &draft);

  ((PlNode *) node)->facts = draft.facts;
  return NULL;
}

/* A carried value starts with the type of its first value. Where the body changes that, it has to be looser.
 */
static const PlNode *
loosen_carried (PlGraph *graph, const PlNode *node)
{
  const PlNode *body = pl_match (graph, node, node->n_operands - 1, "Region");
  g_autoptr (GPtrArray) members = body ? pl_region_members (graph, body) : NULL;
  g_autoptr (GHashTable) map = g_hash_table_new (NULL, NULL);
  PlNode *copy;
  PlId region;

  for (guint i = 0; body && i < members->len; i++)
    {
      const PlNode *param = members->pdata[i];
      gboolean carried = pl_node_is (param, "Param") && param->scope == body->id && param->n_operands;
      const PlType *next =
          carried ? pl_operand_type (graph, body, (guint) pl_node_get_int (param, "index", 0) - 1) : NULL;

      if (next && pl_type_join (param->type, next) != param->type)
        g_hash_table_insert (map, (gpointer) param,
                             (gpointer) pl_with_attr (
                                 graph, param, PL_INT ("varies", pl_node_get_int (param, "varies", 0) + 1)));
    }
  if (!body || g_hash_table_size (map) == 0)
    return NULL;

  region = pl_graph_reserve (graph);
  pl_copy_members (graph, members, body->id, region, map);
  copy = (PlNode *) pl_graph_fill (graph, region, body);
  for (guint i = 0; i < body->n_operands; i++)
    if (body->operands[i] != PL_ID_NONE)
      ((PlId *) copy->operands)[i] = pl_mapped (map, pl_graph_operand (graph, body, i))->id;
  pl_graph_bequeath (graph, body, copy);
  return pl_with_operand (graph, node, node->n_operands - 1, copy);
}

static gboolean
reads_only_sizes (const PlNode *node)
{
  return pl_node_is (node, "Shape") || pl_node_is (node, "Size");
}

/* Whether a value comes from constants, sizes and small inputs by small steps. */
static gboolean
is_cheap (const PlNode *node, const guint8 *cheap)
{
  if (pl_node_is (node, "Const") || reads_only_sizes (node))
    return TRUE;
  for (guint i = 0; i < node->n_operands; i++)
    if (node->operands[i] != PL_ID_NONE && !cheap[node->operands[i]])
      return FALSE;
  return pl_type_count (node->type) <= MAX_DECIDING_ELEMENTS && !pl_node_is (node, "Param")
         && !(pl_definition (node) && pl_definition (node)->access == PL_HEAVY);
}

GHashTable *
pl_find_deciding_inputs (const PlStage *stage)
{
  g_autoptr (GArray) order = pl_stage_sort (stage);
  g_autofree guint8 *cheap = g_new0 (guint8, pl_stage_get_id_end (stage) + 1);
  g_autofree guint8 *decides = g_new0 (guint8, pl_stage_get_id_end (stage) + 1);
  GHashTable *inputs = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < order->len; i++)
    cheap[g_array_index (order, PlId, i)] =
        is_cheap (pl_stage_get (stage, g_array_index (order, PlId, i)), cheap);
  for (guint i = order->len; i-- > 0;)
    {
      const PlNode *node = pl_stage_get (stage, g_array_index (order, PlId, i));

      if (decides[node->id] && pl_node_is (node, "Input"))
        g_hash_table_add (inputs, GUINT_TO_POINTER (node->id));
      for (guint k = 0; k < node->n_operands && !reads_only_sizes (node); k++)
        {
          PlId operand = node->operands[k];

          decides[operand] |= decides[node->id]
                              || (pl_is_static_operand (node, k)
                                  && (cheap[operand] || pl_node_is (pl_stage_get (stage, operand), "Input")));
        }
    }
  return inputs;
}

/* The ids of the deciding inputs, and of the carried values that were loosened before sizes were bound. */
static gpointer
begin_binding (PlGraph *graph)
{
  GHashTable *marked = pl_find_deciding_inputs (pl_graph_get_stage (graph));

  for (PlId id = 1; id < pl_graph_get_next_id (graph); id++)
    if (pl_node_is (pl_graph_get (graph, id), "Param")
        && pl_node_get_int (pl_graph_get (graph, id), "varies", 0))
      g_hash_table_add (marked, GUINT_TO_POINTER (id));
  return marked;
}

/* What seemed to vary, because a symbolic size hid the body's result, may be steady at the bound sizes. */
static const PlNode *
retry_carried (PlGraph *graph, const PlNode *node)
{
  return g_hash_table_remove (pl_graph_get_pass_state (graph), GUINT_TO_POINTER (node->id))
             ? pl_with_attr (graph, node, PL_INT ("varies", 0))
             : NULL;
}

static const PlBinding *
binding_of (PlGraph *graph, const PlNode *input)
{
  GHashTable *bindings = pl_context_of (graph)->bindings;

  return bindings ? g_hash_table_lookup (bindings, GUINT_TO_POINTER (input->id)) : NULL;
}

static const PlNode *
bind_input (PlGraph *graph, const PlNode *node)
{
  const PlBinding *binding = binding_of (graph, node);

  return binding && binding->type != node->type ? pl_with_type (graph, node, binding->type) : NULL;
}

static const PlNode *
bind_deciding_value (PlGraph *graph, const PlNode *node)
{
  PlContext *context = pl_context_of (graph);
  const PlBinding *binding = binding_of (graph, node);
  g_autoptr (PlNode) constant = NULL;
  PlValue *value;

  if (node->facts || !binding || !binding->value
      || !g_hash_table_contains (pl_graph_get_pass_state (graph), GUINT_TO_POINTER (node->id)))
    return NULL;
  value = pl_value_own (binding->value, NULL);
  if (!value)
    return NULL;
  constant = pl_constant_node_new (context, pl_constant_new (context, value), node->label);
  constant->op = node->op;
  return pl_graph_draft (graph, constant);
}

/* In a loop's body, sizes hold only once its carried values have settled; fold-constants reads those. */
static const PlNode *
read_sizes (PlGraph *graph, const PlNode *node)
{
  return node->scope == PL_ID_NONE && reads_only_sizes (node) && pl_constant_of (node)
                 && pl_constant_of (node)->value
             ? pl_make_constant (graph, pl_constant_of (node), NULL)
             : NULL;
}

/* clang-format off */
#define INFER_RULES \
  { "loosen-carried", "Loop", loosen_carried, PL_REQUIRED, N_("Forgets the sizes of a value that a loop changes.") }, \
  { "infer-type", NULL, infer_type, PL_REQUIRED, N_("Applies the operator’s shape rule.") }
/* clang-format on */

static const PlRule infer_rules[] = { INFER_RULES, { NULL } };

static const PlRule bind_rules[] = {
  { "bind-input", "Input", bind_input, PL_REQUIRED,
    N_ ("Gives an input the sizes that the model will run at.") },
  { "bind-deciding-value", "Input", bind_deciding_value, PL_REQUIRED,
    N_ ("Compiles in the value of an input that decides a shape.") },
  { "retry-carried", "Param", retry_carried, PL_REQUIRED,
    N_ ("Assumes again that a loop keeps the sizes of a value.") },
  INFER_RULES,
  { "read-sizes", NULL, read_sizes, PL_REQUIRED, N_ ("Replaces a question about sizes by its answer.") },
  { NULL },
};

const PlPass pl_pass_infer_shapes = { "infer-shapes",
                                      N_ ("Works out each value’s type, keeping the model’s symbolic sizes."),
                                      infer_rules };

const PlPass pl_pass_bind_sizes = { "bind-sizes",
                                    N_ ("Replaces symbolic sizes by those that the model will run at."),
                                    bind_rules, .begin = begin_binding,
                                    .end = (GDestroyNotify) g_hash_table_unref };
