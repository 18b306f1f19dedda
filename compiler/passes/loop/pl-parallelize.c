#include "compiler/passes/loop/pl-nest-edit.h"

/* Enough steps for threads to even out their shares, whatever their number. */
#define WANTED_STEPS 256
/* Below this many operations, waking the other threads takes longer than the work. */
#define LEAST_WORK 40000

static double
estimate_work (const PlNest *nest)
{
  g_autoptr (GPtrArray) ranges = g_ptr_array_new ();
  double work = 0;

  for (guint i = 0; i < nest->nodes->len; i++)
    if (pl_code (nest->nodes->pdata[i]) == PL_RANGE)
      g_ptr_array_add (ranges, nest->nodes->pdata[i]);
  for (guint i = 0; i < nest->nodes->len; i++)
    {
      double times = 1;

      for (guint k = 0; k < ranges->len; k++)
        times *= pl_nest_varies (nest, nest->nodes->pdata[i], ranges->pdata[k])
                     ? (double) pl_range_extent (ranges->pdata[k])
                     : 1;
      work += times;
    }
  return work;
}

/* How many of the outer loops become the parallel one. A loop that a reduction was lifted out of stays
 * inside. */
static guint
count_collapsed (const PlNestEdit *edit, gint64 *n_steps)
{
  const PlNest *nest = edit->nest;
  guint count = 0, n_reductions = 0;

  *n_steps = 1;
  for (; count < nest->ranges->len && (*n_steps < WANTED_STEPS || edit->machine->work_items); count++)
    {
      const PlNode *range = nest->ranges->pdata[count];
      gboolean innermost =
          count + 1 == nest->ranges->len || pl_node_find_attr (nest->ranges->pdata[count + 1], "kind");

      if (pl_node_find_attr (range, "kind") || pl_nest_count_reductions (nest, range) < n_reductions)
        break;
      /* Each step divides its number back into loop variables, which is too slow for an innermost loop. */
      if (innermost && count > 0 && !edit->machine->work_items
          && (n_reductions == 0 || *n_steps >= WANTED_STEPS / 16))
        break;
      n_reductions = pl_nest_count_reductions (nest, range);
      *n_steps *= pl_range_extent (range);
    }
  return count;
}

static const PlNode *
collapse_outer_loops (PlGraph *graph, const PlNode *node)
{
  g_autoptr (PlNestEdit) edit = pl_nest_edit_new (graph, node);
  const PlNode *parallel, *rest;
  gint64 n_steps;
  guint count = count_collapsed (edit, &n_steps);

  if (count == 0)
    return NULL;
  if (edit->nest->serial)
    return pl_graph_decline (graph, node, _ ("not parallel: its stores must happen in order"));
  if (!edit->machine->work_items && estimate_work (edit->nest) < LEAST_WORK)
    return pl_graph_decline (graph, node, _ ("not parallel: too little work to share"));

  rest = parallel = pl_range_of_kind (&edit->b, n_steps, "parallel");
  for (guint i = count; i-- > 0;)
    {
      const PlNode *range = edit->nest->ranges->pdata[i];

      pl_nest_edit_replace (edit, range, pl_remainder (&edit->b, rest, pl_range_extent (range)));
      rest = pl_quotient (&edit->b, rest, pl_range_extent (range));
    }
  pl_graph_bequeath (graph, edit->ranges->pdata[0], parallel);
  g_ptr_array_remove_range (edit->ranges, 0, count);
  g_ptr_array_insert (edit->ranges, 0, (gpointer) parallel);
  return pl_nest_edit_finish (edit);
}

static const PlRule rules[] = {
  { "collapse-outer-loops", "Nest", collapse_outer_loops, 1,
    N_ ("Makes one loop of the outer ones, whose steps threads or work-items share.") },
  { NULL },
};

const PlPass pl_pass_parallelize = { "parallelize", N_ ("Shares the outer loops among threads."), rules };
