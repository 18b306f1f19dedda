#include "core/layout/pl-lines.h"

#include "core/ir/pl-text.h"
#include "core/pl-string.h"
#include "core/tree/pl-lineage.h"
#include "core/tree/pl-structure.h"

#define MAX_INDENT 32

typedef struct
{
  guint index; /* of the node */
  guint8 depth;
  guint8 opens, closes; /* a pair of braces */
} Line;

struct PlLines
{
  PlTree *tree;
  const PlStructure *structure;
  guint count;
  Line *lines;
  guint *line_of; /* by node index */
};

/* Who is under whom, as linked lists. The top level is the parent after the last node. */
typedef struct
{
  guint *parent, *first, *next;
} Family;

static void
adopt (Family *family, guint parent, guint child)
{
  family->parent[child] = parent;
  family->next[child] = family->first[parent];
  family->first[parent] = child;
}

/* Where a node lists all that is under it, as a block or a loop does, that list is the order. */
static void
adopt_statements (const PlStructure *structure, Family *family, guint parent)
{
  const PlNode *node = structure->nodes[parent];

  for (guint k = node->n_operands; k-- > 0;)
    {
      guint child = pl_structure_index (structure, node->operands[k]);

      if (child != PL_INDEX_NONE && structure->sequence[child] == parent
          && family->parent[child] == PL_INDEX_NONE)
        adopt (family, parent, child);
    }
}

static void
find_family (const PlStructure *structure, Family *family)
{
  guint top = structure->n_nodes;
  g_autofree guint8 *has_unlisted = g_new0 (guint8, top + 1);

  for (guint i = 0; i < top; i++)
    if (structure->sequence[i] == PL_INDEX_NONE)
      has_unlisted[MIN (pl_structure_index (structure, structure->nodes[i]->scope), top)] = TRUE;
  for (guint i = 0; i < top; i++)
    if (structure->roles[i] & PL_ROLE_SEQUENCE && !has_unlisted[i])
      adopt_statements (structure, family, i);
  for (guint i = top; i-- > 0;)
    {
      guint scope = MIN (pl_structure_index (structure, structure->nodes[i]->scope), top);

      if (family->parent[i] == PL_INDEX_NONE)
        adopt (family, structure->sequence[i] == PL_INDEX_NONE ? scope : structure->sequence[i], i);
    }
}

/* The readers of code turn braces into nesting. They are put back around C's blocks and LLVM's functions. */
static guint8 *
find_braces (const PlLines *self)
{
  const PlStructure *structure = self->structure;
  guint8 *has_braces = g_new0 (guint8, structure->n_nodes + 1);
  const PlOp *statement = pl_op_intern ("Statement"), *function = pl_op_intern ("Function");

  for (guint i = 0; pl_tree_get_stage (self->tree)->is_listing && i < structure->n_nodes; i++)
    {
      const PlNode *node = structure->nodes[i];
      guint parent = structure->sequence[i];

      if ((has_braces[i] || node->op == statement) && parent != PL_INDEX_NONE
          && !(structure->roles[parent] & PL_ROLE_KERNEL))
        has_braces[parent] = TRUE;
      if (node->op == function && node->label && g_str_has_prefix (node->label, "define "))
        has_braces[i] = TRUE;
    }
  return has_braces;
}

static void
list_family (PlLines *self, const Family *family)
{
  g_autofree guint8 *has_braces = find_braces (self);
  guint top = self->structure->n_nodes, depth = 0;

  for (guint i = family->first[top]; i != PL_INDEX_NONE;)
    {
      if (pl_tree_find (self->tree, self->structure->nodes[i]->id) != PL_ROW_NONE)
        {
          self->line_of[i] = self->count;
          self->lines[self->count++] = (Line) { i, (guint8) MIN (depth, MAX_INDENT), .opens = has_braces[i] };
        }
      if (family->first[i] != PL_INDEX_NONE)
        {
          i = family->first[i];
          depth++;
          continue;
        }
      for (;; i = family->parent[i], depth--)
        {
          if (has_braces[i] && self->line_of[i] != PL_LINE_NONE)
            self->lines[self->count++] = (Line) { i, (guint8) MIN (depth, MAX_INDENT), .closes = TRUE };
          if (family->next[i] != PL_INDEX_NONE || family->parent[i] == top)
            break;
        }
      i = family->next[i];
    }
}

PlLines *
pl_lines_new (PlTree *tree)
{
  const PlStructure *structure = pl_tree_get_structure (tree);
  guint n = structure->n_nodes;
  g_autofree guint *parent = pl_indices_new (n), *first = pl_indices_new (n + 1), *next = pl_indices_new (n);
  PlLines *self = g_atomic_rc_box_new0 (PlLines);
  Family family = { parent, first, next };

  self->tree = pl_tree_ref (tree);
  self->structure = structure;
  self->lines = g_new (Line, 2 * (gsize) n + 1);
  self->line_of = pl_indices_new (n);
  find_family (structure, &family);
  list_family (self, &family);
  return self;
}

PlLines *
pl_lines_ref (PlLines *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_lines (gpointer data)
{
  PlLines *self = data;

  pl_tree_unref (self->tree);
  g_free (self->lines);
  g_free (self->line_of);
}

void
pl_lines_unref (PlLines *self)
{
  g_atomic_rc_box_release_full (self, clear_lines);
}

PlTree *
pl_lines_get_tree (const PlLines *self)
{
  return self->tree;
}

guint
pl_lines_get_count (const PlLines *self)
{
  return self->count;
}

const PlNode *
pl_lines_get_node (const PlLines *self, guint line)
{
  return self->structure->nodes[self->lines[line].index];
}

guint
pl_lines_find (const PlLines *self, PlId id)
{
  guint index = pl_structure_index (self->structure, id);

  return index == PL_INDEX_NONE ? PL_LINE_NONE : self->line_of[index];
}

static void
print_code (const PlLines *self, const Line *line, const PlNode *node, GString *out)
{
  if (line->closes)
    {
      g_string_append_c (out, '}');
      return;
    }
  if (pl_node_is (node, "Kernel"))
    g_string_append (out, "Kernel ");
  pl_string_append_printable (out, node->label);
  if (line->opens)
    g_string_append (out, *node->label ? " {" : "{");
  else if (self->structure->roles[line->index] & PL_ROLE_SEQUENCE && !strchr (node->label, ' '))
    g_string_append_c (out, ':');
}

void
pl_lines_print (const PlLines *self, guint line, GString *out)
{
  PlNode node = *pl_lines_get_node (self, line);

  for (guint i = 0; i < self->lines[line].depth; i++)
    g_string_append (out, "  ");
  /* The indentation and the note say these. */
  node.scope = PL_ID_NONE;
  node.origin = PL_ORIGIN_NONE;
  if (pl_tree_get_stage (self->tree)->is_listing && node.label)
    print_code (self, &self->lines[line], &node, out);
  else
    pl_text_print_node (&node, out);
}

const char *
pl_lines_get_note (const PlLines *self, guint line)
{
  const PlLoadedStage *stage = pl_tree_get_stage (self->tree);
  gint64 source = pl_origins_first (stage->origins, pl_lines_get_node (self, line)->origin);

  if (source < 0 || self->lines[line].closes
      || (line && source == pl_origins_first (stage->origins, pl_lines_get_node (self, line - 1)->origin)))
    return NULL;
  return stage->model->sources[source]->name;
}

guint8 *
pl_lines_mark_sources (const PlLines *self, const GArray *sources, guint *n_marked)
{
  g_autofree guint8 *is_wanted = pl_lineage_mark_origins (pl_tree_get_stage (self->tree)->origins, sources);
  guint8 *marks = g_new0 (guint8, self->count + 1);

  *n_marked = 0;
  for (guint line = 0; line < self->count; line++)
    {
      marks[line] = is_wanted[pl_lines_get_node (self, line)->origin];
      *n_marked += marks[line];
    }
  return marks;
}
