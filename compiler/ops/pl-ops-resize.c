/* Resizing. Which input positions make each output position, and with what weights, is worked out at compile
 * time into a table for each axis, so the loops are the same for every mode. */
#include "compiler/ops/pl-families.h"

#define LONGEST_AXIS 0x1p48

enum
{
  NEAREST,
  LINEAR,
  CUBIC
};

enum
{
  HALF_PIXEL,
  HALF_PIXEL_SYMMETRIC,
  PYTORCH_HALF_PIXEL,
  ALIGN_CORNERS,
  ASYMMETRIC,
  TF_HALF_PIXEL,
  CROP
};

enum
{
  ROUND_PREFER_FLOOR,
  ROUND_PREFER_CEIL,
  FLOOR,
  CEIL,
  CEIL_IF_SHRINKING
};

enum
{
  STRETCH,
  NOT_LARGER,
  NOT_SMALLER
};

/* Positions are floats, as in the runtimes that models are made with: the nearest pixel at a tie depends on
 * it. */
typedef struct
{
  PlDim input;
  PlDim output;
  float scale;
  float length; /* of the output, before it is rounded */
  float start;  /* of the region of interest */
  float end;
} Axis;

typedef struct
{
  int mode;
  int transform;
  int rounding;
  gboolean antialias;
  gboolean exclude_outside;
  double cubic_a;
  PlInts named; /* the axes that the operands speak of */
  Axis axes[PL_MAX_RANK];
} Resize;

/* Upsample, and Resize in opset 10, take only scales, and have one way to place pixels. */
static gboolean
is_early_form (const PlNode *node)
{
  return pl_node_is (node, "Upsample") || pl_opset (node) < 11;
}

/* An empty tensor counts as absent. */
static gboolean
is_given (PlGraph *graph, const PlNode *node, guint operand)
{
  const PlType *type = pl_operand_type (graph, node, operand);

  return type && pl_type_count (type) != 0;
}

static gboolean
read_modes (PlGraph *graph, const PlNode *node, Resize *resize)
{
  static const char *const transforms[] = { "half_pixel",         "half_pixel_symmetric",
                                            "pytorch_half_pixel", "align_corners",
                                            "asymmetric",         "tf_half_pixel_for_nn",
                                            "tf_crop_and_resize", NULL };
  static const char *const roundings[] = { "round_prefer_floor", "round_prefer_ceil", "floor", "ceil", NULL };
  gboolean early = is_early_form (node);

  resize->mode = g_str_equal (pl_node_get_string (node, "mode", ""), "bilinear")
                     ? LINEAR
                     : pl_choice_attribute (graph, node, "mode",
                                            (const char *[]) { "nearest", "linear", "cubic", NULL });
  resize->transform =
      early ? ASYMMETRIC : pl_choice_attribute (graph, node, "coordinate_transformation_mode", transforms);
  resize->rounding = early ? CEIL_IF_SHRINKING : pl_choice_attribute (graph, node, "nearest_mode", roundings);
  resize->antialias = pl_node_get_int (node, "antialias", 0) != 0;
  resize->exclude_outside = pl_node_get_int (node, "exclude_outside", 0) != 0;
  resize->cubic_a = pl_node_get_float (node, "cubic_coeff_a", -0.75);
  return !pl_graph_has_failed (graph);
}

/* @bias is 0 to round down, and 0.5 to round to the nearest. */
static gboolean
scale_axis (PlGraph *graph, Axis *axis, float scale, float bias)
{
  axis->scale = scale;
  axis->length = scale * (float) MAX (axis->input, 1);
  if (!(scale >= 0 && axis->length < LONGEST_AXIS))
    return pl_reject_attribute (graph, "scales") != NULL;
  if (axis->input <= 0 || scale == floorf (scale))
    axis->output = scale == floorf (scale) || axis->input == 0 ? pl_dim_mul (axis->input, (gint64) scale)
                                                               : PL_DIM_UNKNOWN;
  else
    axis->output = (gint64) (axis->length + bias);
  return TRUE;
}

static gboolean
read_scales (PlGraph *graph, const PlNode *node, guint operand, Resize *resize)
{
  const PlType *type = pl_operand_type (graph, node, operand);
  g_autoptr (PlValue) value = pl_operand_value (graph, node, operand);
  guint n_listed;
  const double *listed = pl_node_get_floats (node, "scales", &n_listed);

  if (pl_dims_clash (type ? pl_type_count (type) : n_listed, resize->named.n))
    return pl_reject_attribute (graph, "scales") != NULL;
  for (int i = 0; i < resize->named.n && (value || !type); i++)
    {
      float scale = (float) (value ? pl_value_get_float (value, i) : listed[i]);

      if (scale == 0)
        return pl_reject_attribute (graph, "scales") != NULL;
      if (!scale_axis (graph, &resize->axes[resize->named.at[i]], scale, 0))
        return FALSE;
    }
  return TRUE;
}

static gboolean
keep_aspect_ratio (PlGraph *graph, Resize *resize, int policy)
{
  float scale = policy == NOT_LARGER ? INFINITY : 0;
  gboolean known = TRUE;

  for (int i = 0; i < resize->named.n; i++)
    {
      const Axis *axis = &resize->axes[resize->named.at[i]];

      known = known && axis->input >= 0 && axis->output >= 0;
      scale = policy == NOT_LARGER ? MIN (scale, axis->scale) : MAX (scale, axis->scale);
    }
  for (int i = 0; i < resize->named.n; i++)
    {
      Axis *axis = &resize->axes[resize->named.at[i]];

      axis->output = PL_DIM_UNKNOWN;
      if (known && !scale_axis (graph, axis, scale, 0.5F))
        return FALSE;
      axis->length = (float) axis->output;
    }
  return TRUE;
}

static gboolean
read_sizes (PlGraph *graph, const PlNode *node, Resize *resize)
{
  int policy = pl_choice_attribute (graph, node, "keep_aspect_ratio_policy",
                                    (const char *[]) { "stretch", "not_larger", "not_smaller", NULL });
  PlInts sizes;

  if (policy < 0 || pl_dims_clash (pl_type_count (pl_operand_type (graph, node, 3)), resize->named.n))
    return pl_reject_attribute (graph, "sizes") != NULL;
  if (!pl_elements_of (graph, pl_graph_operand (graph, node, 3), &sizes))
    return TRUE;
  for (int i = 0; i < sizes.n; i++)
    {
      Axis *axis = &resize->axes[resize->named.at[i]];

      if (pl_element_is_number (sizes.at[i]) && (sizes.at[i] < 0 || (sizes.at[i] > 0 && axis->input == 0)))
        return pl_reject_attribute (graph, "sizes") != NULL;
      axis->output = pl_dim_from_element (sizes.at[i]);
      axis->length = (float) axis->output;
      axis->scale = axis->input > 0 ? axis->length / (float) axis->input : 1;
    }
  return policy == STRETCH || keep_aspect_ratio (graph, resize, policy);
}

static gboolean
read_region (PlGraph *graph, const PlNode *node, Resize *resize)
{
  g_autoptr (PlValue) region =
      resize->transform == CROP && is_given (graph, node, 1) ? pl_operand_value (graph, node, 1) : NULL;
  int n = resize->named.n;

  if (region && pl_type_count (region->type) != (gint64) 2 * n)
    return pl_reject_attribute (graph, "roi") != NULL;
  for (int i = 0; region && i < n; i++)
    {
      resize->axes[resize->named.at[i]].start = (float) pl_value_get_float (region, i);
      resize->axes[resize->named.at[i]].end = (float) pl_value_get_float (region, n + i);
    }
  return TRUE;
}

static gboolean
read_resize (PlGraph *graph, const PlNode *node, Resize *resize)
{
  const PlType *input = pl_operand_type (graph, node, 0), *scales = pl_operand_type (graph, node, 2),
               *sizes = pl_operand_type (graph, node, 3);
  guint mask;

  *resize = (Resize) { 0 };
  if (!pl_check_rank (graph, node, 0, 1, PL_MAX_RANK) || !read_modes (graph, node, resize)
      || !pl_static_ints (graph, node, PL_NO_OPERAND, "axes", &resize->named))
    return FALSE;
  for (gboolean absent = resize->named.n == 0; absent && resize->named.n < input->rank; resize->named.n++)
    resize->named.at[resize->named.n] = resize->named.n;
  if (!pl_check_axes (graph, &resize->named, input->rank, &mask))
    return FALSE;
  for (int i = 0; i < input->rank; i++)
    resize->axes[i] = (Axis) {
      input->dims[i], mask & 1u << i ? PL_DIM_UNKNOWN : input->dims[i], 1, (float) input->dims[i], 0, 1
    };

  if (is_early_form (node))
    return read_scales (graph, node, 1, resize);
  if (scales && sizes && pl_type_count (scales) > 0 && pl_type_count (sizes) > 0)
    return pl_reject (
               graph,
               _ ("It has both “scales” and “sizes”, and takes only one of them. Export the model again."))
           != NULL;
  return read_region (graph, node, resize)
         && (is_given (graph, node, 3) ? read_sizes (graph, node, resize)
                                       : read_scales (graph, node, 2, resize));
}

static const PlType *
resize_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *input = pl_operand_type (graph, node, 0);
  PlDim dims[PL_MAX_RANK];
  Resize resize;

  if (!read_resize (graph, node, &resize))
    return NULL;
  for (int i = 0; i < input->rank; i++)
    dims[i] = resize.axes[i].output;
  return pl_type_tensor (input->dtype, input->rank, dims);
}

/* ---- The tables ---- */

/* Where an output position lies in the input. */
static float
source_of (const Resize *resize, const Axis *axis, gint64 position)
{
  float x = (float) position, last = (float) (axis->input - 1), centred = (x + 0.5F) / axis->scale;

  switch (resize->transform)
    {
    case HALF_PIXEL_SYMMETRIC:
      return (float) ((double) axis->input / 2 * (1 - (float) axis->output / axis->length)
                      + (x + 0.5) / axis->scale - 0.5);
    case PYTORCH_HALF_PIXEL:
      return axis->output > 1 ? centred - 0.5F : 0;
    case ALIGN_CORNERS:
      return axis->output > 1 ? x * last / (axis->length - 1) : 0;
    case ASYMMETRIC:
      return x / axis->scale;
    case TF_HALF_PIXEL:
      return centred;
    case CROP:
      return axis->output > 1
                 ? axis->start * last + x * (axis->end - axis->start) * last / (float) (axis->output - 1)
                 : (axis->start + axis->end) / 2 * last;
    default:
      return centred - 0.5F;
    }
}

static gboolean
is_extrapolated (const Resize *resize, const Axis *axis, float source)
{
  return resize->transform == CROP && !(source >= 0 && source <= (float) (axis->input - 1));
}

static double
round_to_pixel (const Resize *resize, const Axis *axis, double x)
{
  switch (resize->rounding)
    {
    case ROUND_PREFER_FLOOR:
      return ceil (x - 0.5);
    case ROUND_PREFER_CEIL:
      return floor (x + 0.5);
    case CEIL_IF_SHRINKING:
      return axis->scale < 1 ? ceil (x) : floor (x);
    default:
      return resize->rounding == CEIL ? ceil (x) : floor (x);
    }
}

/* Antialiasing widens the filter by as much as the axis shrinks. */
static double
narrowing_of (const Resize *resize, const Axis *axis)
{
  return resize->antialias ? MIN (axis->scale, 1) : 1;
}

static gint64
count_taps (const Resize *resize, const Axis *axis)
{
  return resize->mode == NEAREST
             ? 1
             : 2 * (gint64) ceil ((resize->mode == CUBIC ? 2 : 1) / narrowing_of (resize, axis));
}

static double
filter_weight (const Resize *resize, double distance)
{
  double a = resize->cubic_a, x = fabs (distance);

  if (resize->mode == LINEAR)
    return MAX (1 - x, 0);
  return x <= 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : x < 2 ? a * (((x - 5) * x + 8) * x - 4) : 0;
}

/* Fills the row of an output position that lies at @source. Taps past the border repeat it. */
static void
fill_row (const Resize *resize, const Axis *axis, gint64 row, double source, PlValue *positions,
          PlValue *weights)
{
  gint64 n_taps = count_taps (resize, axis), n_before = (n_taps - 1) / 2;
  gint64 first = (gint64) (weights ? floor (source) : round_to_pixel (resize, axis, source)) - n_before;
  double total = 0;

  for (gint64 i = 0; i < n_taps; i++)
    {
      gint64 position = CLAMP (first + i, 0, axis->input - 1);
      double weight;

      pl_value_set_int (positions, row * n_taps + i, position);
      if (!weights || (resize->exclude_outside && position != first + i))
        continue;
      weight = filter_weight (resize, ((double) (first + i) - source) * narrowing_of (resize, axis));
      pl_value_set_float (weights, row * n_taps + i, weight);
      total += weight;
    }
  for (gint64 i = row * n_taps; total != 0 && i < (row + 1) * n_taps; i++)
    pl_value_set_float (weights, i, pl_value_get_float (weights, i) / total);
}

static PlValue *
new_table (PlGraph *graph, PlDtype dtype, gint64 n_rows, gint64 n_columns)
{
  g_autoptr (GError) error = NULL;
  PlValue *table = pl_value_new (pl_type_tensor (dtype, 2, (PlDim[]) { n_rows, n_columns }), &error);

  return table ? table : pl_reject (graph, "%s", error->message);
}

/* Makes @tables: the positions, and unless the mode is nearest, their weights. */
static gboolean
make_tables (PlGraph *graph, const Resize *resize, const Axis *axis, PlDtype dtype, const PlNode **tables)
{
  gint64 n_taps = count_taps (resize, axis);
  g_autoptr (PlValue) positions = new_table (graph, PL_I64, axis->output, n_taps);
  g_autoptr (PlValue) weights =
      resize->mode == NEAREST ? NULL : new_table (graph, dtype, axis->output, n_taps);

  if (pl_graph_has_failed (graph))
    return FALSE;
  for (gint64 row = 0; row < axis->output; row++)
    {
      float source = source_of (resize, axis, row);

      fill_row (resize, axis, row, is_extrapolated (resize, axis, source) ? 0 : source, positions, weights);
    }
  tables[0] = pl_make_value (graph, g_steal_pointer (&positions));
  if (weights)
    tables[1] = pl_make_value (graph, g_steal_pointer (&weights));
  return TRUE;
}

/* ---- The expansion ---- */

static gboolean
changes (const Axis *axis)
{
  return axis->output != axis->input || axis->scale != 1 || axis->start != 0 || axis->end != 1;
}

static const PlNode *
pick_nearest (PlGraph *graph, const Resize *resize, const PlNode *x)
{
  const PlNode *operands[PL_MAX_RANK + 2] = { x };
  gint64 axes[PL_MAX_RANK];
  guint n = 0;

  for (int i = 0; i < x->type->rank; i++)
    if (changes (&resize->axes[i]))
      {
        axes[n++] = i;
        if (!make_tables (graph, resize, &resize->axes[i], PL_F32, &operands[n]))
          return x;
      }
  return n ? pl_make (graph, "PickNearest", n + 1, operands, PL_ATTRS (PL_INTS ("axes", axes, n))) : x;
}

static const PlNode *
interpolate_axis (PlGraph *graph, const Resize *resize, const PlNode *x, int i)
{
  const PlNode *tables[2] = { NULL };

  if (!changes (&resize->axes[i]) || !make_tables (graph, resize, &resize->axes[i], x->type->dtype, tables))
    return x;
  return PL_MAKE_WITH (graph, "Interpolate", PL_ATTRS (PL_INT ("axis", i)), x, tables[0], tables[1]);
}

static const PlNode *
round_to_integers (PlGraph *graph, const PlNode *x, PlDtype dtype)
{
  int bits = 8 * (int) pl_dtype_size (dtype) - (pl_dtype_is_signed (dtype) ? 1 : 0);
  double end = ldexp (1, bits), largest = MIN (end - 1, nextafter (end, 0));

  return PL_MAKE (graph, "Clip", PL_MAKE (graph, "Round", x),
                  pl_make_scalar (graph, x->type->dtype, pl_dtype_is_signed (dtype) ? -end : 0),
                  pl_make_scalar (graph, x->type->dtype, largest));
}

/* One axis at a time. The last ones may not be vectorized, so they go where the tensor is smallest. */
static const PlNode *
interpolate (PlGraph *graph, const Resize *resize, const PlNode *x)
{
  PlDtype dtype = x->type->dtype;
  int rank = x->type->rank;

  x = pl_make_cast (graph, x, dtype == PL_F32 || pl_dtype_size (dtype) < 4 ? PL_F32 : PL_F64);
  for (int i = 0; i < rank; i++)
    x = resize->axes[i].scale < 1 ? interpolate_axis (graph, resize, x, i) : x;
  for (int i = rank - 1; i >= 0; i--)
    x = resize->axes[i].scale < 1 ? x : interpolate_axis (graph, resize, x, i);
  return pl_make_cast (graph, pl_dtype_is_float (dtype) ? x : round_to_integers (graph, x, dtype), dtype);
}

static const PlNode *
extrapolate (PlGraph *graph, const PlNode *node, const Resize *resize, const PlNode *y, int i)
{
  const Axis *axis = &resize->axes[i];
  PlValue *outside = changes (axis) ? new_table (graph, PL_BOOL, axis->output, 1) : NULL;

  if (!outside)
    return y;
  for (gint64 row = 0; row < axis->output; row++)
    pl_value_set_int (outside, row, is_extrapolated (resize, axis, source_of (resize, axis, row)));
  return PL_MAKE (
      graph, "Where", pl_make_along_axis (graph, pl_make_value (graph, outside), i, node->type->rank),
      pl_make_scalar (graph, node->type->dtype, pl_node_get_float (node, "extrapolation_value", 0)), y);
}

static const PlNode *
resize_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *x = pl_graph_operand (graph, node, 0);
  Resize resize;

  if (!read_resize (graph, node, &resize))
    return NULL;
  if (pl_type_count (node->type) == 0)
    return pl_make_value (graph, pl_value_new (node->type, NULL));
  x = resize.mode == NEAREST ? pick_nearest (graph, &resize, x) : interpolate (graph, &resize, x);
  for (int i = 0; resize.transform == CROP && i < node->type->rank; i++)
    x = extrapolate (graph, node, &resize, x, i);
  return x;
}

static double
resize_flops (PlGraph *graph, const PlNode *node)
{
  double count = (double) pl_type_count (node->type), taps = 0;
  Resize resize;

  if (count == 0 || !read_resize (graph, node, &resize) || resize.mode == NEAREST)
    return 0;
  for (int i = 0; i < node->type->rank; i++)
    taps += changes (&resize.axes[i]) ? (double) count_taps (&resize, &resize.axes[i]) : 0;
  return 2 * taps * count;
}

const PlOpDef pl_resize_ops[] = {
  { "Resize", N_ ("Scales an image, by the nearest pixel or by interpolation."), 1, 4, PL_WHOLE,
    PL_SYMBOLIC | PL_VERSIONED, resize_infer, .expand = resize_expand, .static_operands = ~PL_OPERAND (0),
    .flops = resize_flops },
  { "Upsample", N_ ("The older form of Resize."), 1, 2, PL_WHOLE, PL_SYMBOLIC, resize_infer,
    .expand = resize_expand, .static_operands = PL_OPERAND (1), .flops = resize_flops },
  { NULL },
};
