#include "compiler/passes/graph/pl-rewrite-loops.h"

#include "compiler/loops/pl-nest.h"

/* A Loop in the making. Between begin_loop() and end_loop(), new nodes are members of its body. */
typedef struct
{
  PlGraph *graph;
  PlId outer, body;
  const PlNode *count, *trip;
  GPtrArray *operands; /* of the Loop */
  GPtrArray *results;  /* of its body */
} Loop;

static const PlNode *
make_index (PlGraph *graph, gint64 index)
{
  return pl_make_scalar (graph, PL_I64, (double) index);
}

static const PlNode *
make_pick (PlGraph *graph, const PlNode *x, const PlNode *index, gint64 axis)
{
  return PL_MAKE_WITH (graph, "Gather", PL_ATTRS (PL_INT ("axis", axis)), x, index);
}

static const PlNode *
make_size (PlGraph *graph, const PlNode *x, gint64 axis)
{
  const PlNode *shape = PL_MAKE (graph, "Shape", x);

  return make_pick (graph, shape, make_index (graph, axis), 0);
}

static const PlNode *
make_param (Loop *loop, guint index, const PlType *type, const PlNode *first)
{
  return pl_graph_draft (loop->graph, &(PlNode) { .scope = loop->body,
                                                  .origin = PL_ORIGIN_INHERIT,
                                                  .op = pl_op_intern ("Param"),
                                                  .type = type,
                                                  .n_operands = first != NULL,
                                                  .operands = first ? &first->id : NULL,
                                                  .n_attrs = 1,
                                                  .attrs = &PL_INT ("index", index) });
}

static Loop
begin_loop (PlGraph *graph, const PlNode *count)
{
  Loop loop = { graph, pl_graph_get_scope (graph), pl_graph_reserve (graph), count,
                NULL,  g_ptr_array_new (),         g_ptr_array_new () };

  pl_graph_set_scope (graph, loop.body);
  loop.trip = make_param (&loop, 0, pl_type_tensor (PL_I64, 0, NULL), NULL);
  g_ptr_array_add (loop.operands, (gpointer) count);
  g_ptr_array_add (loop.operands, NULL);
  g_ptr_array_add (loop.results, (gpointer) make_param (&loop, 1, pl_type_tensor (PL_BOOL, 0, NULL), NULL));
  return loop;
}

/* Gives the value as the body sees it. */
static const PlNode *
carry (Loop *loop, const PlNode *first)
{
  g_ptr_array_add (loop->operands, (gpointer) first);
  return make_param (loop, loop->operands->len - 1, pl_type_unknown (), first);
}

static const PlNode *
make_node (PlGraph *graph, PlId id, const char *op, GPtrArray *operands, guint n_results)
{
  g_autofree PlId *ids = g_new (PlId, operands->len);

  for (guint i = 0; i < operands->len; i++)
    ids[i] = operands->pdata[i] ? ((const PlNode *) operands->pdata[i])->id : PL_ID_NONE;
  return pl_graph_fill (graph, id,
                        &(PlNode) { .scope = pl_graph_get_scope (graph),
                                    .origin = PL_ORIGIN_INHERIT,
                                    .op = pl_op_intern (op),
                                    .type = pl_type_unknown (),
                                    .n_operands = operands->len,
                                    .operands = ids,
                                    .n_attrs = n_results > 1,
                                    .attrs = &PL_INT ("results", n_results),
                                    .label = g_str_equal (op, "Region") ? "body" : NULL });
}

/* Gives the Loop's results. */
static GPtrArray *
end_loop (Loop *loop)
{
  PlGraph *graph = loop->graph;
  g_autoptr (GPtrArray) operands = loop->operands, body = loop->results;
  GPtrArray *results = g_ptr_array_new ();
  guint n_results = body->len - 1;
  const PlNode *node;

  pl_graph_set_scope (graph, loop->outer);
  g_ptr_array_add (operands, (gpointer) make_node (graph, loop->body, "Region", body, 1));
  node = make_node (graph, pl_graph_reserve (graph), "Loop", operands, n_results);
  for (guint i = 0; i < n_results; i++)
    g_ptr_array_add (results, (gpointer) (n_results > 1 ? pl_make_result (graph, node, (int) i) : node));
  return results;
}

/* Copies @region into the loop's body with @arguments for its parameters, and adds its results to the body's.
 */
static void
call_region (Loop *loop, const PlNode *region, GPtrArray *arguments)
{
  g_autoptr (GPtrArray) all = pl_region_members (loop->graph, region), members = g_ptr_array_new ();
  g_autoptr (GHashTable) map = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < all->len; i++)
    {
      const PlNode *member = all->pdata[i];
      guint index = (guint) pl_node_get_int (member, "index", 0);

      if (!pl_node_is (member, "Param") || member->scope != region->id)
        g_ptr_array_add (members, (gpointer) member);
      else if (index < arguments->len)
        g_hash_table_insert (map, (gpointer) member, arguments->pdata[index]);
      else
        pl_reject (loop->graph, _ ("Its body has more inputs than it is given. Export the model again."));
    }
  pl_copy_members (loop->graph, members, region->id, loop->body, map);
  for (guint i = 0; i < region->n_operands; i++)
    g_ptr_array_add (loop->results, (gpointer) pl_mapped (map, pl_graph_operand (loop->graph, region, i)));
}

/* The body, if it is there, gives enough results, and no operand from @first on is left out. */
static const PlNode *
checked_body (PlGraph *graph, const PlNode *node, guint first)
{
  const PlNode *body = pl_match (graph, node, node->n_operands - 1, "Region");
  gboolean whole = body && node->n_operands >= first + 2 && (int) body->n_operands >= pl_count_results (node);

  for (guint i = 0; whole && i < body->n_operands; i++)
    whole = body->operands[i] != PL_ID_NONE;
  for (guint i = first; whole && i < node->n_operands; i++)
    whole = node->operands[i] != PL_ID_NONE;
  return whole ? body
               : pl_reject (graph,
                            _ ("Its inputs or its body do not fit the operator. Export the model again."));
}

static const PlNode *
stand_for (PlGraph *graph, const PlNode *node, GPtrArray *results)
{
  guint n_results = (guint) pl_count_results (node);

  return n_results == 1 ? results->pdata[0]
                        : pl_make (graph, "Tuple", n_results, (const PlNode **) results->pdata, 0, NULL);
}

/* What a Scan works on: its states, then what it scans. */
typedef struct
{
  const PlNode *node, *body;
  const PlNode **inputs;
  guint n_inputs, n_states;
} Scan;

static gint64
listed (const PlNode *node, const char *name, guint index)
{
  guint length;
  const gint64 *ints = pl_node_get_ints (node, name, &length);

  return index < length ? ints[index] : 0;
}

/* The last states, then what the steps give, stacked in the order of the steps. */
static GPtrArray *
make_steps (PlGraph *graph, const Scan *scan, const PlNode *count, const char *directions)
{
  const PlNode *last = PL_MAKE (graph, "Sub", count, make_index (graph, 1));
  g_autoptr (GPtrArray) arguments = g_ptr_array_new ();
  Loop loop = begin_loop (graph, count);
  const PlNode *backward = PL_MAKE (graph, "Sub", last, loop.trip);

  for (guint i = 0; i < scan->n_states; i++)
    g_ptr_array_add (arguments, (gpointer) carry (&loop, scan->inputs[i]));
  for (guint i = 0; i < scan->n_inputs - scan->n_states; i++)
    g_ptr_array_add (arguments,
                     (gpointer) make_pick (graph, scan->inputs[scan->n_states + i],
                                           listed (scan->node, directions, i) ? backward : loop.trip,
                                           listed (scan->node, "scan_input_axes", i)));
  call_region (&loop, scan->body, arguments);
  return end_loop (&loop);
}

static const PlNode *
make_reversed (PlGraph *graph, const PlNode *x)
{
  const PlNode *back = pl_make_ints (graph, 1, &(gint64) { -1 }),
               *end = pl_make_ints (graph, 1, &(gint64) { G_MININT64 });

  return PL_MAKE (graph, "Slice", x, back, end, pl_make_ints (graph, 1, &(gint64) { 0 }), back);
}

static GPtrArray *
make_scan (PlGraph *graph, const Scan *scan)
{
  const PlNode *count =
      make_size (graph, scan->inputs[scan->n_states], listed (scan->node, "scan_input_axes", 0));
  GPtrArray *results = make_steps (graph, scan, count, "scan_input_directions");

  for (guint i = scan->n_states; i < results->len; i++)
    {
      gint64 axis = listed (scan->node, "scan_output_axes", i - scan->n_states);
      const PlNode *stacked = results->pdata[i];

      if (listed (scan->node, "scan_output_directions", i - scan->n_states))
        stacked = make_reversed (graph, stacked);
      results->pdata[i] =
          (gpointer) (axis ? PL_MAKE_WITH (graph, "MoveFirstAxis", PL_ATTRS (PL_INT ("axis", axis)), stacked)
                           : stacked);
    }
  return results;
}

/* @x with @missing more slices of zeros. */
static const PlNode *
make_padded (PlGraph *graph, const PlNode *x, const PlNode *missing)
{
  const PlNode *zero = pl_make_ints (graph, 1, &(gint64) { 0 });
  const PlNode *after = PL_MAKE (graph, "Unsqueeze", missing, zero);

  return PL_MAKE (graph, "Pad", x, PL_MAKE_WITH (graph, "Concat", PL_ATTRS (PL_INT ("axis", 0)), zero, after),
                  NULL, zero);
}

/* In opset 8, every input starts with a batch axis, and each sample may have its own length. */
static GPtrArray *
make_batched_scan (PlGraph *graph, Scan *scan, const PlNode *lengths)
{
  const PlNode *longest = make_size (graph, scan->inputs[scan->n_states], 1);
  Loop samples = begin_loop (graph, make_size (graph, scan->inputs[scan->n_states], 0));
  const PlNode *count = lengths ? make_pick (graph, lengths, samples.trip, 0) : longest;
  const PlNode *missing = PL_MAKE (graph, "Sub", longest, count);
  g_autoptr (GPtrArray) results = NULL;

  for (guint i = 0; i < scan->n_inputs; i++)
    scan->inputs[i] = make_pick (graph, scan->inputs[i], samples.trip, 0);
  results = make_steps (graph, scan, count, "directions");
  for (guint i = 0; i < results->len; i++)
    g_ptr_array_add (samples.results, lengths && i >= scan->n_states
                                          ? (gpointer) make_padded (graph, results->pdata[i], missing)
                                          : results->pdata[i]);
  return end_loop (&samples);
}

const PlNode *
pl_rule_scan_to_loop (PlGraph *graph, const PlNode *node)
{
  guint first = pl_opset (node) < 9;
  gint64 n_scanned = pl_node_get_int (node, "num_scan_inputs", 0);
  g_autofree const PlNode **inputs = g_new0 (const PlNode *, node->n_operands + 1);
  Scan scan = { node, checked_body (graph, node, first), inputs, node->n_operands - first - 1 };
  g_autoptr (GPtrArray) results = NULL;

  if (!scan.body)
    return NULL;
  if (n_scanned < 1 || n_scanned > scan.n_inputs || scan.n_inputs - n_scanned > scan.body->n_operands)
    return pl_reject_attribute (graph, "num_scan_inputs");
  scan.n_states = scan.n_inputs - (guint) n_scanned;
  for (guint i = 0; i < scan.n_inputs; i++)
    inputs[i] = pl_graph_operand (graph, node, first + i);
  results =
      first ? make_batched_scan (graph, &scan, pl_graph_operand (graph, node, 0)) : make_scan (graph, &scan);
  return stand_for (graph, node, results);
}

const PlNode *
pl_rule_map_to_loop (PlGraph *graph, const PlNode *node)
{
  const PlNode *body = checked_body (graph, node, 0), *empty;
  g_autoptr (GPtrArray) arguments = g_ptr_array_new (), results = NULL;
  Loop loop;

  if (!body)
    return NULL;
  empty = PL_MAKE_WITH (graph, "SequenceEmpty", PL_ATTRS (PL_INT ("dtype", PL_DTYPE_UNKNOWN)), NULL);
  loop = begin_loop (graph, PL_MAKE (graph, "SequenceLength", pl_graph_operand (graph, node, 0)));
  for (guint i = 0; i + 1 < node->n_operands; i++)
    g_ptr_array_add (arguments,
                     (gpointer) PL_MAKE (graph, "MappedItem", pl_graph_operand (graph, node, i), loop.trip));
  call_region (&loop, body, arguments);
  for (guint i = 1; i < loop.results->len; i++)
    loop.results->pdata[i] =
        (gpointer) PL_MAKE (graph, "SequenceInsert", carry (&loop, empty), loop.results->pdata[i]);
  results = end_loop (&loop);
  return stand_for (graph, node, results);
}
