/* The one node type of every level. Nodes are immutable and shared between stages. */
#pragma once

#include "core/ir/pl-origins.h"
#include "core/ir/pl-type.h"

/* Names a value within one compile. As an operand, 0 is an optional input that was left out. */
typedef guint32 PlId;
#define PL_ID_NONE ((PlId) 0)

typedef enum
{
  PL_OP_PINNED = 1 << 0,   /* stays when nothing uses it */
  PL_OP_CONSTANT = 1 << 1, /* passes its origins on only to other constants */
} PlOpFlags;

/* Interned by name. Core gives no name a meaning; a compiler may attach its own. */
typedef struct
{
  const char *name;
  PlOpFlags flags;
  int code;
  gconstpointer definition;
} PlOp;

PlOp *pl_op_intern (const char *name);

/* Snapshots store these values: add at the end. */
typedef enum
{
  PL_ATTR_INT,
  PL_ATTR_FLOAT,
  PL_ATTR_STRING,
  PL_ATTR_INTS,
  PL_ATTR_FLOATS,
} PlAttrKind;

typedef struct
{
  const char *name;
  PlAttrKind kind;
  guint length; /* of ints or floats */

  union
  {
    gint64 integer;
    double real;
    const char *string;
    const gint64 *ints;
    const double *floats;
  };
} PlAttr;

/* clang-format off */
#define PL_INT(key, value)       ((PlAttr){ .name = (key), .kind = PL_ATTR_INT, .integer = (value) })
#define PL_FLOAT(key, value)     ((PlAttr){ .name = (key), .kind = PL_ATTR_FLOAT, .real = (value) })
#define PL_STRING(key, value)    ((PlAttr){ .name = (key), .kind = PL_ATTR_STRING, .string = (value) })
#define PL_INTS(key, array, n)   ((PlAttr){ .name = (key), .kind = PL_ATTR_INTS, .length = (guint) (n), .ints = (array) })
#define PL_FLOATS(key, array, n) ((PlAttr){ .name = (key), .kind = PL_ATTR_FLOATS, .length = (guint) (n), .floats = (array) })
/* clang-format on */

/* A region (a branch, a loop body, a fused group, a kernel, an LLVM function) is a node too: its operands are
 * its results or statements in order, its members name it as their scope, and its owner has it as an operand.
 * Members may read values of the scopes around them. Operands never form a cycle. */
typedef struct
{
  gatomicrefcount refs;
  PlId id;
  PlId scope; /* PL_ID_NONE at the top level */
  PlOrigin origin;
  const PlOp *op;
  const PlType *type;
  guint n_operands;
  guint n_attrs;
  const PlId *operands;
  const PlAttr *attrs;
  const char *label; /* or NULL: the name of a weight, input or kernel; the line, in a listing */
  double flops;
  double bytes;        /* read and written */
  gconstpointer facts; /* the compiler's notes on the value: not owned, not compared and not sent */
} PlNode;

/* A deep copy of @draft, which may live on the stack, with one reference. */
PlNode *pl_node_new (const PlNode *draft);
const PlNode *pl_node_ref (const PlNode *node);
void pl_node_unref (const PlNode *node);

/* @node may be NULL. */
static inline gboolean
pl_node_is (const PlNode *node, const char *op)
{
  return node && g_str_equal (node->op->name, op);
}

/* Compares op, type, operands and attributes: whether the two compute the same. */
gboolean pl_node_same_value (const PlNode *a, const PlNode *b);
guint pl_node_hash_value (const PlNode *node);
/* Also compares scope and label: whether a diff shows the two as unchanged. */
gboolean pl_node_equal (const PlNode *a, const PlNode *b);
gboolean pl_attr_equal (const PlAttr *a, const PlAttr *b);

const PlAttr *pl_node_find_attr (const PlNode *node, const char *name);
/* These give @fallback, or nothing, when the attribute is missing or of another kind. */
gint64 pl_node_get_int (const PlNode *node, const char *name, gint64 fallback);
double pl_node_get_float (const PlNode *node, const char *name, double fallback);
const char *pl_node_get_string (const PlNode *node, const char *name, const char *fallback);
const gint64 *pl_node_get_ints (const PlNode *node, const char *name, guint *length);
const double *pl_node_get_floats (const PlNode *node, const char *name, guint *length);

static inline void
pl_node_release (PlNode *node)
{
  pl_node_unref (node);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlNode, pl_node_release)
