#include "data/samples/pl-sample.h"

#include <stdlib.h>

PlModule
pl_module_child (PlModule parent, const char *name)
{
  PlModule child = parent;

  child.path = pl_onnx_builder_format (parent.builder, "%s%s/", parent.path, name);
  child.prefix = pl_onnx_builder_format (parent.builder, "%s%s.", parent.prefix, name);
  return child;
}

/* Add, then Add_1, Add_2 and so on. */
static const char *
name_node (PlModule self, const char *op)
{
  char *name = pl_onnx_builder_format (self.builder, "%s%s", self.path, op);
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (self.counts, name));

  g_hash_table_insert (self.counts, name, GUINT_TO_POINTER (count + 1));
  return count ? pl_onnx_builder_format (self.builder, "%s_%u", name, count) : name;
}

const char *
pl_module_op (PlModule self, const char *op, const char *const *inputs, const PlAttr *attrs)
{
  return pl_onnx_builder_op (self.builder, name_node (self, op), op, inputs, attrs);
}

const char *
pl_module_unary (PlModule self, const char *op, const char *x)
{
  return pl_module_op (self, op, PL_ONNX_NAMES (x), NULL);
}

const char *
pl_module_binary (PlModule self, const char *op, const char *a, const char *b)
{
  return pl_module_op (self, op, PL_ONNX_NAMES (a, b), NULL);
}

const char *
pl_module_weight (PlModule self, const char *name, const char *type, float low, float high)
{
  return pl_onnx_builder_seeded (
      self.builder, pl_onnx_builder_format (self.builder, "%s%s", self.prefix, name), type, low, high);
}

static const char *
constant (PlModule self, const char *type, gconstpointer data)
{
  return pl_onnx_builder_constant (self.builder, name_node (self, "Constant"), type, data);
}

const char *
pl_module_float (PlModule self, float value)
{
  return constant (self, "f32[]", &value);
}

const char *
pl_module_size (PlModule self, gint64 value)
{
  return constant (self, "i64[1]", &value);
}

const char *
pl_module_size_of (PlModule self, const char *x, gint64 axis)
{
  const char *shape = pl_module_unary (self, "Shape", x);
  const char *size = pl_module_op (self, "Gather", PL_ONNX_NAMES (shape, constant (self, "i64[]", &axis)),
                                   PL_ONNX_ATTRS (PL_INT ("axis", 0)));

  return pl_module_binary (self, "Unsqueeze", size, pl_module_size (self, 0));
}

const char *
pl_module_view (PlModule self, const char *x, const char *const *sizes)
{
  return pl_module_binary (self, "Reshape", x,
                           pl_module_op (self, "Concat", sizes, PL_ONNX_ATTRS (PL_INT ("axis", 0))));
}

static gboolean
write_sample (void (*describe) (PlModule model), const char *path, GError **error)
{
  g_autoptr (PlOnnxBuilder) builder = pl_onnx_builder_new (17);
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);

  describe ((PlModule) { builder, "/", "", counts });
  return pl_onnx_builder_save (builder, path, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc != 3)
    {
      g_printerr ("Usage: %s CNN.onnx TRANSFORMER.onnx\n", argv[0]);
      return EXIT_FAILURE;
    }
  if (write_sample (pl_sample_cnn, argv[1], &error) && write_sample (pl_sample_transformer, argv[2], &error))
    return EXIT_SUCCESS;
  g_printerr ("%s\n", error->message);
  return EXIT_FAILURE;
}
