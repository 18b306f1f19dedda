#include "compiler/placement/pl-target.h"

#include "compiler/backends/opencl/pl-opencl-device.h"
#include "compiler/ops/pl-infer.h"
#include "compiler/ops/pl-make.h"
#include "core/pl-error.h"

#include <glib/gi18n.h>

static const PlTarget targets[] = {
  { "cpu" },
  { "opencl",
    (const char *const[]) { "Conv", "MatMul", "Gemm", NULL },
    { .lanes = 1, .registers = 32, .work_items = TRUE } },
};

const PlTarget *
pl_target_find (const char *name, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++)
    if (!*name || g_str_equal (name, targets[i].name))
      return &targets[i];
  g_set_error (error, PL_ERROR, PL_ERROR_USAGE, _ ("There is no target “%s”. Choose cpu or opencl."), name);
  return NULL;
}

const PlMachine *
pl_machine_for (const PlContext *context, const PlNode *node)
{
  return node && pl_device_of (node) ? &context->target->machine : context->host;
}

char *
pl_target_refusal (PlGraph *graph, const PlNode *node)
{
  const PlTarget *target = pl_context_of (graph)->target;
  g_autoptr (GError) error = NULL;
  g_autofree char *taken = NULL;
  const PlOpenclDevice *device;

  if (!g_strv_contains (target->ops, node->op->name))
    {
      taken = g_strjoinv (", ", (char **) target->ops);
      return g_strdup_printf (_ ("%s is not supported: this target takes %s"), node->op->name, taken);
    }
  if (!pl_is_determined (graph, node))
    return g_strdup_printf (_ ("%s: its sizes depend on the data, so it is placed only as the model runs"),
                            node->op->name);
  if (node->type->dtype != PL_F32)
    return g_strdup_printf (_ ("%s: the element type is %s, this target needs f32"), node->op->name,
                            pl_dtype_name (node->type->dtype));

  device = pl_opencl_device_get (&error);
  if (!device)
    return g_strdup (error->message);
  for (guint i = 0; i <= node->n_operands; i++)
    {
      const PlType *type = i < node->n_operands ? pl_operand_type (graph, node, i) : node->type;

      if (type && (guint64) pl_type_bytes (type) > device->largest_buffer)
        return g_strdup_printf (_ ("%s: %s is larger than the device’s largest buffer; use smaller sizes"),
                                node->op->name, type->text);
      if (type && pl_type_count (type) == 0)
        return g_strdup_printf (_ ("%s: %s is empty"), node->op->name, type->text);
    }
  return NULL;
}
