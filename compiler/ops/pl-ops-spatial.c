/* Operators that move the pixels of an image without changing them. */
#include "compiler/ops/pl-families.h"

static gint64
read_block_size (PlGraph *graph, const PlNode *node)
{
  gint64 size = pl_node_get_int (node, "blocksize", 0);

  if (size < 1 || size > G_MAXINT32)
    return pl_reject_attribute (graph, "blocksize") != NULL;
  return pl_check_rank (graph, node, 0, 4, 4) ? size : 0;
}

/* 1 if the places of a block are neighbouring channels, 0 if they are a whole depth apart; −1 after
 * rejecting. */
static int
read_block_order (PlGraph *graph, const PlNode *node)
{
  return pl_choice_attribute (graph, node, "mode", (const char *[]) { "DCR", "CRD", NULL });
}

static const PlType *
depth_to_space_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  const PlDim *dims = input->dims;
  gint64 size = read_block_size (graph, node);

  if (!size || read_block_order (graph, node) < 0)
    return NULL;
  if (dims[1] >= 0 && dims[1] % (size * size))
    return pl_reject_attribute (graph, "blocksize");
  return pl_type_tensor (input->dtype, 4,
                         (PlDim[]) { dims[0], pl_dim_div (dims[1], size * size), pl_dim_mul (dims[2], size),
                                     pl_dim_mul (dims[3], size) });
}

static const PlNode *
depth_to_space_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  gint64 size = read_block_size (b->graph, node);
  const PlNode *row = pl_scale (b, pl_remainder (b, index->at[2], size), size, 0);
  const PlNode *place = pl_add (b, row, pl_remainder (b, index->at[3], size));
  PlIndex source = *index;

  source.at[1] = read_block_order (b->graph, node)
                     ? pl_add (b, pl_scale (b, index->at[1], size * size, 0), place)
                     : pl_add (b, pl_scale (b, place, node->type->dims[1], 0), index->at[1]);
  for (int i = 2; i < 4; i++)
    source.at[i] = pl_quotient (b, index->at[i], size);
  return pl_read (b, node, 0, &source);
}

static const PlType *
space_to_depth_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  const PlDim *dims = input->dims;
  gint64 size = read_block_size (graph, node);

  if (!size)
    return NULL;
  if ((dims[2] >= 0 && dims[2] % size) || (dims[3] >= 0 && dims[3] % size))
    return pl_reject_attribute (graph, "blocksize");
  return pl_type_tensor (input->dtype, 4,
                         (PlDim[]) { dims[0], pl_dim_mul (dims[1], size * size), pl_dim_div (dims[2], size),
                                     pl_dim_div (dims[3], size) });
}

static const PlNode *
space_to_depth_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  gint64 size = read_block_size (b->graph, node);
  PlIndex place =
      pl_unflatten (b, index->at[1], 3, (PlDim[]) { size, size, pl_read_type (b, node, 0)->dims[1] });
  PlIndex source = pl_index_with (index, 1, place.at[2]);

  for (int i = 2; i < 4; i++)
    source.at[i] = pl_add (b, pl_scale (b, index->at[i], size, 0), place.at[i - 2]);
  return pl_read (b, node, 0, &source);
}

static const PlType *
center_crop_pad_infer (PlGraph *graph, const PlNode *node)
{
  PlType result = *pl_infer_same (graph, node);
  PlInts axes, sizes;
  gboolean known = pl_elements_of (graph, pl_graph_operand (graph, node, 1), &sizes);
  guint mask;

  if (!pl_static_ints (graph, node, PL_NO_OPERAND, "axes", &axes))
    return NULL;
  for (gboolean absent = axes.n == 0; absent && axes.n < result.rank; axes.n++)
    axes.at[axes.n] = axes.n;
  if (!pl_check_axes (graph, &axes, result.rank, &mask))
    return NULL;
  if (pl_dims_clash (pl_type_count (pl_operand_type (graph, node, 1)), axes.n))
    return pl_reject_operand (graph, node, 1);
  for (int i = 0; i < axes.n; i++)
    {
      if (known && pl_element_is_number (sizes.at[i]) && sizes.at[i] < 0)
        return pl_reject_attribute (graph, "shape");
      result.dims[axes.at[i]] = known ? pl_dim_from_element (sizes.at[i]) : PL_DIM_UNKNOWN;
    }
  return pl_type_with_dtype (&result, result.dtype);
}

static const PlNode *
center_crop_pad_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlType *input = pl_read_type (b, node, 0);
  const PlNode *inside = pl_integer (b, PL_BOOL, TRUE);
  PlIndex source = *index;

  for (int i = 0; i < index->rank; i++)
    {
      source.at[i] = pl_scale (b, index->at[i], 1, (input->dims[i] - node->type->dims[i]) / 2);
      inside = pl_and (b, inside, pl_within (b, source.at[i], input->dims[i]));
    }
  return pl_read_if (b, node, 0, &source, inside, pl_int (b, 0));
}

const PlOpDef pl_spatial_ops[] = {
  { "DepthToSpace", N_ ("Turns groups of channels into square blocks of pixels."), 1, 1, PL_MOVING,
    PL_SYMBOLIC | PL_KEEPS_AXES, depth_to_space_infer, depth_to_space_element },
  { "SpaceToDepth", N_ ("Turns square blocks of pixels into channels."), 1, 1, PL_MOVING,
    PL_SYMBOLIC | PL_KEEPS_AXES, space_to_depth_infer, space_to_depth_element },
  { "CenterCropPad", N_ ("Crops or pads a tensor to a shape, about its centre."), 2, 2, PL_MOVING,
    PL_SYMBOLIC | PL_KEEPS_AXES, center_crop_pad_infer, center_crop_pad_element,
    .static_operands = PL_OPERAND (1) },
  { NULL },
};
