/* The loop level's lane-wise operations in LLVM IR. None of them is ever undefined. */
#include "compiler/backends/llvm/pl-llvm-private.h"

#include <string.h>

LLVMTypeRef
pl_ir_type (const PlIr *ir, PlDtype dtype, int lanes)
{
  LLVMTypeRef type;

  if (dtype == PL_F32)
    type = LLVMFloatTypeInContext (ir->context);
  else if (dtype == PL_F64)
    type = LLVMDoubleTypeInContext (ir->context);
  else
    type = LLVMIntTypeInContext (ir->context, dtype == PL_BOOL ? 1 : 8 * (unsigned) pl_dtype_size (dtype));
  return lanes > 1 ? LLVMVectorType (type, (unsigned) lanes) : type;
}

static LLVMValueRef
lane (const PlIr *ir, int index)
{
  return LLVMConstInt (pl_ir_type (ir, PL_I32, 1), (guint64) index, FALSE);
}

LLVMValueRef
pl_ir_broadcast (const PlIr *ir, LLVMValueRef value, int lanes)
{
  LLVMValueRef empty;

  if (lanes == 1 || LLVMGetTypeKind (LLVMTypeOf (value)) == LLVMVectorTypeKind)
    return value;
  empty = LLVMGetPoison (LLVMVectorType (LLVMTypeOf (value), (unsigned) lanes));
  return LLVMBuildShuffleVector (ir->builder,
                                 LLVMBuildInsertElement (ir->builder, empty, value, lane (ir, 0), ""), empty,
                                 LLVMConstNull (pl_ir_type (ir, PL_I32, lanes)), "");
}

LLVMValueRef
pl_ir_intrinsic (const PlIr *ir, const char *name, guint n_types, LLVMTypeRef *types, guint n_arguments,
                 LLVMValueRef *arguments)
{
  LLVMValueRef function =
      LLVMGetIntrinsicDeclaration (ir->module, LLVMLookupIntrinsicID (name, strlen (name)), types, n_types);

  return LLVMBuildCall2 (ir->builder, LLVMGlobalGetValueType (function), function, arguments, n_arguments,
                         "");
}

static LLVMValueRef
overloaded (const PlIr *ir, const char *name, guint n_arguments, LLVMValueRef *arguments)
{
  return pl_ir_intrinsic (ir, name, 1, &(LLVMTypeRef) { LLVMTypeOf (arguments[0]) }, n_arguments, arguments);
}

/* The C library's function, lane by lane. */
static LLVMValueRef
call_library (const PlIr *ir, PlLoopOp code, PlDtype dtype, int lanes, LLVMValueRef *operands)
{
  guint n_operands = pl_loop_ops[code].function ? 1 : 2;
  g_autofree char *name = g_strconcat (pl_loop_ops[code].c_name, dtype == PL_F32 ? "f" : "", NULL);
  LLVMTypeRef real = pl_ir_type (ir, dtype, 1);
  LLVMTypeRef signature = LLVMFunctionType (real, (LLVMTypeRef[]) { real, real }, n_operands, FALSE);
  LLVMValueRef function = LLVMGetNamedFunction (ir->module, name);
  LLVMValueRef result = LLVMGetPoison (pl_ir_type (ir, dtype, lanes));

  if (!function)
    function = LLVMAddFunction (ir->module, name, signature);
  if (lanes == 1)
    return LLVMBuildCall2 (ir->builder, signature, function, operands, n_operands, "");
  for (int i = 0; i < lanes; i++)
    {
      LLVMValueRef arguments[2];

      for (guint k = 0; k < n_operands; k++)
        arguments[k] = LLVMBuildExtractElement (ir->builder, operands[k], lane (ir, i), "");
      result = LLVMBuildInsertElement (
          ir->builder, result, LLVMBuildCall2 (ir->builder, signature, function, arguments, n_operands, ""),
          lane (ir, i), "");
    }
  return result;
}

static LLVMValueRef
apply_to_floats (const PlIr *ir, PlLoopOp code, PlDtype dtype, int lanes, LLVMValueRef *operands)
{
  LLVMBuilderRef b = ir->builder;
  LLVMValueRef x = operands[0], y = operands[1];

  switch (code)
    {
    case PL_ADD:
      return LLVMBuildFAdd (b, x, y, "");
    case PL_SUB:
      return LLVMBuildFSub (b, x, y, "");
    case PL_MUL:
      return LLVMBuildFMul (b, x, y, "");
    case PL_DIV:
      return LLVMBuildFDiv (b, x, y, "");
    case PL_MIN:
      return LLVMBuildSelect (b, LLVMBuildFCmp (b, LLVMRealOLT, y, x, ""), y, x, "");
    case PL_MAX:
      return LLVMBuildSelect (b, LLVMBuildFCmp (b, LLVMRealOLT, x, y, ""), y, x, "");
    case PL_LT:
      return LLVMBuildFCmp (b, LLVMRealOLT, x, y, "");
    case PL_LE:
      return LLVMBuildFCmp (b, LLVMRealOLE, x, y, "");
    case PL_EQ:
      return LLVMBuildFCmp (b, LLVMRealOEQ, x, y, "");
    case PL_NE:
      return LLVMBuildFCmp (b, LLVMRealUNE, x, y, "");
    case PL_NEG:
      return LLVMBuildFNeg (b, x, "");
    case PL_FMA:
      return overloaded (ir, "llvm.fmuladd", 3, operands);
    case PL_ABS:
      return overloaded (ir, "llvm.fabs", 1, operands);
    case PL_FLOOR:
      return overloaded (ir, "llvm.floor", 1, operands);
    case PL_CEIL:
      return overloaded (ir, "llvm.ceil", 1, operands);
    case PL_ROUND:
      return overloaded (ir, "llvm.rint", 1, operands);
    case PL_SQRT:
      return overloaded (ir, "llvm.sqrt", 1, operands);
    default:
      return call_library (ir, code, dtype, lanes, operands);
    }
}

static LLVMValueRef
integer (const PlIr *ir, PlDtype dtype, int lanes, gint64 number)
{
  guint unused = 64 - 8 * (guint) pl_dtype_size (dtype);

  return pl_ir_broadcast (
      ir, LLVMConstInt (pl_ir_type (ir, dtype, 1), (guint64) number << unused >> unused, FALSE), lanes);
}

/* The processor traps on a divisor of 0, and on the lowest number divided by −1. */
static LLVMValueRef
divide (const PlIr *ir, PlLoopOp code, PlDtype dtype, int lanes, LLVMValueRef x, LLVMValueRef y)
{
  LLVMBuilderRef b = ir->builder;
  gboolean sign = pl_dtype_is_signed (dtype);
  LLVMValueRef zero = integer (ir, dtype, lanes, 0);
  LLVMValueRef by_zero = LLVMBuildICmp (b, LLVMIntEQ, y, zero, "");
  LLVMValueRef negates = sign ? LLVMBuildICmp (b, LLVMIntEQ, y, integer (ir, dtype, lanes, -1), "") : by_zero;
  LLVMValueRef safe =
      LLVMBuildSelect (b, LLVMBuildOr (b, by_zero, negates, ""), integer (ir, dtype, lanes, 1), y, "");
  LLVMValueRef quotient;

  if (code == PL_REM)
    return LLVMBuildBinOp (b, sign ? LLVMSRem : LLVMURem, x, safe, "");
  quotient = LLVMBuildBinOp (b, sign ? LLVMSDiv : LLVMUDiv, x, safe, "");
  return LLVMBuildSelect (b, by_zero, zero,
                          LLVMBuildSelect (b, negates, LLVMBuildNeg (b, x, ""), quotient, ""), "");
}

static LLVMValueRef
dot_pairs (const PlIr *ir, int lanes, LLVMValueRef *operands)
{
  static const char *const instructions[] = {
    [4] = "llvm.x86.sse2.pmadd.wd", [8] = "llvm.x86.avx2.pmadd.wd", [16] = "llvm.x86.avx512.pmaddw.d.512"
  };
  LLVMBuilderRef b = ir->builder;
  LLVMValueRef sixteen = integer (ir, PL_I32, lanes, 16), low[2], high[2];

  if (lanes <= ir->pair_lanes && instructions[lanes])
    {
      for (int i = 0; i < 2; i++)
        low[i] = LLVMBuildBitCast (b, operands[i], pl_ir_type (ir, PL_I16, 2 * lanes), "");
      return pl_ir_intrinsic (ir, instructions[lanes], 0, NULL, 2, low);
    }
  for (int i = 0; i < 2; i++)
    {
      low[i] = LLVMBuildAShr (b, LLVMBuildShl (b, operands[i], sixteen, ""), sixteen, "");
      high[i] = LLVMBuildAShr (b, operands[i], sixteen, "");
    }
  low[0] = LLVMBuildMul (b, low[0], low[1], "");
  return LLVMBuildAdd (b, low[0], LLVMBuildMul (b, high[0], high[1], ""), "");
}

static LLVMValueRef
apply_to_integers (const PlIr *ir, PlLoopOp code, PlDtype dtype, int lanes, LLVMValueRef *operands)
{
  LLVMBuilderRef b = ir->builder;
  LLVMValueRef x = operands[0], y = operands[1];
  gboolean sign = pl_dtype_is_signed (dtype);

  if (code == PL_SHL || code == PL_SHR)
    y = LLVMBuildAnd (b, y, integer (ir, dtype, lanes, 8 * (gint64) pl_dtype_size (dtype) - 1), "");
  switch (code)
    {
    case PL_ADD:
      return LLVMBuildAdd (b, x, y, "");
    case PL_SUB:
      return LLVMBuildSub (b, x, y, "");
    case PL_MUL:
      return LLVMBuildMul (b, x, y, "");
    case PL_MIN:
      return overloaded (ir, sign ? "llvm.smin" : "llvm.umin", 2, operands);
    case PL_MAX:
      return overloaded (ir, sign ? "llvm.smax" : "llvm.umax", 2, operands);
    case PL_AND:
      return LLVMBuildAnd (b, x, y, "");
    case PL_OR:
      return LLVMBuildOr (b, x, y, "");
    case PL_XOR:
      return LLVMBuildXor (b, x, y, "");
    case PL_DOT:
      return dot_pairs (ir, lanes, operands);
    case PL_SHL:
      return LLVMBuildShl (b, x, y, "");
    case PL_SHR:
      return LLVMBuildBinOp (b, sign ? LLVMAShr : LLVMLShr, x, y, "");
    case PL_LT:
      return LLVMBuildICmp (b, sign ? LLVMIntSLT : LLVMIntULT, x, y, "");
    case PL_LE:
      return LLVMBuildICmp (b, sign ? LLVMIntSLE : LLVMIntULE, x, y, "");
    case PL_EQ:
      return LLVMBuildICmp (b, LLVMIntEQ, x, y, "");
    case PL_NE:
      return LLVMBuildICmp (b, LLVMIntNE, x, y, "");
    default:
      return divide (ir, code, dtype, lanes, x, y);
    }
}

/* As llvm.fptosi.sat, which x86 would do a lane at a time. */
static LLVMValueRef
truncate_to_i32 (const PlIr *ir, PlDtype from, int lanes, LLVMValueRef x)
{
  LLVMBuilderRef b = ir->builder;
  LLVMValueRef low = pl_ir_broadcast (ir, LLVMConstReal (pl_ir_type (ir, from, 1), -0x1p31), lanes);
  LLVMValueRef high = pl_ir_broadcast (ir, LLVMConstReal (pl_ir_type (ir, from, 1), 0x1p31), lanes);
  LLVMValueRef result = LLVMBuildFPToSI (b, x, pl_ir_type (ir, PL_I32, lanes), "");

  result = LLVMBuildSelect (b, LLVMBuildFCmp (b, LLVMRealOLT, x, low, ""),
                            integer (ir, PL_I32, lanes, G_MININT32), result, "");
  result = LLVMBuildSelect (b, LLVMBuildFCmp (b, LLVMRealOGE, x, high, ""),
                            integer (ir, PL_I32, lanes, G_MAXINT32), result, "");
  return LLVMBuildSelect (b, LLVMBuildFCmp (b, LLVMRealUNO, x, x, ""), integer (ir, PL_I32, lanes, 0), result,
                          "");
}

static LLVMValueRef
cast (const PlIr *ir, PlDtype from, PlDtype to, int lanes, LLVMValueRef x)
{
  LLVMTypeRef type = pl_ir_type (ir, to, lanes);

  if (pl_dtype_is_float (to) && pl_dtype_is_float (from))
    return LLVMBuildFPCast (ir->builder, x, type, "");
  if (pl_dtype_is_float (to))
    return LLVMBuildCast (ir->builder, pl_dtype_is_signed (from) ? LLVMSIToFP : LLVMUIToFP, x, type, "");
  if (pl_dtype_is_float (from) && (to == PL_I64 || to == PL_U64 || to == PL_U32))
    x = pl_ir_intrinsic (ir, to == PL_U64 ? "llvm.fptoui.sat" : "llvm.fptosi.sat", 2,
                         (LLVMTypeRef[]) { pl_ir_type (ir, PL_I64, lanes), LLVMTypeOf (x) }, 1, &x);
  else if (pl_dtype_is_float (from))
    x = truncate_to_i32 (ir, from, lanes, x);
  return LLVMBuildIntCast2 (ir->builder, x, type, pl_dtype_is_signed (from), "");
}

LLVMValueRef
pl_ir_apply (const PlIr *ir, PlLoopOp code, PlDtype from, PlDtype to, int lanes, LLVMValueRef *operands)
{
  if (code == PL_SELECT)
    return LLVMBuildSelect (ir->builder, operands[0], operands[1], operands[2], "");
  if (code == PL_CAST)
    return cast (ir, from, to, lanes, operands[0]);
  if (code == PL_BITCAST)
    return LLVMBuildBitCast (ir->builder, operands[0], pl_ir_type (ir, to, lanes), "");
  return pl_dtype_is_float (from) ? apply_to_floats (ir, code, from, lanes, operands)
                                  : apply_to_integers (ir, code, from, lanes, operands);
}
