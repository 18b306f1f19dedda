#include "core/document/pl-delta.h"

#include "core/document/pl-channel.h"

/* The messages point into the stage's nodes and the log, which outlive them. */
typedef struct
{
  Pl__Record record;
  Pl__StageDelta delta;
  GPtrArray *strings;
  GHashTable *string_indices;
  GPtrArray *changed; /* PlNode */
  GArray *removed;    /* PlId */
  GPtrArray *blocks;  /* what the messages are made of */
} Encoder;

static gpointer
allocate (Encoder *self, gsize count, gsize size)
{
  gpointer block = g_malloc_n (count + 1, size);

  g_ptr_array_add (self->blocks, block);
  return block;
}

#define ALLOCATE(self, Type, count) ((Type *) allocate ((self), (count), sizeof (Type)))

static guint32
index_of (Encoder *self, const char *string)
{
  gpointer index;

  if (g_hash_table_lookup_extended (self->string_indices, string, NULL, &index))
    return GPOINTER_TO_UINT (index);
  g_hash_table_insert (self->string_indices, (gpointer) string, GUINT_TO_POINTER (self->strings->len));
  g_ptr_array_add (self->strings, (gpointer) string);
  return self->strings->len - 1;
}

static void
note_difference (const PlNode *before, const PlNode *after, gpointer data)
{
  Encoder *self = data;

  if (after)
    g_ptr_array_add (self->changed, (gpointer) after);
  else
    g_array_append_val (self->removed, before->id);
}

static void
encode_attribute (Encoder *self, const PlAttr *attr, Pl__Attribute *out)
{
  pl__attribute__init (out);
  out->name = index_of (self, attr->name);
  out->kind = attr->kind;
  if (attr->kind == PL_ATTR_STRING)
    out->text = (char *) attr->string;
  else if (attr->kind == PL_ATTR_INT || attr->kind == PL_ATTR_INTS)
    {
      out->n_ints = attr->kind == PL_ATTR_INT ? 1 : attr->length;
      out->ints = (int64_t *) (attr->kind == PL_ATTR_INT ? &attr->integer : attr->ints);
    }
  else
    {
      out->n_floats = attr->kind == PL_ATTR_FLOAT ? 1 : attr->length;
      out->floats = (double *) (attr->kind == PL_ATTR_FLOAT ? &attr->real : attr->floats);
    }
}

static void
encode_node (Encoder *self, const PlNode *node, Pl__Node *out)
{
  pl__node__init (out);
  out->id = node->id;
  out->op = index_of (self, node->op->name);
  out->type = index_of (self, (node->type ? node->type : pl_type_unknown ())->text);
  out->n_operands = node->n_operands;
  out->operands = (uint32_t *) node->operands;
  out->scope = node->scope;
  out->origin = node->origin;
  out->flops = node->flops;
  out->bytes = node->bytes;
  if (node->label)
    out->label = (char *) node->label;
}

static void
encode_nodes (Encoder *self)
{
  const PlNode **changed = (const PlNode **) self->changed->pdata;
  guint n_nodes = self->changed->len;
  Pl__Node *nodes = ALLOCATE (self, Pl__Node, n_nodes);
  Pl__Attribute *attrs, **attr_list;
  gsize n_attrs = 0;

  for (guint i = 0; i < n_nodes; i++)
    n_attrs += changed[i]->n_attrs;
  attrs = ALLOCATE (self, Pl__Attribute, n_attrs);
  attr_list = ALLOCATE (self, Pl__Attribute *, n_attrs);

  self->delta.n_nodes = n_nodes;
  self->delta.nodes = ALLOCATE (self, Pl__Node *, n_nodes);
  for (guint i = 0; i < n_nodes; i++)
    {
      self->delta.nodes[i] = &nodes[i];
      encode_node (self, changed[i], &nodes[i]);
      nodes[i].n_attributes = changed[i]->n_attrs;
      nodes[i].attributes = attr_list;
      for (guint k = 0; k < changed[i]->n_attrs; k++)
        {
          encode_attribute (self, &changed[i]->attrs[k], attrs);
          *attr_list++ = attrs++;
        }
    }
}

/* Lists, at *@cursor, the ids of the edits that had a node before and after as asked. */
static uint32_t *
list_edits (const PlLog *log, const PlRewrite *rewrite, gboolean before, gboolean after, uint32_t **cursor,
            size_t *count)
{
  uint32_t *ids = *cursor;

  for (guint i = 0; i < rewrite->n_edits; i++)
    {
      const PlEdit *edit = &g_array_index (log->edits, PlEdit, rewrite->first_edit + i);

      if ((edit->before != NULL) == before && (edit->after != NULL) == after)
        ids[(*count)++] = (after ? edit->after : edit->before)->id;
    }
  *cursor += *count;
  return ids;
}

static void
encode_rewrites (Encoder *self, const PlLog *log)
{
  Pl__Rewrite *out = ALLOCATE (self, Pl__Rewrite, log->rewrites->len);
  uint32_t *ids = ALLOCATE (self, uint32_t, log->edits->len);

  self->delta.n_rewrites = log->rewrites->len;
  self->delta.rewrites = ALLOCATE (self, Pl__Rewrite *, log->rewrites->len);
  for (guint i = 0; i < log->rewrites->len; i++, out++)
    {
      const PlRewrite *rewrite = &g_array_index (log->rewrites, PlRewrite, i);

      pl__rewrite__init (out);
      out->rule = index_of (self, rewrite->rule);
      out->root = rewrite->root;
      out->added = list_edits (log, rewrite, FALSE, TRUE, &ids, &out->n_added);
      out->changed = list_edits (log, rewrite, TRUE, TRUE, &ids, &out->n_changed);
      out->removed = list_edits (log, rewrite, TRUE, FALSE, &ids, &out->n_removed);
      self->delta.rewrites[i] = out;
    }
}

static void
encode_remarks (Encoder *self, const PlLog *log)
{
  Pl__Remark *out = ALLOCATE (self, Pl__Remark, log->remarks->len);

  self->delta.n_remarks = log->remarks->len;
  self->delta.remarks = ALLOCATE (self, Pl__Remark *, log->remarks->len);
  for (guint i = 0; i < log->remarks->len; i++, out++)
    {
      const PlRemark *remark = &g_array_index (log->remarks, PlRemark, i);

      pl__remark__init (out);
      out->rule = index_of (self, remark->rule);
      out->node = remark->node;
      out->text = remark->text;
      self->delta.remarks[i] = out;
    }
}

static void
encoder_free (Encoder *self)
{
  g_ptr_array_unref (self->strings);
  g_hash_table_unref (self->string_indices);
  g_ptr_array_unref (self->changed);
  g_array_unref (self->removed);
  g_ptr_array_unref (self->blocks);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Encoder, encoder_free)

static Encoder *
encode (guint index, const PlStage *before, const PlStage *after, const PlLog *log)
{
  g_autoptr (PlStage) empty = pl_stage_new ();
  Encoder *self = g_new (Encoder, 1);

  *self = (Encoder) {
    .record = PL__RECORD__INIT,
    .delta = PL__STAGE_DELTA__INIT,
    .strings = g_ptr_array_new (),
    .string_indices = g_hash_table_new (g_str_hash, g_str_equal),
    .changed = g_ptr_array_new (),
    .removed = g_array_new (FALSE, FALSE, sizeof (PlId)),
    .blocks = g_ptr_array_new_with_free_func (g_free),
  };
  pl_stage_compare (before ? before : empty, after, note_difference, self);
  encode_nodes (self);
  if (log)
    {
      encode_rewrites (self, log);
      encode_remarks (self, log);
    }
  self->delta.index = index;
  self->delta.n_removed = self->removed->len;
  self->delta.removed = (uint32_t *) self->removed->data;
  self->delta.n_strings = self->strings->len;
  self->delta.strings = (char **) self->strings->pdata;
  self->record.kind_case = PL__RECORD__KIND_DELTA;
  self->record.delta = &self->delta;
  return self;
}

gboolean
pl_delta_send (int fd, guint index, const PlStage *before, const PlStage *after, const PlLog *log,
               GError **error)
{
  g_autoptr (Encoder) encoder = encode (index, before, after, log);

  return pl_channel_write (fd, &encoder->record.base, error);
}

GBytes *
pl_delta_pack (guint index, const PlStage *before, const PlStage *after, const PlLog *log)
{
  g_autoptr (Encoder) encoder = encode (index, before, after, log);

  return pl_message_pack (&encoder->record.base);
}
