/* Makes each group, and each operator on its own, a call of a kernel that reads only its parameters. */
#include "compiler/loops/pl-nest.h"
#include "compiler/passes/graph/pl-rules.h"

#include <string.h>

#define OPS_IN_NAME 4

typedef struct
{
  PlGraph *graph;
  GPtrArray *members;
  GPtrArray *arguments;
  GHashTable *positions; /* member → 1 + its position; argument → −1 − its position */
} Outline;

static void
describe_attrs (const PlNode *node, GString *key)
{
  for (guint i = 0; i < node->n_attrs; i++)
    {
      const PlAttr *attr = &node->attrs[i];

      g_string_append_printf (key, "%zu:%s%d,%u", strlen (attr->name), attr->name, attr->kind, attr->length);
      if (attr->kind == PL_ATTR_STRING)
        g_string_append_len (key, attr->string, (gssize) strlen (attr->string) + 1);
      else if (attr->kind == PL_ATTR_INT || attr->kind == PL_ATTR_FLOAT)
        g_string_append_len (key, (const char *) &attr->integer, sizeof attr->integer);
      else
        g_string_append_len (key, (const char *) attr->ints, (gssize) (attr->length * sizeof *attr->ints));
    }
}

static void
describe_operand (Outline *outline, const PlNode *member, guint index, GString *key)
{
  const PlNode *operand = pl_graph_operand (outline->graph, member, index);
  g_autoptr (PlValue) value = operand && pl_is_static_operand (member, index)
                                  ? pl_operand_value (outline->graph, member, index)
                                  : NULL;

  if (operand && !value && !g_hash_table_contains (outline->positions, operand))
    {
      g_ptr_array_add (outline->arguments, (gpointer) operand);
      g_hash_table_insert (outline->positions, (gpointer) operand,
                           GINT_TO_POINTER (-(int) outline->arguments->len));
    }
  g_string_append_printf (key, "|%d %s",
                          value ? 0 : GPOINTER_TO_INT (g_hash_table_lookup (outline->positions, operand)),
                          operand ? operand->type->text : "");
  if (value)
    g_string_append_len (key, value->data, pl_type_bytes (value->type));
}

/* Equal for kernels with the same code. Also lists the arguments. */
static GBytes *
describe (Outline *outline)
{
  GString *key = g_string_new (NULL);

  for (guint i = 0; i < outline->members->len; i++)
    {
      const PlNode *member = outline->members->pdata[i];

      g_string_append_printf (key, "\n%s %s", member->op->name, member->type->text);
      describe_attrs (member, key);
      for (guint k = 0; k < member->n_operands; k++)
        describe_operand (outline, member, k, key);
      g_hash_table_insert (outline->positions, (gpointer) member, GUINT_TO_POINTER (i + 1));
    }
  return g_string_free_to_bytes (key);
}

static char *
name_kernel (GPtrArray *members, guint number)
{
  GString *name = g_string_new (NULL);
  guint n_named = 0;

  for (guint i = 0; i < members->len && n_named < OPS_IN_NAME; i++)
    {
      const PlNode *member = members->pdata[i];
      const char *dot = strrchr (member->op->name, '.');

      if (pl_definition (member)->access == PL_VIEW && (n_named || i + 1 < members->len))
        continue;
      g_string_append_printf (name, "%s_", dot ? dot + 1 : member->op->name);
      n_named++;
    }
  g_string_append_printf (g_string_ascii_down (name), "%u", number);
  return g_string_free (name, FALSE);
}

static const PlNode *
copy_member (Outline *outline, const PlNode *member, PlId kernel, GHashTable *map)
{
  g_autofree PlId *operands = g_new0 (PlId, member->n_operands + 1);
  PlNode draft = *member;
  const PlNode *copy;

  for (guint i = 0; i < member->n_operands; i++)
    {
      const PlNode *operand = pl_graph_operand (outline->graph, member, i);
      PlNode *constant = operand && pl_is_static_operand (member, i)
                             ? (PlNode *) pl_make_constant (outline->graph, pl_constant_of (operand), NULL)
                             : NULL;

      if (constant)
        {
          constant->scope = kernel;
          constant->origin = PL_ORIGIN_NONE;
        }
      if (operand)
        operands[i] = constant ? constant->id : pl_mapped (map, operand)->id;
    }
  draft.scope = kernel;
  draft.operands = operands;
  copy = pl_graph_draft (outline->graph, &draft);
  pl_graph_bequeath (outline->graph, member, copy);
  return copy;
}

static const PlNode *
make_kernel (Outline *outline, const PlNode *node, guint number)
{
  g_autoptr (GHashTable) map = g_hash_table_new (NULL, NULL);
  g_autofree char *name = name_kernel (outline->members, number);
  PlId kernel = pl_graph_reserve (outline->graph), result = PL_ID_NONE;
  PlAttr attrs[] = { PL_INT ("arguments", outline->arguments->len),
                     PL_STRING ("device", pl_device_of (node)) };

  for (guint i = 0; i < outline->arguments->len; i++)
    {
      const PlNode *argument = outline->arguments->pdata[i];
      PlNode param = { .scope = kernel,
                       .op = pl_loop_op (PL_PARAM),
                       .type = argument->type,
                       .n_attrs = 1,
                       .attrs = &PL_INT ("index", i) };

      g_hash_table_insert (map, (gpointer) argument, (gpointer) pl_graph_draft (outline->graph, &param));
    }
  for (guint i = 0; i < outline->members->len; i++)
    {
      const PlNode *copy = copy_member (outline, outline->members->pdata[i], kernel, map);

      g_hash_table_insert (map, outline->members->pdata[i], (gpointer) copy);
      result = copy->id;
    }
  return pl_graph_fill (outline->graph, kernel,
                        &(PlNode) { .origin = node->origin,
                                    .op = pl_op_intern ("Kernel"),
                                    .type = pl_type_void (),
                                    .label = name,
                                    .n_operands = 1,
                                    .operands = &result,
                                    .n_attrs = pl_device_of (node) ? 2 : 1,
                                    .attrs = attrs });
}

static double
count_of (const PlNode *node)
{
  return (double) MAX (pl_type_count (node->type), 0);
}

/* Goes back from the result, since a Gather or a Slice needs only a part of what lies before it. */
static double
count_bytes_read (const Outline *outline)
{
  guint n_arguments = outline->arguments->len, n_members = outline->members->len;
  g_autofree double *elements = g_new0 (double, n_arguments + 1 + n_members);
  double *needed = elements + n_arguments, bytes = 0; /* by a value of `positions` */

  needed[n_members] = count_of (outline->members->pdata[n_members - 1]);
  for (guint i = n_members; i > 0; i--)
    {
      const PlNode *member = outline->members->pdata[i - 1];
      PlAccess access = pl_definition (member)->access;
      gboolean reads_all = access == PL_WHOLE || access == PL_REDUCING || access == PL_HEAVY;

      for (guint k = 0; k < member->n_operands; k++)
        {
          const PlNode *operand = pl_graph_operand (outline->graph, member, k);
          int position = GPOINTER_TO_INT (g_hash_table_lookup (outline->positions, operand));

          if (position)
            needed[position] =
                reads_all ? count_of (operand) : MIN (count_of (operand), needed[position] + needed[i]);
        }
    }
  for (guint i = 0; i < n_arguments; i++)
    {
      const PlNode *argument = outline->arguments->pdata[i];

      if (count_of (argument) > 0)
        bytes += (double) pl_type_bytes (argument->type) * needed[-1 - (int) i] / count_of (argument);
    }
  return bytes;
}

static const PlNode *
make_call (Outline *outline, const PlNode *node, const PlNode *kernel)
{
  PlContext *context = pl_context_of (outline->graph);
  g_autofree PlId *operands = g_new (PlId, outline->arguments->len + 1);
  PlOrigin *origins = pl_context_keep (context, g_new (PlOrigin, outline->members->len), g_free);
  PlNode call = { .scope = node->scope,
                  .origin = node->origin,
                  .op = pl_op_intern ("Call"),
                  .type = node->type,
                  .label = kernel->label,
                  .n_operands = outline->arguments->len + 1,
                  .operands = operands,
                  .n_attrs = pl_device_of (node) ? 1 : 0,
                  .attrs = pl_node_find_attr (node, "device"),
                  .bytes = (double) pl_type_bytes (node->type) + count_bytes_read (outline) };

  operands[0] = kernel->id;
  for (guint i = 0; i < outline->arguments->len; i++)
    operands[i + 1] = ((const PlNode *) outline->arguments->pdata[i])->id;
  for (guint i = 0; i < outline->members->len; i++)
    {
      const PlNode *member = outline->members->pdata[i];

      origins[i] = member->origin;
      call.flops += member->flops;
    }
  /* A later kernel may need its value as a static operand. */
  call.facts = pl_facts_new (context, &(PlFacts) { .constant = pl_constant_of (node),
                                                   .member_origins = origins,
                                                   .n_members = outline->members->len });
  return pl_graph_draft (outline->graph, &call);
}

static const PlNode *
call_kernel (PlGraph *graph, const PlNode *node)
{
  GHashTable *first_calls = pl_graph_get_pass_state (graph);
  gboolean fused = pl_node_is (node, "Fused");
  g_autoptr (GPtrArray) members = NULL;
  g_autoptr (GPtrArray) arguments = NULL;
  g_autoptr (GHashTable) positions = NULL;
  g_autoptr (GBytes) key = NULL;
  const PlNode *first_call;
  Outline outline;

  if (!fused && (!pl_becomes_loops (node) || pl_is_in_kernel (graph, node)))
    return NULL;
  members = fused ? pl_region_members (graph, pl_graph_operand (graph, node, 0)) : g_ptr_array_new ();
  arguments = g_ptr_array_new ();
  positions = g_hash_table_new (NULL, NULL);
  outline = (Outline) { graph, members, arguments, positions };
  if (!fused)
    g_ptr_array_add (members, (gpointer) node);

  key = describe (&outline);
  first_call = pl_graph_get (graph, GPOINTER_TO_UINT (g_hash_table_lookup (first_calls, key)));
  if (first_call)
    return make_call (&outline, node, pl_graph_operand (graph, first_call, 0));

  g_hash_table_insert (first_calls, g_steal_pointer (&key), GUINT_TO_POINTER (node->id));
  return make_call (&outline, node, make_kernel (&outline, node, g_hash_table_size (first_calls)));
}

static gpointer
begin (PlGraph *graph)
{
  return g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
}

static const PlRule rules[] = {
  { "call-kernel", NULL, call_kernel, PL_REQUIRED,
    N_ ("Moves operators into a kernel, or finds an equal kernel, and calls it.") },
  { NULL },
};

const PlPass pl_pass_split_kernels = {
  "split-kernels", N_ ("Turns the graph into calls of kernels. Equal kernels are made once."), rules,
  .begin = begin, .end = (GDestroyNotify) g_hash_table_unref
};
