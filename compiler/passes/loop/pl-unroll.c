#include "compiler/passes/loop/pl-nest-edit.h"

/* The copies of a Reduce keep its loop variables, so they end up in one loop and share its loads. */
static const PlNode *
unroll_loop (PlGraph *graph, const PlNode *node)
{
  g_autoptr (PlNestEdit) edit = pl_nest_edit_new (graph, node);
  g_autoptr (GPtrArray) stores = g_ptr_array_new ();
  const PlNode *range = pl_nest_find_kind (edit->nest, "unroll");

  if (!range)
    return NULL;
  for (gint64 step = 0; step < pl_range_extent (range); step++)
    {
      pl_nest_edit_replace (edit, range, pl_int (&edit->b, step));
      pl_nest_edit_take_stores (edit, stores);
    }
  pl_nest_edit_splice (edit->ranges, range, 0, NULL);
  return pl_nest_build (&edit->b, stores->len, (const PlNode **) stores->pdata, edit->ranges->len,
                        (const PlNode **) edit->ranges->pdata, FALSE);
}

static const PlRule rules[] = {
  { "unroll-loop", "Nest", unroll_loop, 2, N_ ("Writes out the steps of a marked loop.") },
  { NULL },
};

const PlPass pl_pass_unroll = {
  "unroll", N_ ("Writes out the loops within a tile, so that its sums stay in registers."), rules
};
