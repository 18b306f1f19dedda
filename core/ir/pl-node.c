#include "core/ir/pl-node.h"

#include <string.h>

PlOp *
pl_op_intern (const char *name)
{
  static GMutex lock;
  static GHashTable *ops;
  PlOp *op;

  g_mutex_lock (&lock);
  if (!ops)
    ops = g_hash_table_new (g_str_hash, g_str_equal);
  op = g_hash_table_lookup (ops, name);
  if (!op)
    {
      op = g_new0 (PlOp, 1);
      op->name = g_strdup (name);
      g_hash_table_insert (ops, (gpointer) op->name, op);
    }
  g_mutex_unlock (&lock);
  return op;
}

static gsize
padded (gsize size)
{
  return (size + 7) & ~(gsize) 7;
}

/* The bytes that an attribute points to. */
static gsize
payload_size (const PlAttr *attr)
{
  if (attr->kind == PL_ATTR_STRING)
    return strlen (attr->string) + 1;
  return attr->kind == PL_ATTR_INTS || attr->kind == PL_ATTR_FLOATS ? attr->length * sizeof (gint64) : 0;
}

static gpointer
place (char **cursor, gconstpointer data, gsize size)
{
  char *start = *cursor;

  if (size)
    memcpy (start, data, size);
  *cursor += padded (size);
  return start;
}

PlNode *
pl_node_new (const PlNode *draft)
{
  gsize label_size = draft->label ? strlen (draft->label) + 1 : 0;
  gsize size = sizeof *draft + padded (draft->n_operands * sizeof (PlId)) + draft->n_attrs * sizeof (PlAttr)
               + padded (label_size);
  PlNode *node;
  PlAttr *attrs;
  char *cursor;

  for (guint i = 0; i < draft->n_attrs; i++)
    size += padded (strlen (draft->attrs[i].name) + 1) + padded (payload_size (&draft->attrs[i]));

  cursor = g_malloc (size);
  node = place (&cursor, draft, sizeof *draft);
  g_atomic_ref_count_init (&node->refs);
  node->operands = place (&cursor, draft->operands, draft->n_operands * sizeof (PlId));
  node->attrs = attrs = place (&cursor, draft->attrs, draft->n_attrs * sizeof (PlAttr));
  node->label = label_size ? place (&cursor, draft->label, label_size) : NULL;
  for (guint i = 0; i < node->n_attrs; i++)
    {
      attrs[i].name = place (&cursor, attrs[i].name, strlen (attrs[i].name) + 1);
      if (attrs[i].kind != PL_ATTR_INT && attrs[i].kind != PL_ATTR_FLOAT)
        attrs[i].string = place (&cursor, attrs[i].string, payload_size (&attrs[i]));
    }
  return node;
}

const PlNode *
pl_node_ref (const PlNode *node)
{
  g_atomic_ref_count_inc ((gatomicrefcount *) &node->refs);
  return node;
}

void
pl_node_unref (const PlNode *node)
{
  if (node && g_atomic_ref_count_dec ((gatomicrefcount *) &node->refs))
    g_free ((gpointer) node);
}

/* Floats compare by their bits, so NaN equals itself and the two zeros differ. */
gboolean
pl_attr_equal (const PlAttr *a, const PlAttr *b)
{
  gsize size = payload_size (a);

  if (a->kind != b->kind || strcmp (a->name, b->name) != 0)
    return FALSE;
  if (a->kind == PL_ATTR_INT || a->kind == PL_ATTR_FLOAT)
    return a->integer == b->integer;
  return size == payload_size (b) && (size == 0 || memcmp (a->string, b->string, size) == 0);
}

gboolean
pl_node_same_value (const PlNode *a, const PlNode *b)
{
  if (a->op != b->op || a->type != b->type || a->n_operands != b->n_operands || a->n_attrs != b->n_attrs)
    return FALSE;
  for (guint i = 0; i < a->n_operands; i++)
    if (a->operands[i] != b->operands[i])
      return FALSE;
  for (guint i = 0; i < a->n_attrs; i++)
    if (!pl_attr_equal (&a->attrs[i], &b->attrs[i]))
      return FALSE;
  return TRUE;
}

guint
pl_node_hash_value (const PlNode *node)
{
  guint hash = g_direct_hash (node->op) * 31 + g_direct_hash (node->type);

  for (guint i = 0; i < node->n_operands; i++)
    hash = hash * 16777619u + node->operands[i];
  for (guint i = 0; i < node->n_attrs; i++)
    {
      const PlAttr *attr = &node->attrs[i];

      if (attr->kind == PL_ATTR_STRING)
        hash = hash * 31 + g_str_hash (attr->string);
      else if (attr->kind == PL_ATTR_INT || attr->kind == PL_ATTR_FLOAT)
        hash = hash * 31 + g_int64_hash (&attr->integer);
      else
        for (guint k = 0; k < attr->length; k++)
          hash = hash * 31 + (guint) (attr->ints[k] ^ attr->ints[k] >> 32);
    }
  return hash;
}

gboolean
pl_node_equal (const PlNode *a, const PlNode *b)
{
  return a == b || (pl_node_same_value (a, b) && a->scope == b->scope && g_strcmp0 (a->label, b->label) == 0);
}

const PlAttr *
pl_node_find_attr (const PlNode *node, const char *name)
{
  for (guint i = 0; i < node->n_attrs; i++)
    if (strcmp (node->attrs[i].name, name) == 0)
      return &node->attrs[i];
  return NULL;
}

static const PlAttr *
find_of_kind (const PlNode *node, const char *name, PlAttrKind kind)
{
  const PlAttr *attr = pl_node_find_attr (node, name);

  return attr && attr->kind == kind ? attr : NULL;
}

gint64
pl_node_get_int (const PlNode *node, const char *name, gint64 fallback)
{
  const PlAttr *attr = find_of_kind (node, name, PL_ATTR_INT);

  return attr ? attr->integer : fallback;
}

double
pl_node_get_float (const PlNode *node, const char *name, double fallback)
{
  const PlAttr *attr = find_of_kind (node, name, PL_ATTR_FLOAT);

  return attr ? attr->real : fallback;
}

const char *
pl_node_get_string (const PlNode *node, const char *name, const char *fallback)
{
  const PlAttr *attr = find_of_kind (node, name, PL_ATTR_STRING);

  return attr ? attr->string : fallback;
}

const gint64 *
pl_node_get_ints (const PlNode *node, const char *name, guint *length)
{
  const PlAttr *attr = find_of_kind (node, name, PL_ATTR_INTS);

  *length = attr ? attr->length : 0;
  return attr ? attr->ints : NULL;
}

const double *
pl_node_get_floats (const PlNode *node, const char *name, guint *length)
{
  const PlAttr *attr = find_of_kind (node, name, PL_ATTR_FLOATS);

  *length = attr ? attr->length : 0;
  return attr ? attr->floats : NULL;
}
