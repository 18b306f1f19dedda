/* Reshapes loops so that addresses become plain sums of loop variables. */
#include "compiler/passes/loop/pl-nest-edit.h"

#define LARGEST_PEELED_BLOCK 64
#define FEW_TESTS 2

/* The Reduce that runs over @range; NULL if it is a loop of the nest itself. */
static const PlNode *
find_reduce (const PlNest *nest, const PlNode *range)
{
  for (guint i = 0; i < nest->nodes->len; i++)
    if (pl_code (nest->nodes->pdata[i]) == PL_REDUCE
        && pl_nest_reduced (nest, nest->nodes->pdata[i]) & pl_nest_depends (nest, range))
      return nest->nodes->pdata[i];
  return NULL;
}

/* Puts @ranges in the place of the loop @old, wherever that is, and drops the loop @dropped if there is one.
 */
static const PlNode *
finish_with_loops (PlNestEdit *edit, const PlNode *old, const PlNode *dropped, guint n_ranges,
                   const PlNode *const *ranges)
{
  const PlNode *reduce = find_reduce (edit->nest, old);
  g_autoptr (GPtrArray) loops =
      reduce ? pl_nest_edit_loops_of (edit, reduce) : g_ptr_array_ref (edit->ranges);

  pl_nest_edit_splice (loops, old, n_ranges, ranges);
  g_ptr_array_remove (loops, (gpointer) dropped);
  if (reduce)
    pl_nest_edit_replace (edit, reduce, pl_nest_edit_rebuild_reduce (edit, reduce, loops));
  return pl_nest_edit_finish (edit);
}

static const PlNode *
part_of_loop (PlNestEdit *edit, const PlNode *range, gint64 start, gint64 end)
{
  const PlNode *part = pl_range (&edit->b, end - start);

  pl_nest_edit_replace (edit, range, pl_scale (&edit->b, part, 1, start));
  return finish_with_loops (edit, range, NULL, 1, &part);
}

static const PlNode *
cut_loop (PlNestEdit *edit, const PlNode *range, gint64 cut)
{
  const PlNode *parts[2];

  parts[0] = part_of_loop (edit, range, 0, cut);
  parts[1] = part_of_loop (edit, range, cut, pl_range_extent (range));
  return pl_emit (&edit->b, PL_STEPS, pl_type_void (), 2, parts, 0, NULL);
}

static const PlNode *
split_at_division (PlGraph *graph, const PlNode *node)
{
  g_autoptr (PlNestEdit) edit = pl_nest_edit_new (graph, node);

  for (guint i = 0; i < edit->nest->nodes->len; i++)
    {
      const PlNode *division = edit->nest->nodes->pdata[i];
      const PlNode *range = pl_code (division) == PL_QUOTIENT || pl_code (division) == PL_REMAINDER
                                ? pl_graph_operand (graph, division, 0)
                                : NULL;
      gint64 by = range ? pl_node_get_int (division, "by", 1) : 1,
             extent = range ? pl_range_extent (range) : 0;
      const PlNode *parts[2];

      if (!range || pl_code (range) != PL_RANGE)
        continue;
      if (extent % by == 0)
        {
          parts[0] = pl_range (&edit->b, extent / by);
          parts[1] = pl_range (&edit->b, by);
          pl_nest_edit_replace (edit, range,
                                pl_add (&edit->b, pl_scale (&edit->b, parts[0], by, 0), parts[1]));
          return finish_with_loops (edit, range, NULL, 2, parts);
        }
      /* The last, partial panel of packed weights gets a nest of its own, and so does a partial tile. */
      if (((by <= LARGEST_PEELED_BLOCK && (by & (by - 1)) == 0 && by >= 8)
           || pl_nest_selects_by (edit->nest, division))
          && !edit->nest->serial && !find_reduce (edit->nest, range))
        return cut_loop (edit, range, extent - extent % by);
    }
  return NULL;
}

/* The value of @range at which @test, a comparison of it with a number, changes; 0 if it is no such test. */
static gint64
find_cut (const PlNest *nest, const PlNode *test, const PlNode *range)
{
  guint side = pl_code (test) == PL_LT ? 0 : 1;
  const PlNode *x =
      pl_code (test) == PL_LT || pl_code (test) == PL_LE ? pl_graph_operand (nest->graph, test, side) : NULL;
  gint64 limit;

  if (!x || x->n_operands > 1 || pl_index_stride (x, range) != 1
      || !pl_is_integer_literal (pl_graph_operand (nest->graph, test, 1 - side), &limit))
    return 0;
  return limit - pl_node_get_int (x, "offset", 0);
}

/* A test that differs from lane to lane needs masks, and many tests make each element pay for all of them. */
static const PlNode *
split_at_condition (PlGraph *graph, const PlNode *node)
{
  g_autoptr (PlNestEdit) edit = pl_nest_edit_new (graph, node);

  for (guint r = 0; r < edit->ranges->len && !edit->nest->serial && !edit->machine->work_items; r++)
    {
      const PlNode *range = edit->ranges->pdata[r];
      gint64 extent = pl_range_extent (range), best = 0;
      guint n_tests = 0;

      for (guint i = 0; i < edit->nest->nodes->len; i++)
        {
          gint64 cut = find_cut (edit->nest, edit->nest->nodes->pdata[i], range);

          if (cut <= 0 || cut >= extent)
            continue;
          n_tests++;
          best = ABS (2 * cut - extent) < ABS (2 * best - extent) ? cut : best;
        }
      if (n_tests > FEW_TESTS
          || (n_tests && pl_nest_load_step (edit->nest, edit->nest->stores->pdata[0], range) == 1))
        return cut_loop (edit, range, best);
    }
  return NULL;
}

/* Whether the two only ever appear as outer × extent (inner) + inner. */
static gboolean
move_as_one (const PlNest *nest, const PlNode *outer, const PlNode *inner)
{
  for (guint i = 0; i < nest->nodes->len; i++)
    {
      const PlNode *node = nest->nodes->pdata[i];

      if (pl_code (node) == PL_INDEX
          && pl_index_stride (node, outer) != pl_index_stride (node, inner) * pl_range_extent (inner))
        return FALSE;
      for (guint k = 0;
           pl_code (node) != PL_INDEX && k < (pl_code (node) == PL_REDUCE ? 1 : node->n_operands); k++)
        if (node->operands[k] == outer->id || node->operands[k] == inner->id)
          return FALSE;
    }
  return TRUE;
}

static const PlNode *
merge_among (PlNestEdit *edit, GPtrArray *loops)
{
  for (guint i = 1; i < loops->len; i++)
    {
      const PlNode *outer = loops->pdata[i - 1], *inner = loops->pdata[i];
      const PlNode *merged;

      if (!move_as_one (edit->nest, outer, inner))
        continue;
      merged = pl_range (&edit->b, pl_range_extent (outer) * pl_range_extent (inner));
      pl_nest_edit_replace (edit, outer, pl_int (&edit->b, 0));
      pl_nest_edit_replace (edit, inner, merged);
      return finish_with_loops (edit, inner, outer, 1, &merged);
    }
  return NULL;
}

static const PlNode *
merge_loops (PlGraph *graph, const PlNode *node)
{
  g_autoptr (PlNestEdit) edit = pl_nest_edit_new (graph, node);
  const PlNode *merged = merge_among (edit, edit->nest->ranges);

  for (guint i = 0; !merged && i < edit->nest->nodes->len; i++)
    {
      const PlNode *reduce = edit->nest->nodes->pdata[i];
      g_autoptr (GPtrArray) loops =
          pl_code (reduce) == PL_REDUCE ? pl_nest_edit_loops_of (edit, reduce) : NULL;

      merged = loops ? merge_among (edit, loops) : NULL;
    }
  return merged;
}

static const PlRule rules[] = {
  { "split-at-division", "Nest", split_at_division, 1,
    N_ ("Splits a loop in two where its variable is divided, so that no division is left.") },
  { "split-at-condition", "Nest", split_at_condition, 2,
    N_ ("Gives each part of a concatenation or a padding its own loop, so that no test is left.") },
  { "merge-loops", "Nest", merge_loops, 1, N_ ("Makes one loop of two that walk memory in step.") },
  { NULL },
};

const PlPass pl_pass_simplify_indices = { "simplify-indices",
                                          N_ ("Splits and merges loops until addresses are plain sums."),
                                          rules };
