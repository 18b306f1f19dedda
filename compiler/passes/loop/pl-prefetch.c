/* The first tile to use a panel of weights would wait for memory, while the others leave the bus idle. So
 * every tile fetches its part of the next panel as it goes. */
#include "compiler/passes/loop/pl-nest-edit.h"

/* Smaller weights tend to stay in a cache from one run to the next. */
#define LEAST_BYTES ((gint64) 64 * 1024)

/* The elements that @load reads in all steps of @reduce, if they are consecutive, @width to a step; else 0.
 */
static gint64
panel_size (PlNestEdit *edit, const PlNode *reduce, const PlNode *load, gint64 width)
{
  const PlNode *index = pl_graph_operand (edit->b.graph, load, 1);
  gint64 size = width;

  for (guint i = reduce->n_operands; i-- > 1;)
    {
      const PlNode *range = pl_graph_operand (edit->b.graph, reduce, i);

      if (pl_index_stride (index, range) != size)
        return 0;
      size *= pl_range_extent (range);
    }
  return size;
}

static const PlNode *
index_ahead (PlNestEdit *edit, const PlNode *reduce, const PlNode *load, gint64 width, gint64 size)
{
  const PlNode *index = pl_graph_operand (edit->b.graph, load, 1);
  const PlNode *tiles = edit->ranges->len ? edit->ranges->pdata[edit->ranges->len - 1] : NULL;
  gint64 n_tiles = tiles && !pl_nest_varies (edit->nest, load, tiles) ? pl_range_extent (tiles) : 1;
  gint64 step = (width + n_tiles - 1) / MAX (n_tiles, 1);
  PlAffine ahead = { .offset = size };

  for (guint i = 0; i < index->n_operands; i++)
    {
      const PlNode *term = pl_graph_operand (edit->b.graph, index, i);
      gint64 stride = pl_index_stride (index, term);

      if (term->type->lanes == 1)
        pl_affine_add (&edit->b, &ahead, term,
                       pl_nest_depends (edit->nest, term) & pl_nest_reduced (edit->nest, reduce)
                           ? stride / width * step
                           : stride);
    }
  ahead.offset += pl_node_get_int (index, "offset", 0);
  if (n_tiles > 1)
    pl_affine_add (&edit->b, &ahead, tiles, size / width * step);
  return pl_affine_build (&edit->b, &ahead);
}

static const PlNode *
find_first (const PlNest *nest, PlLoopOp code)
{
  for (guint i = 0; i < nest->nodes->len; i++)
    if (pl_code (nest->nodes->pdata[i]) == code)
      return nest->nodes->pdata[i];
  return NULL;
}

static const PlNode *
prefetch_next_panel (PlGraph *graph, const PlNode *node)
{
  g_autoptr (PlNestEdit) edit = pl_nest_edit_new (graph, node);
  const PlNode *reduce = find_first (edit->nest, PL_PREFETCH) ? NULL : find_first (edit->nest, PL_REDUCE);

  for (guint i = 0; reduce && i < edit->nest->nodes->len; i++)
    {
      const PlNode *load = edit->nest->nodes->pdata[i];
      const PlNode *buffer =
          pl_code (load) == PL_LOAD && load->type->lanes > 1 ? pl_graph_operand (graph, load, 0) : NULL;
      gint64 width = buffer && pl_type_bytes (buffer->type) >= LEAST_BYTES ? buffer->type->layout.block : 0;
      gint64 size = width ? panel_size (edit, reduce, load, width) : 0;

      if (size == 0)
        continue;
      edit->b.origin = load->origin;
      pl_nest_edit_replace (
          edit, load,
          pl_emit (&edit->b, PL_PREFETCH, load->type, 3,
                   (const PlNode *[]) { buffer, index_ahead (edit, reduce, load, width, size), load }, 0,
                   NULL));
      edit->b.origin = node->origin;
      return pl_nest_edit_finish (edit);
    }
  return NULL;
}

static const PlRule rules[] = {
  { "prefetch-next-panel", "Nest", prefetch_next_panel, 2,
    N_ ("Fetches the next panel of packed weights while this one is in use.") },
  { NULL },
};

const PlPass pl_pass_prefetch = {
  "prefetch", N_ ("Asks for weights before they are needed, so that no product waits for memory."), rules
};
