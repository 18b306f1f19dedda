#include "core/readers/pl-listing.h"

#include <string.h>

#define KERNEL_ORIGIN 9

static const PlOrigin line_origins[] = { 11, 12, 13 };

static const char llvm_text[] = "; ModuleID = 'k'\n"
                                "@table = constant [2 x i8] c\"};\"\n"
                                "; Function Attrs: nounwind\n"
                                "define void @sum(ptr %0) #0 !dbg !4 {\n"
                                "  %\"a; b\" = load i64, ptr %0, align 8, !dbg !7, !tbaa !2\n"
                                "    #dbg_value(i64 0, !3, !DIExpression(), !7)\n"
                                "  br label %loop, !dbg !9\n"
                                "\n"
                                "loop:                ; preds = %loop, %1\n"
                                "  %i = phi i64 [ %\"a; b\", %1 ], [ %i.next, %loop ]\n"
                                "  %i.next = tail call i64 @f(i64 %i, i64 %i) #1, !dbg !8\n"
                                "  switch i64 %i.next, label %loop [\n"
                                "    i64 0, label %2\n"
                                "  ], !dbg !10\n"
                                "\n"
                                "2:\n"
                                "  ret void, !dbg !11\n"
                                "}\n"
                                "declare i64 @f(i64, i64)\n"
                                "!7 = !DILocation(line: 1, scope: !4)\n"
                                "!8 = distinct !DILocation(line: 2, column: 5, scope: !4)\n"
                                "!9 = !DILocation(line: 0, scope: !4)\n"
                                "!10 = !DILocation(line: 3, scope: !4)\n"
                                "!11 = !DILocation(line: 4, scope: !4)\n";

static const char assembly_text[] = "\t.text\n"
                                    ".LCPI0_0:\n"
                                    "\t.long\t0x3f800000\n"
                                    "\t.type\tsum,@function\n"
                                    "sum:                # @sum\n"
                                    ".Lfunc_begin0:\n"
                                    "# %bb.0:\n"
                                    "\tpushq\t%rbx\n"
                                    "\t.loc\t1 2 0 prologue_end   # k:2:0\n"
                                    ".LBB0_1:            # =>This Inner Loop Header\n"
                                    "\tvmovss\t(%rdi), %xmm0   # xmm0 = mem[0],zero\n"
                                    ".Ltmp1:\n"
                                    "\tadd\tx0, x0, #16   // =16\n"
                                    "table:\n"
                                    "\t.quad\t1\n"
                                    "other:\n"
                                    "\tretq\n";

static const char opencl_text[] = "#pragma OPENCL FP_CONTRACT ON\n"
                                  "__kernel void sum (__global float *a,\n"
                                  "                   int n)\n"
                                  "{\n"
                                  "  float t[2] = { 0, 0 }; // @1\n"
                                  "  // only a comment {\n"
                                  "  for (int i = 0; i < n; i++) { // @2\n"
                                  "    if (i) {\n"
                                  "      a[i] = 1; // @3\n"
                                  "    } else {\n"
                                  "      a[i] = 2;\n"
                                  "    }\n"
                                  "  }\n"
                                  "  return;\n"
                                  "}\n";

static PlStage *
read_listing (PlListingSyntax syntax, const char *text, const PlStage *previous)
{
  PlListing *listing = pl_listing_new (100, previous);
  PlStage *stage;

  pl_listing_add_kernel (listing, "k", syntax, text, KERNEL_ORIGIN, line_origins,
                         G_N_ELEMENTS (line_origins));
  stage = pl_listing_finish (listing, NULL);
  g_assert_true (pl_stage_verify (stage, NULL));
  return stage;
}

/* A line for each node by id, as "op|label|origin|operands", with ids counted from the kernel's. */
static void
assert_nodes (const PlStage *stage, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (PlId id = 100; id < 100 + pl_stage_get_n_nodes (stage); id++)
    {
      const PlNode *node = pl_stage_get (stage, id);

      g_assert_cmpuint (node->scope, ==, id == 100 ? PL_ID_NONE : 100);
      g_string_append_printf (text, "%s|%s|%u|", node->op->name, node->label, node->origin);
      for (guint i = 0; i < node->n_operands; i++)
        g_string_append_printf (text, i ? " %u" : "%u", node->operands[i] - 100);
      g_string_append_c (text, '\n');
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static const PlNode *
find (const PlStage *stage, const char *label)
{
  for (PlId id = 1; id < pl_stage_get_id_end (stage); id++)
    if (pl_stage_get (stage, id) && strcmp (pl_stage_get (stage, id)->label, label) == 0)
      return pl_stage_get (stage, id);
  g_assert_not_reached ();
}

static void
test_llvm (void)
{
  g_autoptr (PlStage) stage = read_listing (PL_LISTING_LLVM, llvm_text, NULL);

  assert_nodes (stage, "Kernel|k|9|1\n"
                       "Function|define void @sum(ptr %0)|9|2 5 9\n"
                       "Block|entry|9|3 4\n"
                       "load|%\"a; b\" = load i64, ptr %0, align 8|11|\n"
                       "br|br label %loop|9|\n"
                       "Block|loop|9|6 7 8\n"
                       "phi|%i = phi i64 [ %\"a; b\", %1 ], [ %i.next, %loop ]|9|3\n"
                       "call|%i.next = tail call i64 @f(i64 %i, i64 %i)|12|6 6\n"
                       "switch|switch i64 %i.next, label %loop [ i64 0, label %2 ]|13|7\n"
                       "Block|2|9|10\n"
                       "ret|ret void|9|\n");
}

static void
test_assembly (void)
{
  g_autoptr (PlStage) stage = read_listing (PL_LISTING_ASSEMBLY, assembly_text, NULL);

  assert_nodes (stage, "Kernel|k|9|1 7\n"
                       "Function|sum|9|2 4\n"
                       "Block|entry|9|3\n"
                       "pushq|pushq %rbx|9|\n"
                       "Block|.LBB0_1|9|5 6\n"
                       "vmovss|vmovss (%rdi), %xmm0|12|\n"
                       "add|add x0, x0, #16|12|\n"
                       "Function|other|9|8\n"
                       "Block|entry|9|9\n"
                       "retq|retq|9|\n");
}

static void
test_opencl (void)
{
  g_autoptr (PlStage) stage = read_listing (PL_LISTING_OPENCL, opencl_text, NULL);

  assert_nodes (stage, "Kernel|k|9|1\n"
                       "Function|__kernel void sum (__global float *a, int n)|9|2 3 8\n"
                       "Statement|float t[2] = { 0, 0 };|11|\n"
                       "Block|for (int i = 0; i < n; i++)|12|4 6\n"
                       "Block|if (i)|9|5\n"
                       "Statement|a[i] = 1;|13|\n"
                       "Block|else|9|7\n"
                       "Statement|a[i] = 2;|9|\n"
                       "Statement|return;|9|\n");
}

static void
test_ids_survive_optimisation (void)
{
  g_autoptr (PlStage) before = read_listing (PL_LISTING_LLVM,
                                             "define i32 @f(i32 %x) {\n"
                                             "  %1 = add i32 %x, 0\n"
                                             "  %2 = mul i32 %x, 3\n"
                                             "  %same = xor i32 %x, 1\n"
                                             "  %sum = add i32 %2, %1\n"
                                             "}\n",
                                             NULL);
  g_autoptr (PlStage) after = read_listing (PL_LISTING_LLVM,
                                            "define noundef i32 @f(i32 noundef %x) {\n"
                                            "  %1 = mul i32 %x, 3\n"
                                            "  %2 = shl i32 %x, 1\n"
                                            "  %same = xor i32 %x, 1\n"
                                            "  %sum = add nsw i32 %1, %2\n"
                                            "}\n",
                                            before);

  g_assert_cmpuint (find (after, "k")->id, ==, 100);
  g_assert_cmpuint (find (after, "define noundef i32 @f(i32 noundef %x)")->id, ==, 101);
  g_assert_cmpuint (find (after, "%1 = mul i32 %x, 3")->id, ==, 104);
  g_assert_cmpuint (find (after, "%sum = add nsw i32 %1, %2")->id, ==, 106);
  g_assert_cmpuint (find (after, "%2 = shl i32 %x, 1")->id, ==, 107);
  g_assert_null (pl_stage_get (after, 103));
  g_assert_true (pl_stage_get (after, 105) == pl_stage_get (before, 105));
}

static void
test_kernels_stay_apart (void)
{
  PlListing *listing = pl_listing_new (1, NULL);
  g_autoptr (PlStage) both = NULL;
  g_autoptr (PlStage) second = NULL;
  PlId next_id;

  pl_listing_add_kernel (listing, "a", PL_LISTING_ASSEMBLY, "f:\nret", 1, NULL, 0);
  pl_listing_add_kernel (listing, "b", PL_LISTING_ASSEMBLY, "f:\nret", 1, NULL, 0);
  both = pl_listing_finish (listing, &next_id);
  g_assert_cmpuint (next_id, ==, 9);

  listing = pl_listing_new (next_id, both);
  pl_listing_add_kernel (listing, "b", PL_LISTING_ASSEMBLY, "f:\nret", 1, NULL, 0);
  second = pl_listing_finish (listing, &next_id);
  g_assert_cmpuint (next_id, ==, 9);
  g_assert_cmpuint (find (second, "ret")->id, ==, 8);
  g_assert_cmpuint (find (second, "ret")->scope, ==, 5);
}

/* Any text, cut anywhere and read as any syntax, gives a valid stage. */
static void
test_wrong_text (void)
{
  const char *const texts[] = { llvm_text, assembly_text, opencl_text, "}}\n:\n%\n{{\n\xff\n(\n" };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    for (gsize length = 0; length <= strlen (texts[i]); length++)
      for (PlListingSyntax syntax = PL_LISTING_LLVM; syntax <= PL_LISTING_OPENCL; syntax++)
        {
          g_autofree char *cut = g_strndup (texts[i], length);
          g_autoptr (PlStage) first = read_listing (syntax, cut, NULL);
          g_autoptr (PlStage) second = read_listing (syntax, cut, first);

          g_assert_cmpuint (pl_stage_get_n_nodes (second), ==, pl_stage_get_n_nodes (first));
        }
}

static void
test_long_function (void)
{
  g_autoptr (GString) text = g_string_new ("define void @f(float %0) {\n");
  g_autoptr (PlStage) first = NULL;
  g_autoptr (PlStage) second = NULL;

  for (guint i = 1; i <= 100000; i++)
    g_string_append_printf (text, "  %%%u = fadd float %%%u, 1.0, !dbg !1\n", i, i - 1);
  g_string_append (text, "}\n!1 = !DILocation(line: 2)\n");
  first = read_listing (PL_LISTING_LLVM, text->str, NULL);
  second = read_listing (PL_LISTING_LLVM, text->str, first);
  g_assert_cmpuint (pl_stage_get_n_nodes (second), ==, 100003);
  g_assert_cmpuint (pl_stage_get (second, 100102)->operands[0], ==, 100101);
  g_assert_cmpuint (pl_stage_get (second, 100102)->origin, ==, 12);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/core/readers/listing/llvm", test_llvm);
  g_test_add_func ("/core/readers/listing/assembly", test_assembly);
  g_test_add_func ("/core/readers/listing/opencl", test_opencl);
  g_test_add_func ("/core/readers/listing/ids-survive-optimisation", test_ids_survive_optimisation);
  g_test_add_func ("/core/readers/listing/kernels-stay-apart", test_kernels_stay_apart);
  g_test_add_func ("/core/readers/listing/wrong-text", test_wrong_text);
  g_test_add_func ("/core/readers/listing/long-function", test_long_function);
  return g_test_run ();
}
