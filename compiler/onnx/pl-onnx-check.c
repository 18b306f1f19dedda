/* The checks of an imported graph that need all of it. */
#include "compiler/onnx/pl-onnx-importer-private.h"

#include <glib/gi18n.h>

#define NAMES_IN_MESSAGE 8

/* The search reached @last from @first, and @last reads @first: walks that path back. */
static gboolean
refuse_cycle (PlImporter *self, const GArray *order, guint last, PlId first)
{
  const PlStage *stage = self->import->stage;
  g_autoptr (GString) names = g_string_new (NULL);
  PlOrigin named = PL_ORIGIN_NONE;
  PlId link = PL_ID_NONE;
  guint count = 0;

  for (guint i = last; link != first && i < order->len; i++)
    {
      const PlNode *node = pl_stage_get (stage, g_array_index (order, PlId, i));
      gboolean on_path = i == last;

      for (guint k = 0; k < node->n_operands; k++)
        on_path = on_path || node->operands[k] == link;
      if (!on_path)
        continue;
      link = node->id;
      if (node->origin == PL_ORIGIN_NONE || node->origin == named)
        continue;
      named = node->origin;
      if (++count <= NAMES_IN_MESSAGE)
        g_string_append_printf (names, "%s“%s”", count > 1 ? " → " : "",
                                pl_context_main_source (self->context, named)->name);
    }
  if (count > NAMES_IN_MESSAGE)
    g_string_append (names, " → …");
  return pl_importer_refuse (self, PL_ORIGIN_NONE,
                             _ ("The graph has a cycle: %s, and back. A node cannot depend on its own "
                                "result; export the model again."),
                             names->str);
}

gboolean
pl_importer_finish (PlImporter *self)
{
  PlStage *stage = self->import->stage;
  g_autoptr (GArray) order = pl_stage_sort (stage);
  g_autofree guint8 *defined = g_new0 (guint8, self->next_id);
  g_autofree guint8 *used = g_new0 (guint8, self->next_id);

  defined[PL_ID_NONE] = TRUE;
  for (guint i = 0; i < order->len; i++)
    {
      const PlNode *node = pl_stage_get (stage, g_array_index (order, PlId, i));

      for (guint k = 0; k < node->n_operands; k++)
        if (!defined[node->operands[k]])
          return refuse_cycle (self, order, i, node->operands[k]);
      defined[node->id] = TRUE;
    }

  /* A region finds its members through its operands, so it can have no others. */
  for (guint i = order->len; i-- > 0;)
    {
      const PlNode *node = pl_stage_get (stage, g_array_index (order, PlId, i));

      if (node->scope != PL_ID_NONE && !used[node->id])
        pl_stage_remove (stage, node->id);
      else
        for (guint k = 0; k < node->n_operands; k++)
          used[node->operands[k]] = TRUE;
    }
  return TRUE;
}
