/* MatMulNBits: a product with weights of a few bits each, which have a scale for each block of a column. */
#include "compiler/ops/pl-compose.h"
#include "compiler/ops/pl-families.h"

/* The operands of UnpackWeights. Those of MatMulNBits are the left factor, these, and a bias. */
enum
{
  CODES,
  SCALES,
  ZERO_POINTS,
  BLOCK_OF_ROW
};

typedef struct
{
  gint64 rows, columns, bits, block_size;
  gint64 n_blocks;   /* in a column */
  gint64 code_bytes; /* of a column */
  gint64 zero_bytes; /* of a column, where zero points are packed too */
} Packing;

static gboolean
read_size (PlGraph *graph, const PlNode *node, const char *name, gint64 *size)
{
  *size = pl_node_get_int (node, name, 0);
  return (*size > 0 && *size <= G_MAXINT32) || pl_reject_attribute (graph, name);
}

static gboolean
read_packing (PlGraph *graph, const PlNode *node, Packing *packing)
{
  *packing = (Packing) { .bits = pl_node_get_int (node, "bits", 0) };
  if (!read_size (graph, node, "K", &packing->rows) || !read_size (graph, node, "N", &packing->columns)
      || !read_size (graph, node, "block_size", &packing->block_size))
    return FALSE;
  if ((packing->bits != 2 && packing->bits != 4 && packing->bits != 8)
      || packing->block_size * packing->bits % 8)
    return pl_reject_attribute (graph, "bits") != NULL;
  packing->n_blocks = (packing->rows + packing->block_size - 1) / packing->block_size;
  packing->code_bytes = packing->n_blocks * packing->block_size * packing->bits / 8;
  packing->zero_bytes = (packing->n_blocks * packing->bits + 7) / 8;
  return TRUE;
}

/* Writers differ on the shapes of these operands, so only their numbers of elements count. */
static gboolean
check_count (PlGraph *graph, const PlNode *node, guint operand, gint64 count)
{
  const PlType *type = pl_operand_type (graph, node, operand);

  if (!type || !pl_dims_clash (pl_type_count (type), count))
    return TRUE;
  return pl_reject (graph,
                    _ ("Its input %u is %s, but “K”, “N”, “bits” and “block_size” call for a size of %ld. "
                       "Quantize the model again."),
                    operand + 1, type->text, (long) count)
         != NULL;
}

static const PlType *
unpack_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *zeros = pl_operand_type (graph, node, ZERO_POINTS);
  Packing packing;

  if (!read_packing (graph, node, &packing)
      || !check_count (graph, node, CODES, packing.columns * packing.code_bytes)
      || !check_count (graph, node, SCALES, packing.columns * packing.n_blocks)
      || !check_count (graph, node, ZERO_POINTS,
                       packing.columns
                           * (zeros && zeros->dtype == PL_U8 ? packing.zero_bytes : packing.n_blocks))
      || !check_count (graph, node, BLOCK_OF_ROW, packing.rows))
    return NULL;
  return pl_type_tensor (PL_F32, 2, (PlDim[]) { packing.rows, packing.columns });
}

/* Field @position among those packed from the byte @start on, the first in the lowest bits. */
static const PlNode *
read_field (PlBuilder *b, const PlNode *node, guint operand, const PlNode *start, const PlNode *position,
            gint64 bits)
{
  const PlNode *byte = pl_cast (
      b, pl_read_flat (b, node, operand, pl_add (b, start, pl_quotient (b, position, 8 / bits))), PL_I32);
  const PlNode *shifted =
      pl_binary (b, PL_SHR, byte, pl_scale (b, pl_remainder (b, position, 8 / bits), bits, 0));

  return pl_cast (b, pl_with_number (b, PL_AND, shifted, (1 << bits) - 1), PL_F32);
}

static const PlNode *
unpack_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlType *zeros = pl_read_type (b, node, ZERO_POINTS);
  const PlNode *row = index->at[0], *column = index->at[1], *block, *slot, *code, *zero, *steps;
  Packing packing;

  if (!read_packing (b->graph, node, &packing))
    return pl_int (b, 0);
  block = pl_read_type (b, node, BLOCK_OF_ROW)
              ? pl_checked_index (b, pl_read_flat (b, node, BLOCK_OF_ROW, row), packing.n_blocks)
              : pl_quotient (b, row, packing.block_size);
  slot = pl_add (b, pl_scale (b, column, packing.n_blocks, 0), block);
  code = read_field (b, node, CODES, pl_scale (b, column, packing.code_bytes, 0), row, packing.bits);
  if (zeros && zeros->dtype == PL_U8)
    zero =
        read_field (b, node, ZERO_POINTS, pl_scale (b, column, packing.zero_bytes, 0), block, packing.bits);
  else
    zero = zeros ? pl_read_flat (b, node, ZERO_POINTS, slot) : pl_int (b, 1 << (packing.bits - 1));
  steps = pl_sub (b, code, zero);
  return pl_mul (b, steps, pl_read_flat (b, node, SCALES, slot));
}

static const PlNode *
packed_product_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *packed[BLOCK_OF_ROW + 1], *weights, *y;

  if (pl_node_get_int (node, "weight_prepacked", 0))
    return pl_unsupported (
        graph, _ ("Its weights are packed for one kind of GPU. Open the model as it was before that."));
  if (pl_operand_type (graph, node, 1 + CODES)->dtype != PL_U8)
    return pl_reject_operand (graph, node, 1 + CODES);
  for (guint i = 0; i < G_N_ELEMENTS (packed); i++)
    packed[i] = pl_graph_operand (graph, node, 1 + i);
  weights = pl_make (graph, "UnpackWeights", G_N_ELEMENTS (packed), packed,
                     PL_ATTRS (PL_INT ("K", pl_node_get_int (node, "K", 0)),
                               PL_INT ("N", pl_node_get_int (node, "N", 0)),
                               PL_INT ("bits", pl_node_get_int (node, "bits", 4)),
                               PL_INT ("block_size", pl_node_get_int (node, "block_size", 0))));
  y = PL_MAKE (graph, "MatMul", pl_compose_widened (graph, node, 0), weights);
  return pl_make_cast (graph, pl_compose_plus (graph, y, node, 1 + G_N_ELEMENTS (packed)),
                       pl_operand_type (graph, node, 0)->dtype);
}

const PlOpDef pl_packed_product_ops[] = {
  { "com.microsoft.MatMulNBits", N_ ("Multiplies by weights of 2, 4 or 8 bits, quantized in blocks."), 3, 6,
    PL_WHOLE, PL_SYMBOLIC, .expand = packed_product_expand, .flops = pl_composed_product_flops },
  { "UnpackWeights", N_ ("The matrix of floats that weights packed into a few bits stand for."), 2, 4,
    PL_GATHERING, PL_SYMBOLIC | PL_INTERNAL, unpack_infer, unpack_element },
  { NULL },
};
