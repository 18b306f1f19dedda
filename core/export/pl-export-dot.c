/* A stage for Graphviz, with a cluster for each region. */
#include "core/export/pl-export-private.h"
#include "core/pl-string.h"
#include "core/tree/pl-structure.h"
#include "core/tree/pl-title.h"

typedef struct
{
  const PlLoadedStage *stage;
  const PlStructure *structure;
  guint *first_member; /* by region; the top level comes after the last node */
  guint *next_member;
  GString *text;
  PlOutput *output;
} Writer;

/* Graphviz reads escapes and entities in labels. */
static void
append_escaped (GString *out, const char *text)
{
  for (; *text; text++)
    if (*text == '&')
      g_string_append (out, "&amp;");
    else
      g_string_append_len (*text == '"' || *text == '\\' ? g_string_append (out, "\\") : out, text, 1);
}

static void
write_node (Writer *self, const PlNode *node)
{
  GString *out = pl_output_get_buffer (self->output);
  const char *type = pl_title_get_type (self->stage, node);

  g_string_append_printf (out, "  n%u [label=\"[%u] ", node->id, node->id);
  pl_title_print (self->stage, node, TRUE, g_string_truncate (self->text, 0));
  append_escaped (out, self->text->str);
  if (type)
    {
      pl_string_append_printable (g_string_truncate (self->text, 0), type);
      append_escaped (g_string_append (out, "\\n"), self->text->str);
    }
  g_string_append (out, "\"];\n");
}

/* Recurses on the nesting of regions, which is bounded when a stage is loaded. */
static void
write_members (Writer *self, guint region)
{
  for (guint i = self->first_member[region]; i != PL_INDEX_NONE; i = self->next_member[i])
    {
      gboolean has_members = self->first_member[i] != PL_INDEX_NONE;

      if (has_members)
        g_string_append_printf (pl_output_get_buffer (self->output), "  subgraph cluster_%u {\n",
                                self->structure->nodes[i]->id);
      write_node (self, self->structure->nodes[i]);
      write_members (self, i);
      if (has_members)
        g_string_append (pl_output_get_buffer (self->output), "  }\n");
    }
}

void
pl_export_dot (const PlLoadedStage *stage, const PlStage *nodes, PlOutput *output)
{
  g_autoptr (PlStructure) structure = pl_structure_new (nodes);
  g_autofree guint *first_member = pl_indices_new (structure->n_nodes + 1);
  g_autofree guint *next_member = pl_indices_new (structure->n_nodes);
  g_autoptr (GString) text = g_string_new (NULL);
  Writer writer = { stage, structure, first_member, next_member, text, output };

  for (guint i = structure->n_nodes; i-- > 0;)
    {
      guint region = MIN (pl_structure_index (structure, structure->nodes[i]->scope), structure->n_nodes);

      next_member[i] = first_member[region];
      first_member[region] = i;
    }
  g_string_append (pl_output_get_buffer (output),
                   "digraph stage {\n  node [shape=box, fontname=\"monospace\"];\n");
  write_members (&writer, structure->n_nodes);
  for (guint i = 0; i < structure->n_nodes; i++)
    for (guint k = 0; k < structure->nodes[i]->n_operands; k++)
      if (pl_stage_get (nodes, structure->nodes[i]->operands[k]))
        g_string_append_printf (pl_output_get_buffer (output), "  n%u -> n%u;\n",
                                structure->nodes[i]->operands[k], structure->nodes[i]->id);
  g_string_append (pl_output_get_buffer (output), "}\n");
}
