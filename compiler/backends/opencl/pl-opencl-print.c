/* No text from the model reaches the source: names are made from ids, and from our own operators' names. */
#include "compiler/backends/opencl/pl-opencl-print.h"

#include <math.h>

typedef struct
{
  PlGraph *graph;
  PlCode *code;
  GString *out;
  int depth;
} Printer;

static const char *
type_name (PlDtype dtype)
{
  static const char *const names[PL_N_DTYPES] = {
    [PL_F32] = "float", [PL_F64] = "double", [PL_BOOL] = "uchar", [PL_I8] = "char",
    [PL_U8] = "uchar",  [PL_I16] = "short",  [PL_U16] = "ushort", [PL_I32] = "int",
    [PL_U32] = "uint",  [PL_I64] = "long",   [PL_U64] = "ulong",
  };

  return names[dtype] ? names[dtype] : "uchar";
}

static void
print_float (GString *out, double number, PlDtype dtype)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (!isfinite (number))
    g_string_append (out, isnan (number) ? "NAN" : number > 0 ? "INFINITY" : "(-INFINITY)");
  else
    {
      g_ascii_formatd (digits, sizeof digits, dtype == PL_F32 ? "%.9g" : "%.17g", number);
      g_string_append_printf (out, "%s%s%s", digits, strpbrk (digits, ".e") ? "" : ".0",
                              dtype == PL_F32 ? "f" : "");
    }
}

static void
print_value (Printer *p, const PlNode *node)
{
  gint64 number;

  if (pl_is_integer_literal (node, &number))
    g_string_append_printf (p->out, pl_dtype_of (node) == PL_I64 ? "%ldL" : "%ld", (long) number);
  else if (pl_code (node) == PL_LITERAL)
    print_float (p->out, pl_node_get_float (node, "value", 0), pl_dtype_of (node));
  else if (pl_code (node) == PL_PARAM)
    g_string_append_printf (p->out, "buffer%d", (int) pl_node_get_int (node, "index", 0));
  else
    g_string_append_printf (p->out, "%s%u",
                            pl_code (node) == PL_RANGE         ? "i"
                            : pl_code (node) == PL_ACCUMULATOR ? "sum"
                                                               : "v",
                            node->id);
}

/* In @pattern, $0 to $2 are operands, $t the node's type, $c its C function and $n its divisor. */
static void
print_pattern (Printer *p, const PlNode *node, const char *pattern)
{
  for (const char *c = pattern; *c; c++)
    if (*c != '$')
      g_string_append_c (p->out, *c);
    else if (*++c == 't')
      g_string_append (p->out, type_name (pl_dtype_of (node)));
    else if (*c == 'c')
      g_string_append (p->out, pl_loop_ops[pl_code (node)].c_name);
    else if (*c == 'n')
      g_string_append_printf (p->out, "%ld", (long) pl_node_get_int (node, "by", 1));
    else
      print_value (p, pl_graph_operand (p->graph, node, (guint) (*c - '0')));
}

static const char *
pattern_of (const PlNode *node)
{
  static const char *const patterns[PL_N_LOOP_OPS] = {
    [PL_QUOTIENT] = "$0 / $n",
    [PL_REMAINDER] = "$0 % $n",
    [PL_LOAD] = "$0[$1]",
    [PL_STORE] = "$0[$1] = $2",
    [PL_ACCUMULATOR] = "$0",
    [PL_UPDATE] = "$0 = $1",
    [PL_FINAL] = "$0",
    [PL_SELECT] = "$0 ? $1 : $2",
    [PL_FMA] = "$0 * $1 + $2",
    [PL_CAST] = "($t) $0",
    [PL_BITCAST] = "as_$t ($0)",
    [PL_ADD] = "$0 + $1",
    [PL_SUB] = "$0 - $1",
    [PL_MUL] = "$0 * $1",
    [PL_DIV] = "$0 / $1",
    [PL_REM] = "$c ($0, $1)",
    [PL_MIN] = "$1 < $0 ? $1 : $0",
    [PL_MAX] = "$0 < $1 ? $1 : $0",
    [PL_AND] = "$0 & $1",
    [PL_OR] = "$0 | $1",
    [PL_XOR] = "$0 ^ $1",
    [PL_SHL] = "$0 << $1",
    [PL_SHR] = "$0 >> $1",
    [PL_LT] = "$0 < $1",
    [PL_LE] = "$0 <= $1",
    [PL_EQ] = "$0 == $1",
    [PL_NE] = "$0 != $1",
    [PL_NEG] = "-($0)",
    [PL_ABS] = "fabs ($0)",
    [PL_POW] = "$c ($0, $1)",
  };
  PlLoopOp code = pl_code (node);

  if (code == PL_LOAD && node->n_operands > 2)
    return "$2 ? $0[$1] : 0";
  if ((code == PL_DIV || code == PL_REM) && !pl_dtype_is_float (pl_dtype_of (node)))
    return code == PL_DIV ? "$1 ? $0 / $1 : 0" : "$1 ? $0 % $1 : 0";
  /* The target takes no operator that checks indices, and its schedule has no vectors. */
  g_assert (patterns[code] || pl_loop_ops[code].function);
  return patterns[code] ? patterns[code] : "$c ($0)";
}

static void
print_index (Printer *p, const PlNode *node)
{
  guint n_terms;
  const gint64 *strides = pl_node_get_ints (node, "strides", &n_terms);

  for (guint i = 0; i < n_terms; i++)
    {
      g_string_append (p->out, i ? " + " : "");
      print_value (p, pl_graph_operand (p->graph, node, i));
      if (strides[i] != 1)
        g_string_append_printf (p->out, " * %ld", (long) strides[i]);
    }
  if (pl_node_get_int (node, "offset", 0))
    g_string_append_printf (p->out, " + %ld", (long) pl_node_get_int (node, "offset", 0));
}

static void
begin_line (Printer *p)
{
  g_string_append_printf (p->out, "%*s", 2 * p->depth, "");
}

static void
end_line (Printer *p, const PlNode *node, const char *ending)
{
  g_string_append_printf (p->out, "%s // @%u\n", ending, pl_code_add_line (p->code, node));
}

static void print_statement (Printer *p, const PlNode *node);

static void
print_body (Printer *p, const PlNode *owner, guint first)
{
  p->depth++;
  for (guint i = first; i < owner->n_operands; i++)
    print_statement (p, pl_graph_operand (p->graph, owner, i));
  p->depth--;
  begin_line (p);
  g_string_append (p->out, "}\n");
}

static void
print_for (Printer *p, const PlNode *node)
{
  const PlNode *range = pl_graph_operand (p->graph, node, 0);
  long extent = (long) pl_range_extent (range);

  if (pl_range_is (range, "parallel"))
    {
      g_string_append_printf (p->out, "const long i%u = get_global_id (0)", range->id);
      end_line (p, node, ";");
      begin_line (p);
      g_string_append_printf (p->out, "if (i%u < %ld)", range->id, extent);
    }
  else
    g_string_append_printf (p->out, "for (long i%u = 0; i%u < %ld; i%u++)", range->id, range->id, extent,
                            range->id);
  end_line (p, node, " {");
  print_body (p, node, 1);
}

static void
print_statement (Printer *p, const PlNode *node)
{
  begin_line (p);
  if (pl_code (node) == PL_FOR)
    {
      print_for (p, node);
      return;
    }
  if (node->type->kind == PL_KIND_SCALAR)
    {
      g_string_append_printf (p->out, "%s ", type_name (pl_dtype_of (node)));
      print_value (p, node);
      g_string_append (p->out, " = ");
    }
  if (pl_code (node) == PL_INDEX)
    print_index (p, node);
  else
    print_pattern (p, node, pattern_of (node));
  end_line (p, node, ";");
}

static void
print_nest (Printer *p, const PlNode *nest, guint number)
{
  g_autoptr (GPtrArray) nodes = pl_collect_nodes (p->graph, nest);
  int n_arguments = (int) pl_node_get_int (p->code->kernel, "arguments", 0);

  g_string_append_printf (p->out, "kernel void %s_%u (", p->code->kernel->label, number);
  for (int i = 0; i <= n_arguments; i++)
    {
      PlDtype dtype = PL_U8;

      for (guint k = 0; k < nodes->len; k++)
        if (pl_code (nodes->pdata[k]) == PL_PARAM && pl_node_get_int (nodes->pdata[k], "index", 0) == i)
          dtype = ((const PlNode *) nodes->pdata[k])->type->dtype;
      g_string_append_printf (p->out, "%sglobal %s%s *restrict buffer%d", i ? ", " : "",
                              i < n_arguments ? "const " : "", type_name (dtype), i);
    }
  end_line (p, nest, ") {");
  print_body (p, nest, 0);
}

char *
pl_opencl_print (PlGraph *graph, PlCode *code)
{
  Printer printer = { graph, code, g_string_new (NULL) };

  for (guint i = 0; i < code->nests->len; i++)
    print_nest (&printer, code->nests->pdata[i], i);
  return g_string_free (printer.out, FALSE);
}
