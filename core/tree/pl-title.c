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
  gboolean is_value = node->type->kind != PL_KIND_UNKNOWN && node->type->kind != PL_KIND_VOID;

  /* A region's type is shown on its owner, and a kernel's on its calls. */
  return is_value && !stage->is_listing && !pl_node_is (node, "Region") && !pl_node_is (node, "Kernel")
             ? node->type->text
             : NULL;
}
