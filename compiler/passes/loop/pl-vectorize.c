#include "compiler/passes/loop/pl-nest-edit.h"

/* Sums kept side by side, so that no step waits for the one before. */
#define MOST_VECTORS 4

static const PlNode *
vectorize_loop (PlGraph *graph, const PlNode *node)
{
  g_autoptr (PlNestEdit) edit = pl_nest_edit_new (graph, node);
  const PlNode *range = pl_nest_find_kind (edit->nest, "vector");
  const PlNode *lanes = range ? pl_lanes (&edit->b, (int) pl_range_extent (range)) : NULL;

  if (!range)
    return NULL;
  pl_graph_bequeath (graph, range, lanes);
  pl_nest_edit_replace (edit, range, lanes);
  pl_nest_edit_splice (edit->ranges, range, 0, NULL);
  return pl_nest_edit_finish (edit);
}

static gboolean
reads_consecutively (const PlNest *nest, const PlNode *range)
{
  gboolean reads = FALSE;

  for (guint i = 0; i < nest->nodes->len; i++)
    {
      const PlNode *node = nest->nodes->pdata[i];

      if (!pl_nest_varies (nest, node, range))
        continue;
      if (node->type->lanes > 1 || pl_code (node) == PL_REDUCE
          || (pl_code (node) == PL_LOAD && pl_nest_load_step (nest, node, range) < 0))
        return FALSE;
      reads = reads || pl_code (node) == PL_LOAD;
    }
  return reads;
}

/* The part of @reduce where @range is @position, with the loop @loop in its place. */
static const PlNode *
partial_reduce (PlNestEdit *edit, const PlNode *reduce, const PlNode *range, const PlNode *loop,
                const PlNode *position)
{
  g_autoptr (GPtrArray) loops = pl_nest_edit_loops_of (edit, reduce);
  const PlNode *part;

  pl_nest_edit_splice (loops, range, 1, &loop);
  pl_nest_edit_replace (edit, range, position);
  part = pl_nest_edit_rebuild_reduce (edit, reduce, loops);
  g_hash_table_remove_all (edit->map);
  return part;
}

static const PlNode *
reduce_in_lanes (PlNestEdit *edit, const PlNode *reduce, const PlNode *range)
{
  PlBuilder *b = &edit->b;
  gint64 extent = pl_range_extent (range);
  int width = edit->machine->lanes;
  const PlNode *loop, *result;

  while (width < MOST_VECTORS * edit->machine->lanes && (gint64) 4 * width <= extent)
    width *= 2;
  loop = pl_range (b, extent / width);
  result = partial_reduce (edit, reduce, range, loop,
                           pl_add (b, pl_scale (b, loop, width, 0), pl_lanes (b, width)));
  if (result->type->lanes != width)
    return NULL;
  result = pl_fold (b, pl_reduction_code (reduce), result);
  if (extent % width == 0)
    return result;

  loop = pl_range (b, extent % width);
  return pl_binary (
      b, pl_reduction_code (reduce), result,
      partial_reduce (edit, reduce, range, loop, pl_scale (b, loop, 1, extent - extent % width)));
}

static const PlNode *
vectorize_reduction (PlGraph *graph, const PlNode *node)
{
  g_autoptr (PlNestEdit) edit = pl_nest_edit_new (graph, node);

  for (guint i = 0;
       i < edit->nest->nodes->len && edit->machine->lanes > 1 && !pl_nest_find_kind (edit->nest, "vector");
       i++)
    {
      const PlNode *reduce = edit->nest->nodes->pdata[i];
      const PlNode *range = pl_code (reduce) == PL_REDUCE && reduce->type->lanes == 1
                                ? pl_graph_operand (graph, reduce, reduce->n_operands - 1)
                                : NULL;
      const PlNode *result;

      if (!range || pl_range_extent (range) < edit->machine->lanes || pl_dtype_of (reduce) == PL_BOOL
          || !reads_consecutively (edit->nest, range))
        continue;
      result = reduce_in_lanes (edit, reduce, range);
      if (!result)
        continue;
      pl_nest_edit_replace (edit, reduce, result);
      return pl_nest_edit_finish (edit);
    }
  return NULL;
}

static const PlRule rules[] = {
  { "vectorize-loop", "Nest", vectorize_loop, 2,
    N_ ("Runs the steps of a marked loop in the lanes of a vector.") },
  { "vectorize-reduction", "Nest", vectorize_reduction, 2,
    N_ ("Sums in the lanes of a vector, and combines the lanes at the end.") },
  { NULL },
};

const PlPass pl_pass_vectorize = { "vectorize", N_ ("Computes several elements with each instruction."),
                                   rules };
