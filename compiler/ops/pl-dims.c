#include "compiler/ops/pl-dims.h"

#include <string.h>

#define LONGEST_SYMBOL 80

/* A size as a number times named factors, which is how its symbol reads: "12*batch*sequence". */
typedef struct
{
  gint64 coefficient;
  GPtrArray *factors;
} Product;

static void
product_clear (Product *product)
{
  g_ptr_array_unref (product->factors);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Product, product_clear)

static gboolean
multiply (Product *product, PlDim dim)
{
  const char *name = pl_dim_symbol_name (dim);
  g_auto (GStrv) parts = NULL;

  if (!name)
    return dim >= 0 && !__builtin_mul_overflow (product->coefficient, dim, &product->coefficient);
  if (strpbrk (name, "+-/") && !strchr (name, '('))
    {
      g_ptr_array_add (product->factors, g_strconcat ("(", name, ")", NULL));
      return !strchr (name, '*');
    }
  parts = g_strsplit (name, "*", -1);
  for (guint i = 0; parts[i]; i++)
    {
      gint64 number;

      if (!g_ascii_string_to_signed (parts[i], 10, 1, G_MAXINT32, &number, NULL))
        g_ptr_array_add (product->factors, g_strdup (parts[i]));
      else if (!multiply (product, number))
        return FALSE;
    }
  return TRUE;
}

static int
compare_factors (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static PlDim
name_size (const char *name)
{
  return strlen (name) <= LONGEST_SYMBOL ? pl_dim_symbol (name) : PL_DIM_UNKNOWN;
}

static PlDim
product_to_dim (Product *product)
{
  g_autoptr (GString) name = g_string_new (NULL);
  const char *only =
      product->factors->len == 1 && product->coefficient == 1 ? product->factors->pdata[0] : "";

  if (product->factors->len == 0 || product->coefficient == 0)
    return product->coefficient;
  if (only[0] == '(' && g_str_has_suffix (only, ")"))
    return name_size (g_string_append_len (name, only + 1, (gssize) strlen (only) - 2)->str);

  g_ptr_array_sort (product->factors, compare_factors);
  if (product->coefficient != 1)
    g_string_printf (name, "%" G_GINT64_FORMAT, product->coefficient);
  for (guint i = 0; i < product->factors->len; i++)
    g_string_append_printf (name, "%s%s", name->len ? "*" : "", (char *) product->factors->pdata[i]);
  return name_size (name->str);
}

PlDim
pl_dim_product (const PlDim *dims, int n)
{
  g_auto (Product) product = { 1, g_ptr_array_new_with_free_func (g_free) };
  gboolean known = TRUE;

  for (int i = 0; i < n; i++)
    {
      if (dims[i] == 0)
        return 0;
      known = multiply (&product, dims[i]) && known;
    }
  return known ? product_to_dim (&product) : PL_DIM_UNKNOWN;
}

PlDim
pl_dim_mul (PlDim a, PlDim b)
{
  return a == 1 ? b : b == 1 ? a : pl_dim_product ((PlDim[]) { a, b }, 2);
}

PlDim
pl_dim_div (PlDim a, PlDim b)
{
  g_auto (Product) above = { 1, g_ptr_array_new_with_free_func (g_free) };
  g_auto (Product) below = { 1, g_ptr_array_new_with_free_func (g_free) };

  if (b == 1)
    return a;
  if (b == 0 || !multiply (&above, a) || !multiply (&below, b) || above.coefficient % below.coefficient)
    return PL_DIM_UNKNOWN;
  above.coefficient /= below.coefficient;
  for (guint i = 0; i < below.factors->len; i++)
    {
      guint found;

      if (!g_ptr_array_find_with_equal_func (above.factors, below.factors->pdata[i], g_str_equal, &found))
        return PL_DIM_UNKNOWN;
      g_ptr_array_remove_index (above.factors, found);
    }
  return product_to_dim (&above);
}

PlDim
pl_dim_add (PlDim a, PlDim b)
{
  g_autofree char *name = NULL;
  PlDim sum;

  if (a == 0 || b == 0)
    return a ? a : b;
  if (a > 0 && b > 0)
    return __builtin_add_overflow (a, b, &sum) ? PL_DIM_UNKNOWN : sum;
  if (a > 0)
    return pl_dim_add (b, a);
  if (!pl_dim_symbol_name (a) || (b < 0 && !pl_dim_symbol_name (b)))
    return PL_DIM_UNKNOWN;
  if (a == b)
    return pl_dim_mul (a, 2);
  name = b > 0 ? g_strdup_printf ("%s+%" G_GINT64_FORMAT, pl_dim_symbol_name (a), b)
               : g_strconcat (pl_dim_symbol_name (a), "+", pl_dim_symbol_name (b), NULL);
  return strchr (name, '(') ? PL_DIM_UNKNOWN : name_size (name);
}

gboolean
pl_dims_clash (PlDim a, PlDim b)
{
  return a >= 0 && b >= 0 && a != b;
}

PlDim
pl_dim_meet (PlDim a, PlDim b)
{
  return b >= 0 || a == PL_DIM_UNKNOWN ? b : a;
}

gboolean
pl_element_is_number (PlDim element)
{
  return !pl_dim_symbol_name (element);
}

PlDim
pl_element_from_dim (PlDim dim)
{
  return dim == PL_DIM_UNKNOWN ? pl_dim_symbol ("?") : dim;
}

PlDim
pl_dim_from_element (PlDim element)
{
  return element < 0 && (pl_element_is_number (element) || element == pl_dim_symbol ("?")) ? PL_DIM_UNKNOWN
                                                                                           : element;
}
