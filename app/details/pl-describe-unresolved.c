/* What the passes that work out shapes have left open. */
#include "app/details/pl-describe.h"
#include "app/details/pl-sheet.h"

#include <glib/gi18n.h>

/* A symbol is an answer until the sizes are bound. Tuples are judged by their projections. */
static gboolean
is_unresolved (const PlType *type, gboolean is_bound)
{
  if (type->kind != PL_KIND_TENSOR)
    return type->kind == PL_KIND_UNKNOWN;
  for (int axis = 0; axis < type->rank; axis++)
    if (type->dims[axis] == PL_DIM_UNKNOWN || (is_bound && type->dims[axis] < 0))
      return TRUE;
  return type->rank == PL_RANK_UNKNOWN;
}

static void
add_value (GtkBox *sheet, const PlNode *node)
{
  const PlType *type = node->type;
  g_autofree char *name = g_strdup_printf ("[%u] %s", node->id, node->op->name);
  g_autofree char *detail =
      type->kind == PL_KIND_UNKNOWN
          ? g_strdup (_ ("Its type is unknown"))
          : g_strdup_printf (type->rank == PL_RANK_UNKNOWN ? _ ("%s: its rank is unknown")
                                                           : _ ("%s: a size is unknown"),
                             type->text);

  pl_sheet_add_link (sheet, name, detail, "win.jump-to-node", node->id);
}

void
pl_describe_unresolved (GtkBox *sheet, const PlLoadedStage *stage)
{
  gboolean is_bound = g_str_equal (stage->pass->name, "bind-sizes");
  guint count = 0;

  if (!is_bound && !g_str_equal (stage->pass->name, "infer-shapes"))
    return;
  pl_sheet_add_section (sheet, _ ("Unresolved Shapes"));
  for (PlId id = 1, end = pl_stage_get_id_end (stage->nodes); id < end; id++)
    {
      const PlNode *node = pl_stage_get (stage->nodes, id);

      if (node && is_unresolved (node->type, is_bound) && count++ < PL_SHEET_MAX_ITEMS)
        add_value (sheet, node);
    }
  pl_sheet_add_remainder (sheet, count);
  if (!count)
    pl_sheet_add_text (sheet, _ ("None: every rank and size is known."), "note");
}
