#include "compiler/loops/pl-lower.h"

#include "compiler/loops/pl-affine.h"
#include "compiler/loops/pl-nest.h"
#include "compiler/ops/pl-op.h"

struct PlLowering
{
  const PlNode *result;
  GPtrArray *members;
  GPtrArray *nests;
  const PlNode *current; /* the operator being lowered */
  const PlNode *guard;   /* or NULL */
  GHashTable *computed;  /* Request → value */
  GHashTable *stored_as; /* a decoded value → its load, so that copying a small float moves its bits */
};

typedef struct
{
  const PlNode *node;
  const PlNode *guard;
  const PlNode *at[PL_MAX_RANK];
} Request;

const PlNode *
pl_flatten (PlBuilder *b, const PlIndex *index, const PlDim *dims)
{
  PlAffine sum = { 0 };
  gint64 stride = 1;

  for (int i = index->rank - 1; i >= 0; i--)
    {
      pl_affine_add (b, &sum, index->at[i], stride);
      stride *= dims[i];
    }
  return pl_affine_build (b, &sum);
}

PlIndex
pl_unflatten (PlBuilder *b, const PlNode *position, int rank, const PlDim *dims)
{
  PlIndex index = { .rank = rank };

  for (int i = rank - 1; i >= 0; i--)
    {
      index.at[i] = i > 0 || dims[0] == 1 ? pl_remainder (b, position, dims[i]) : position;
      position = pl_quotient (b, position, dims[i]);
    }
  return index;
}

PlIndex
pl_ranges (PlBuilder *b, int rank, const PlDim *dims)
{
  PlIndex index = { .rank = rank };

  for (int i = 0; i < rank; i++)
    index.at[i] = pl_range (b, dims[i]);
  return index;
}

PlIndex
pl_index_with (const PlIndex *index, int axis, const PlNode *value)
{
  PlIndex changed = *index;

  changed.at[axis] = value;
  return changed;
}

static const PlNode *
address (PlBuilder *b, const PlType *type, const PlIndex *index)
{
  gint64 strides[PL_MAX_RANK];
  PlAffine sum = { 0 };

  g_assert (index->rank == type->rank);
  pl_type_strides (type, strides);
  for (int i = 0; i < type->rank; i++)
    if (type->layout.block && i == type->layout.block_axis)
      {
        pl_affine_add (b, &sum, pl_quotient (b, index->at[i], type->layout.block), strides[i]);
        pl_affine_add (b, &sum, pl_remainder (b, index->at[i], type->layout.block), 1);
      }
    else
      pl_affine_add (b, &sum, index->at[i], strides[i]);
  return pl_affine_build (b, &sum);
}

static const PlNode *
load (PlBuilder *b, const PlNode *buffer, const PlIndex *index)
{
  const PlNode *operands[] = { buffer, address (b, buffer->type, index), b->lowering->guard };
  PlDtype dtype = buffer->type->dtype;
  const PlNode *stored = pl_emit (b, PL_LOAD, pl_type_scalar (pl_storage_dtype (dtype), 1),
                                  operands[2] ? 3 : 2, operands, 0, NULL);
  const PlNode *value = pl_decode (b, stored, dtype);

  g_hash_table_insert (b->lowering->stored_as, (gpointer) value, (gpointer) stored);
  return value;
}

static const PlNode *
compute (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  PlLowering *lowering = b->lowering;
  const PlNode *outer = lowering->current;
  PlOrigin outer_origin = b->origin;
  PlDtype dtype = pl_compute_dtype (node->type->dtype);
  Request request = { node, lowering->guard };
  g_autoptr (GBytes) key = NULL;
  const PlNode *value;

  if (pl_type_count (node->type) == 0)
    return pl_literal (b, dtype, 0);
  if (pl_code (node) == PL_PARAM)
    return load (b, node, index);

  for (int i = 0; i < index->rank; i++)
    request.at[i] = index->at[i];
  key = g_bytes_new (&request, sizeof request);
  value = g_hash_table_lookup (lowering->computed, key);
  if (value)
    return value;

  lowering->current = node;
  b->origin = node->origin == PL_ORIGIN_NONE ? outer_origin : node->origin;
  value = pl_cast (b, pl_definition (node)->element (b, node, index), dtype);
  lowering->current = outer;
  b->origin = outer_origin;
  g_hash_table_insert (lowering->computed, g_steal_pointer (&key), (gpointer) value);
  return value;
}

const PlType *
pl_read_type (PlBuilder *b, const PlNode *node, guint operand)
{
  return pl_operand_type (b->graph, node, operand);
}

const PlNode *
pl_read (PlBuilder *b, const PlNode *node, guint operand, const PlIndex *index)
{
  return compute (b, pl_graph_operand (b->graph, node, operand), index);
}

PlIndex
pl_broadcast_index (PlBuilder *b, const PlType *type, const PlIndex *index)
{
  PlIndex source = { .rank = type->rank };

  for (int i = 0; i < type->rank; i++)
    source.at[i] = type->dims[i] == 1 ? pl_int (b, 0) : index->at[index->rank - type->rank + i];
  return source;
}

const PlNode *
pl_read_broadcast (PlBuilder *b, const PlNode *node, guint operand, const PlIndex *index)
{
  PlIndex source = pl_broadcast_index (b, pl_read_type (b, node, operand), index);

  return pl_read (b, node, operand, &source);
}

const PlNode *
pl_read_flat (PlBuilder *b, const PlNode *node, guint operand, const PlNode *position)
{
  const PlType *type = pl_read_type (b, node, operand);
  PlIndex source =
      pl_unflatten (b, pl_type_count (type) == 1 ? pl_int (b, 0) : position, type->rank, type->dims);

  return pl_read (b, node, operand, &source);
}

const PlNode *
pl_pair (PlBuilder *b, const PlNode *low, const PlNode *high)
{
  low = pl_with_number (b, PL_AND, pl_cast (b, low, PL_I32), 0xffff);
  return pl_or (b, low, pl_with_number (b, PL_SHL, pl_cast (b, high, PL_I32), 16));
}

const PlNode *
pl_read_pair (PlBuilder *b, const PlNode *node, guint operand, const PlIndex *index, int axis,
              const PlNode *inside)
{
  const PlNode *source = pl_graph_operand (b->graph, node, operand);
  PlIndex next = pl_index_with (index, axis, pl_scale (b, index->at[axis], 1, 1));
  gint64 strides[PL_MAX_RANK], always = 0;
  const PlNode *low;

  pl_type_strides (source->type, strides);
  if (pl_code (source) == PL_PARAM && strides[axis] == 1 && !source->type->layout.block && !b->lowering->guard
      && pl_is_integer_literal (inside, &always) && always)
    return pl_emit (b, PL_LOAD, pl_type_scalar (PL_I32, 1), 2,
                    (const PlNode *[]) { source, pl_quotient (b, address (b, source->type, index), 2) }, 0,
                    NULL);
  low = pl_read_if (b, node, operand, index, inside, pl_int (b, 0));
  return pl_pair (b, low, pl_read_if (b, node, operand, &next, inside, pl_int (b, 0)));
}

const PlNode *
pl_read_if (PlBuilder *b, const PlNode *node, guint operand, const PlIndex *index, const PlNode *inside,
            const PlNode *otherwise)
{
  const PlNode *outer = b->lowering->guard;
  const PlNode *value;
  gint64 always;

  if (pl_is_integer_literal (inside, &always))
    return always ? pl_read (b, node, operand, index)
                  : pl_cast (b, otherwise, pl_compute_dtype (pl_read_type (b, node, operand)->dtype));

  b->lowering->guard = outer ? pl_and (b, outer, inside) : inside;
  value = pl_read (b, node, operand, index);
  b->lowering->guard = outer;
  return pl_select (b, inside, value, otherwise);
}

const PlNode *
pl_checked_index (PlBuilder *b, const PlNode *value, gint64 limit)
{
  const PlNode *operands[] = { pl_cast (b, value, PL_I64), b->lowering->guard };
  const PlNode *negative = pl_lt (b, operands[0], pl_int (b, 0));
  guint member = 0;

  if (b->lowering->members)
    g_ptr_array_find (b->lowering->members, b->lowering->current, &member);
  operands[0] = pl_select (b, negative, pl_scale (b, operands[0], 1, limit), operands[0]);
  return pl_emit (b, PL_CHECK, operands[0]->type, operands[1] ? 2 : 1, operands, 2,
                  (PlAttr[]) { PL_INT ("limit", limit), PL_INT ("member", member) });
}

const PlNode *
pl_read_result (PlBuilder *b, const PlIndex *index)
{
  return load (b, b->lowering->result, index);
}

static const PlNode *
store (PlBuilder *b, const PlIndex *index, const PlNode *value)
{
  const PlNode *result = b->lowering->result;
  const PlNode *stored = g_hash_table_lookup (b->lowering->stored_as, value);

  if (!stored || pl_graph_operand (b->graph, stored, 0)->type->dtype != result->type->dtype)
    stored = pl_encode (b, value, result->type->dtype, FALSE);
  return pl_emit (b, PL_STORE, pl_type_void (), 3,
                  (const PlNode *[]) { result, address (b, result->type, index), stored }, 0, NULL);
}

void
pl_write (PlBuilder *b, const PlIndex *ranges, const PlIndex *index, const PlNode *value, gboolean serial)
{
  const PlNode *statement;

  for (int i = 0; i < ranges->rank; i++)
    if (pl_code (ranges->at[i]) == PL_RANGE && pl_range_extent (ranges->at[i]) <= 0)
      return;
  statement = store (b, index, value);
  g_ptr_array_add (b->lowering->nests,
                   (gpointer) pl_nest_build (b, 1, &statement, (guint) ranges->rank, ranges->at, serial));
}

/* Loops follow the result's layout, except that those on which a reduction depends go outside the others, so
 * that a row's maximum or mean is computed once for the row. */
static void
write_elements (PlBuilder *b, const PlNode *root)
{
  const PlType *type = b->lowering->result->type;
  PlIndex index = pl_ranges (b, type->rank, type->dims);
  const PlNode *value = compute (b, root, &index);
  const PlNode *statement = store (b, &index, value);
  g_autoptr (PlNest) nest =
      pl_nest_analyse (b->graph, pl_nest_build (b, 1, &statement, (guint) index.rank, index.at, FALSE));
  PlIndex order = { 0 };
  guint weights[PL_MAX_RANK];

  for (int i = 0; i < type->rank; i++)
    {
      const PlNode *range = index.at[type->layout.order[i]];
      guint weight = pl_nest_count_reductions (nest, range);
      int k = order.rank++;

      for (; k > 0 && weights[k - 1] < weight; k--)
        {
          order.at[k] = order.at[k - 1];
          weights[k] = weights[k - 1];
        }
      order.at[k] = range;
      weights[k] = weight;
    }
  pl_write (b, &order, &index, value, FALSE);
}

GPtrArray *
pl_lower (PlGraph *graph, const PlNode *root, const PlNode *result, GPtrArray *members)
{
  g_autoptr (GHashTable) computed =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  g_autoptr (GHashTable) stored_as = g_hash_table_new (NULL, NULL);
  PlLowering lowering = { result, members, g_ptr_array_new (), root, NULL, computed, stored_as };
  g_auto (PlBuilder) b;

  pl_builder_init (&b, graph);
  b.lowering = &lowering;
  if (pl_type_count (result->type) == 0)
    return lowering.nests;
  if (pl_definition (root)->write)
    pl_definition (root)->write (&b, root);
  else
    write_elements (&b, root);
  return lowering.nests;
}
