#include "compiler/placement/pl-support.h"

#include "compiler/ops/pl-op.h"
#include "core/pl-error.h"

#include <glib/gi18n.h>

#define NAMES_FOR_EACH_REASON 5

static PlDtype
find_unstorable (const PlType *type)
{
  for (guint i = 0; i < type->n_items; i++)
    if (find_unstorable (type->items[i]))
      return find_unstorable (type->items[i]);
  return type->kind == PL_KIND_TENSOR && pl_dtype_size (type->dtype) == 0 ? type->dtype : PL_DTYPE_UNKNOWN;
}

char *
pl_blocker_reason (const PlStage *stage, const PlNode *node)
{
  PlDtype dtype = find_unstorable (node->type);

  if (!pl_definition (node))
    return g_strdup_printf (_ ("the operator %s is unknown"), node->op->name);
  for (guint i = 0; !dtype && i < node->n_operands; i++)
    if (node->operands[i] != PL_ID_NONE)
      dtype = find_unstorable (pl_stage_get (stage, node->operands[i])->type);
  return dtype ? g_strdup_printf (_ ("tensors of type %s cannot be computed with"), pl_dtype_name (dtype))
               : NULL;
}

typedef struct
{
  char *reason;
  GString *names;
  guint count;
} Group;

static void
group_free (gpointer data)
{
  Group *group = data;

  g_free (group->reason);
  g_string_free (group->names, TRUE);
  g_free (group);
}

gboolean
pl_check_support (PlContext *context, const PlStage *stage, GError **error)
{
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (group_free);
  g_autoptr (GHashTable) by_reason = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) list = g_string_new (NULL);

  for (PlId id = 1; id < pl_stage_get_id_end (stage); id++)
    {
      const PlNode *node = pl_stage_get (stage, id);
      g_autofree char *reason = node ? pl_blocker_reason (stage, node) : NULL;
      const PlSource *source = reason ? pl_context_main_source (context, node->origin) : NULL;
      Group *group = reason ? g_hash_table_lookup (by_reason, reason) : NULL;

      if (!reason)
        continue;
      if (!group)
        {
          group = g_new (Group, 1);
          *group = (Group) { g_steal_pointer (&reason), g_string_new (NULL) };
          g_ptr_array_add (groups, group);
          g_hash_table_insert (by_reason, group->reason, group);
        }
      if (group->count++ < NAMES_FOR_EACH_REASON)
        g_string_append_printf (group->names, "%s“%s”", group->names->len ? ", " : "",
                                source        ? source->name
                                : node->label ? node->label
                                              : node->op->name);
    }

  for (guint i = 0; i < groups->len; i++)
    {
      const Group *group = groups->pdata[i];
      guint more = group->count - MIN (group->count, NAMES_FOR_EACH_REASON);

      g_string_append_printf (list, "\n• %s: %s", group->reason, group->names->str);
      if (more)
        g_string_append_printf (list, ngettext (" and %u more", " and %u more", more), more);
    }
  return groups->len == 0
         || pl_context_fail (
             context, PL_ORIGIN_NONE, error, PL_ERROR_UNSUPPORTED,
             _ ("The model can be viewed up to here, but not compiled. Export it without these:%s"),
             list->str);
}
