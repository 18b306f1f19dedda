/* Types are interned: equal types are the same pointer, and live as long as the process. */
#pragma once

#include <glib.h>

#define PL_MAX_RANK 12
#define PL_RANK_UNKNOWN (-1)

/* A size, PL_DIM_UNKNOWN, or a symbol from pl_dim_symbol(). */
typedef gint64 PlDim;
#define PL_DIM_UNKNOWN ((PlDim) - 1)

/* Numbered as ONNX files number them. */
typedef enum
{
  PL_DTYPE_UNKNOWN,
  PL_F32,
  PL_U8,
  PL_I8,
  PL_U16,
  PL_I16,
  PL_I32,
  PL_I64,
  PL_STR,
  PL_BOOL,
  PL_F16,
  PL_F64,
  PL_U32,
  PL_U64,
  PL_C64,
  PL_C128,
  PL_BF16,
  PL_F8E4M3FN,
  PL_F8E4M3FNUZ,
  PL_F8E5M2,
  PL_F8E5M2FNUZ,
  PL_U4,
  PL_I4,
  PL_F4E2M1,
  PL_F8E8M0,
  PL_N_DTYPES
} PlDtype;

typedef enum
{
  PL_KIND_UNKNOWN,  /* ?                     not inferred */
  PL_KIND_VOID,     /* void                  a statement */
  PL_KIND_TENSOR,   /* f32[batch,3], f32[*]  */
  PL_KIND_SCALAR,   /* f32, f32x8            a register of a loop nest */
  PL_KIND_TUPLE,    /* (f32[2],i64[2])       */
  PL_KIND_SEQUENCE, /* seq(f32[?])           */
  PL_KIND_OPTIONAL, /* opt(f32[2])           */
  PL_KIND_TEXT,     /* `<8 x float>`         another compiler's type, as it wrote it */
} PlTypeKind;

/* Where a tensor's elements lie in memory. It never changes their meaning. In text, {0,2,3,1} lists the axes
 * from slowest to fastest, and {1,0,1/16} cuts axis 1 into blocks of 16 that vary fastest of all. */
typedef struct
{
  guint8 order[PL_MAX_RANK];
  guint8 block_axis;
  guint8 block; /* 0: no blocks */
} PlLayout;

typedef struct PlType PlType;

struct PlType
{
  PlTypeKind kind;
  PlDtype dtype;
  int lanes;
  int rank;
  PlDim dims[PL_MAX_RANK];
  PlLayout layout;
  guint n_items;
  const PlType *const *items;
  const char *text; /* the printed form */
};

const char *pl_dtype_name (PlDtype dtype);
/* Bytes in memory, where 4-bit types take a byte each; 0 for types that cannot be stored. */
gsize pl_dtype_size (PlDtype dtype);
gboolean pl_dtype_is_float (PlDtype dtype);
gboolean pl_dtype_is_signed (PlDtype dtype);
gboolean pl_dtype_is_integer (PlDtype dtype);

PlDim pl_dim_symbol (const char *name);
/* NULL unless @dim is a symbol. */
const char *pl_dim_symbol_name (PlDim dim);

const PlType *pl_type_unknown (void);
const PlType *pl_type_void (void);
const PlType *pl_type_tensor (PlDtype dtype, int rank, const PlDim *dims);
const PlType *pl_type_scalar (PlDtype dtype, int lanes);
const PlType *pl_type_compound (PlTypeKind kind, guint n_items, const PlType *const *items);
const PlType *pl_type_foreign (const char *text);
/* The same shape, in row-major order. */
const PlType *pl_type_with_dtype (const PlType *tensor, PlDtype dtype);
const PlType *pl_type_with_layout (const PlType *tensor, const PlLayout *layout);
/* @type without its layout. */
const PlType *pl_type_plain (const PlType *type);

gboolean pl_type_is_plain (const PlType *type);
/* Whether it is a tensor whose element type and sizes are all known. */
gboolean pl_type_is_static (const PlType *type);
/* The number of elements; -1 if that is unknown or overflows. */
gint64 pl_type_count (const PlType *type);
/* The size in memory, with the padding of blocks; -1 if that is unknown or overflows. */
gint64 pl_type_bytes (const PlType *type);
/* Elements from one index to the next along each axis; for a blocked axis, from one block to the next. */
void pl_type_strides (const PlType *tensor, gint64 strides[PL_MAX_RANK]);

/* Reads the type at *@cursor and moves past it. NULL if there is none. */
const PlType *pl_type_parse (const char **cursor);
