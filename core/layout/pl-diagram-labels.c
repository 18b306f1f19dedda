/* What boxes say, and how large that makes them. Sizes go by counts of characters rather than by fonts, so
 * that a layout is the same everywhere. */
#include "core/ir/pl-text.h"
#include "core/layout/pl-diagram-private.h"
#include "core/pl-string.h"
#include "core/tree/pl-title.h"

#include <math.h>

#define MAX_CHARACTERS 32
#define MAX_BYTES (4 * MAX_CHARACTERS)
#define TITLE_CHARACTER 7.7
#define MIN_WIDTH 112.0
#define WIDTH_STEP 8.0

typedef struct
{
  GString *members, *weights;
} Folded;

static const char *
keep_text (PlDiagram *self, const char *text)
{
  g_autofree char *start = g_strndup (text ? text : "", MAX_BYTES);
  g_autoptr (GString) shown = g_string_new (NULL);

  pl_string_append_printable (shown, start);
  if (g_utf8_strlen (shown->str, -1) > MAX_CHARACTERS)
    {
      g_string_truncate (shown,
                         (gsize) (g_utf8_offset_to_pointer (shown->str, MAX_CHARACTERS - 1) - shown->str));
      g_string_append (shown, "…");
    }
  return shown->len ? g_string_chunk_insert_const (self->strings, shown->str) : NULL;
}

/* Its value if that is short, else its shape, else its name. */
static void
print_weight (const PlNode *weight, GString *out)
{
  const PlAttr *value = pl_node_find_attr (weight, "value");
  const char *shape = strchr (weight->type->text, '['), *end = shape ? strchr (shape, ']') : NULL;

  g_string_append (out, out->len ? ", " : "");
  if (value && value->kind != PL_ATTR_STRING && value->length <= (value->kind == PL_ATTR_INTS ? 4 : 1))
    pl_text_print_value (value, TRUE, out);
  else if (end && end > shape + 1)
    for (const char *at = shape + 1; at < end; at++)
      g_string_append_len (out, *at == ',' ? "×" : at, *at == ',' ? -1 : 1);
  else
    g_string_append (out, weight->label ? weight->label : weight->type->text);
}

static void
fold_node (const PlDiagram *self, guint index, Folded *folded)
{
  const PlStructure *structure = pl_tree_get_structure (self->tree);
  const PlNode *node = structure->nodes[index];

  g_assert (folded->members && folded->weights);
  if (node != self->boxes[self->box_of[index]].node && folded->members->len < MAX_BYTES
      && !(structure->roles[index] & (PL_ROLE_LEAF | PL_ROLE_SEQUENCE)))
    g_string_append_printf (folded->members, "%s%s", folded->members->len ? " + " : "", node->op->name);
  for (guint k = 0; k < node->n_operands && folded->weights->len < MAX_BYTES; k++)
    {
      guint operand = pl_structure_index (structure, node->operands[k]);

      if (operand != PL_INDEX_NONE && pl_diagram_is_weight (structure, operand))
        print_weight (structure->nodes[operand], folded->weights);
    }
}

static double
count_characters (const char *text)
{
  return text ? (double) g_utf8_strlen (text, -1) : 0;
}

static void
add_to_layout (PlDiagram *self, const PlBox *box)
{
  double id = floor (log10 (box->node->id)) + 3;
  double head = count_characters (box->title) * TITLE_CHARACTER + id * PL_BOX_CODE_CHARACTER;
  double body = fmax (count_characters (box->type), count_characters (box->weights)) * PL_BOX_CODE_CHARACTER;
  double width = fmax (MIN_WIDTH, fmax (head, body) + 2 * PL_BOX_PADDING + 3);
  guint n_lines = 1 + (box->type != NULL) + (box->weights != NULL);

  pl_layered_add_node (self->layout, ceil (width / WIDTH_STEP) * WIDTH_STEP,
                       (n_lines + 1) * PL_BOX_LINE_HEIGHT);
}

static void
label_box (PlDiagram *self, PlBox *box, const Folded *folded)
{
  const PlLoadedStage *stage = pl_tree_get_stage (self->tree);
  const PlNode *kernel =
      pl_node_is (box->node, "Call") ? pl_loaded_stage_get_kernel (stage, box->node) : NULL;
  g_autoptr (GString) title = g_string_new (NULL);

  if (stage->is_listing)
    g_string_append (title, box->node->op->name);
  else if (kernel && kernel->label)
    g_string_append (title, kernel->label);
  else if (folded->members->len && pl_node_is (box->node, "Fused"))
    g_string_append (title, folded->members->str);
  else
    pl_title_print (stage, box->node, TRUE, title);
  box->title = keep_text (self, title->len ? title->str : "?");
  box->type = keep_text (self, stage->is_listing ? box->node->label : pl_title_get_type (stage, box->node));
  box->weights = box->is_outside ? NULL : keep_text (self, folded->weights->str);
}

void
pl_diagram_label_boxes (PlDiagram *self)
{
  g_autofree Folded *folded = g_new0 (Folded, self->n_boxes + 1);
  guint n_nodes = pl_tree_get_structure (self->tree)->n_nodes;

  for (guint i = 0; i < self->n_boxes; i++)
    folded[i] = (Folded) { g_string_new (NULL), g_string_new (NULL) };
  for (guint i = 0; i < n_nodes; i++)
    if (self->box_of[i] != PL_BOX_NONE)
      fold_node (self, i, &folded[self->box_of[i]]);
  for (guint i = 0; i < self->n_boxes; i++)
    {
      label_box (self, &self->boxes[i], &folded[i]);
      add_to_layout (self, &self->boxes[i]);
      g_string_free (folded[i].members, TRUE);
      g_string_free (folded[i].weights, TRUE);
    }
}
