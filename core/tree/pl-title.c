#include "core/tree/pl-title.h"

#include "core/ir/pl-text.h"
#include "core/pl-string.h"

void
pl_title_print (const PlLoadedStage *stage, const PlNode *node, gboolean brief, GString *out)
{
  const PlNode *kernel = pl_node_is (node, "Call") ? pl_loaded_stage_get_kernel (stage, node) : NULL;
  PlNode shown = *node;

  if (node->label && (stage->is_listing || pl_node_is (node, "Kernel")))
    {
      pl_string_append_printable (out, node->label);
      return;
    }
  if (kernel && !node->label)
    shown.label = kernel->label;
  if (brief)
    shown.n_attrs = 0;
  pl_text_print_head (&shown, out);
}

const char *
pl_title_get_type (const PlLoadedStage *stage, const PlNode *node)
{
  return stage->is_listing || node->type->kind == PL_KIND_UNKNOWN || node->type->kind == PL_KIND_VOID
             ? NULL
             : node->type->text;
}
