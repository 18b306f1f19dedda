#include "compiler/onnx/pl-onnx-naming.h"

#include <string.h>

/* PyTorch writes "['', 'model', 'model.layers.0', 'mul_4']": the modules from the outside in, then the node.
 */
static char *
from_name_scopes (const char *list)
{
  g_auto (GStrv) parts = g_strsplit (list, "'", -1);
  guint n_parts = g_strv_length (parts);

  return g_strdup (n_parts >= 5 ? parts[n_parts - 4] : "");
}

/* In "/layer2/layer2.0/conv2/Conv", a scope may repeat the end of the path so far: that is layer2.0.conv2. */
static void
append_scope (GString *path, const char *scope)
{
  for (gsize start = 0; start < path->len; start++)
    {
      gsize length = path->len - start;

      if ((start == 0 || path->str[start - 1] == '.') && strncmp (path->str + start, scope, length) == 0
          && scope[length] == '.')
        {
          g_string_append (path, scope + length);
          return;
        }
    }
  g_string_append_printf (path, "%s%s", path->len ? "." : "", scope);
}

char *
pl_onnx_node_module (const Onnx__Node *node)
{
  g_auto (GStrv) scopes = NULL;
  GString *path;

  for (gsize i = 0; i < node->n_metadata; i++)
    if (g_strcmp0 (node->metadata[i]->key, "pkg.torch.onnx.name_scopes") == 0 && node->metadata[i]->value)
      return from_name_scopes (node->metadata[i]->value);

  scopes = g_strsplit (node->name ? node->name : "", "/", 64);
  path = g_string_new (NULL);
  for (guint i = 0; scopes[i] && scopes[i + 1]; i++)
    if (*scopes[i])
      append_scope (path, scopes[i]);
  return g_string_free (path, FALSE);
}
