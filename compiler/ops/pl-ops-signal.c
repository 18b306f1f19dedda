/* Fourier transforms, and the windows and filter banks that go with them. */
#include "compiler/ops/pl-families.h"
#include "core/pl-error.h"
#include "kernels/pl-fft.h"

#define MEL_BREAK_HERTZ 700

/* An operand that holds one size from @least on. @size stays as it is if the operand is absent. */
static gboolean
read_size (PlGraph *graph, const PlNode *node, guint operand, gint64 least, PlDim *size)
{
  const PlNode *value = pl_graph_operand (graph, node, operand);
  PlInts given;

  if (!value)
    return TRUE;
  if (pl_dims_clash (pl_type_count (value->type), 1))
    return pl_reject_operand (graph, node, operand) != NULL;
  *size = PL_DIM_UNKNOWN;
  if (!pl_elements_of (graph, value, &given))
    return TRUE;
  if (pl_element_is_number (given.at[0]) && (given.at[0] < least || given.at[0] > G_MAXINT32))
    return pl_reject (
               graph,
               _ ("Its input %u is %ld, but must be from %ld to %d. Correct it or export the model again."),
               operand, (long) given.at[0], (long) least, G_MAXINT32)
           != NULL;
  *size = pl_dim_from_element (given.at[0]);
  return TRUE;
}

/* The spectrum of a real signal is symmetric, so this many bins say all. */
static PlDim
one_side_of (PlDim length)
{
  return length >= 0 ? length / 2 + 1 : PL_DIM_UNKNOWN;
}

/* Floats whose last axis has a real part, and maybe an imaginary one. */
static gboolean
check_signal (PlGraph *graph, const PlNode *node, PlDim n_parts)
{
  return (pl_dtype_is_float (pl_operand_type (graph, node, 0)->dtype) && n_parts != 0 && n_parts <= 2)
         || pl_reject_operand (graph, node, 0);
}

/* ---- DFT ---- */

static gint64
default_axis (const PlNode *node)
{
  return pl_opset (node) < 20 ? pl_node_get_int (node, "axis", 1) : -2;
}

/* From one side of a spectrum back to a real signal. */
static gboolean
gives_real_signal (const PlNode *node)
{
  return pl_node_get_int (node, "inverse", 0) && pl_node_get_int (node, "onesided", 0);
}

static PlDim
default_length (const PlNode *node, PlDim size)
{
  return !gives_real_signal (node) ? size : size >= 0 ? 2 * MAX (size - 1, 0) : PL_DIM_UNKNOWN;
}

static const PlType *
dft_infer (PlGraph *graph, const PlNode *node)
{
  PlType result = *pl_infer_same (graph, node);
  int last = result.rank - 1;
  PlDim length;
  PlInts axis;

  if (!pl_check_rank (graph, node, 0, 2, PL_MAX_RANK) || !check_signal (graph, node, result.dims[last]))
    return NULL;
  result.dims[last] = gives_real_signal (node) ? 1 : 2;
  if (!pl_static_ints (graph, node, 2, NULL, &axis))
    {
      for (int i = 0; i < last; i++)
        result.dims[i] = PL_DIM_UNKNOWN;
      return pl_type_with_dtype (&result, result.dtype);
    }
  if (axis.n == 0)
    axis.at[0] = default_axis (node);
  if (!pl_check_axis (graph, axis.at, result.rank))
    return NULL;
  if (axis.n > 1 || axis.at[0] == last)
    return pl_reject_attribute (graph, "axis");
  length = default_length (node, pl_operand_type (graph, node, 0)->dims[axis.at[0]]);
  if (!read_size (graph, node, 1, 1, &length))
    return NULL;
  if (length == 0 || length > G_MAXINT32)
    return pl_reject_operand (graph, node, 0);
  result.dims[axis.at[0]] =
      pl_node_get_int (node, "onesided", 0) && !gives_real_signal (node) ? one_side_of (length) : length;
  return pl_type_with_dtype (&result, result.dtype);
}

/* The signals of a tensor [outer…, size, inner…, parts], numbered over the outer and inner axes. */
typedef struct
{
  PlValue *value;
  gint64 size;
  gint64 n_inner;
  gint64 n_parts;
} Signals;

static Signals
signals_of (PlValue *value, int axis)
{
  const PlType *type = value->type;

  return (Signals) { value, type->dims[axis], pl_dim_product (type->dims + axis + 1, type->rank - axis - 2),
                     type->dims[type->rank - 1] };
}

static gint64
start_of (const Signals *signals, gint64 signal)
{
  return (signal / signals->n_inner * signals->size * signals->n_inner + signal % signals->n_inner)
         * signals->n_parts;
}

/* Cut or padded to @length, with imaginary parts times @sign. */
static void
load_signal (const Signals *in, gint64 signal, double sign, PlComplex *data, gint64 length)
{
  gint64 at = start_of (in, signal);

  for (gint64 k = 0; k < length; k++, at += in->n_inner * in->n_parts)
    data[k] = k < in->size
                  ? (PlComplex) { pl_value_get_float (in->value, at),
                                  in->n_parts == 2 ? sign * pl_value_get_float (in->value, at + 1) : 0 }
                  : (PlComplex) { 0, 0 };
}

static void
store_signal (const Signals *out, gint64 signal, PlComplex factors, const PlComplex *data)
{
  gint64 at = start_of (out, signal);

  for (gint64 k = 0; k < out->size; k++, at += out->n_inner * out->n_parts)
    {
      pl_value_set_float (out->value, at, data[k].re * factors.re);
      if (out->n_parts == 2)
        pl_value_set_float (out->value, at + 1, data[k].im * factors.im);
    }
}

/* The inverse is the same transform between two conjugations. */
static void
transform_signals (const PlNode *node, PlFft *fft, const Signals *in, const Signals *out, PlComplex *data,
                   gint64 length)
{
  gboolean inverse = pl_node_get_int (node, "inverse", 0) != 0, mirrors = gives_real_signal (node);
  double sign = inverse ? -1 : 1, scale = inverse ? 1 / (double) length : 1;
  gint64 n_signals = pl_type_count (node->type) / out->size / out->n_parts;

  for (gint64 signal = 0; signal < n_signals; signal++)
    {
      load_signal (in, signal, sign, data, length);
      for (gint64 k = one_side_of (length); mirrors && k < length; k++)
        data[k] = (PlComplex) { data[length - k].re, -data[length - k].im };
      pl_fft_run (fft, data);
      store_signal (out, signal, (PlComplex) { scale, sign * scale }, data);
    }
}

static PlValue *
dft_run (const PlNode *node, PlValue *const *operands, GError **error)
{
  gint64 named = operands[2] && pl_type_count (operands[2]->type) ? pl_value_get_int (operands[2], 0)
                                                                  : default_axis (node);
  int axis = (int) (named < 0 ? named + node->type->rank : named);
  Signals in = signals_of (operands[0], axis), out;
  gint64 length = operands[1] ? pl_value_get_int (operands[1], 0) : default_length (node, in.size);
  g_autoptr (PlValue) result = pl_value_new (node->type, error);
  g_autoptr (PlValue) data =
      result ? pl_value_new (pl_type_tensor (PL_F64, 2, (PlDim[]) { length, 2 }), error) : NULL;
  PlFft *fft = data ? pl_fft_new (length) : NULL;

  if (data && !fft)
    g_set_error (error, PL_ERROR, PL_ERROR_INPUT,
                 _ ("There is not enough memory for a transform of length %ld. Use a shorter signal."),
                 (long) length);
  if (!fft)
    return NULL;
  out = signals_of (result, axis);
  transform_signals (node, fft, &in, &out, data->data, length);
  pl_fft_free (fft);
  return g_steal_pointer (&result);
}

/* The customary 5 n log₂ n for each signal of @axis. */
static double
transform_flops (const PlType *result, int axis)
{
  return 2.5 * (double) pl_type_count (result) * log2 ((double) MAX (result->dims[axis], 2));
}

static double
dft_flops (PlGraph *graph, const PlNode *node)
{
  PlInts named;
  gint64 axis = pl_static_ints (graph, node, 2, NULL, &named) && named.n ? named.at[0] : default_axis (node);

  return transform_flops (node->type, (int) (axis < 0 ? axis + node->type->rank : axis));
}

/* ---- STFT ---- */

/* [batch, frame, position, part]. Exporters also write signals without the axis of parts. */
static const PlType *
frames_type (const PlType *signal, PlDim step, PlDim length)
{
  PlDim count = signal->dims[1] >= 0 && step > 0 && length >= 0 ? (signal->dims[1] - length) / step + 1
                                                                : PL_DIM_UNKNOWN;

  return pl_type_tensor (
      signal->dtype, 4,
      (PlDim[]) { signal->dims[0], count, length, signal->rank == 3 ? signal->dims[2] : 1 });
}

static gboolean
read_framing (PlGraph *graph, const PlNode *node, PlDim *step, PlDim *length)
{
  const PlType *signal = pl_operand_type (graph, node, 0), *window = pl_operand_type (graph, node, 2);

  if (!pl_check_rank (graph, node, 0, 2, 3) || !pl_check_rank (graph, node, 2, 1, 1)
      || !pl_check_same_dtype (graph, node, 0, 2)
      || !check_signal (graph, node, signal->rank == 3 ? signal->dims[2] : 1))
    return FALSE;
  *length = window ? window->dims[0] : signal->dims[1];
  if (!read_size (graph, node, 1, 1, step) || !read_size (graph, node, 3, 1, length))
    return FALSE;
  if (window && pl_dims_clash (window->dims[0], *length))
    return pl_reject_operand (graph, node, 2) != NULL;
  if (*length == 0 || (signal->dims[1] >= 0 && signal->dims[1] < *length))
    return pl_reject (graph, _ ("Its signal, %s, holds no whole frame of length %ld. Use a longer signal."),
                      signal->text, (long) *length)
           != NULL;
  return TRUE;
}

static const PlType *
stft_infer (PlGraph *graph, const PlNode *node)
{
  PlDim step = 1, length;
  PlType result;

  if (!read_framing (graph, node, &step, &length))
    return NULL;
  result = *frames_type (pl_operand_type (graph, node, 0), step, length);
  result.dims[2] = pl_node_get_int (node, "onesided", 1) ? one_side_of (length) : length;
  result.dims[3] = 2;
  return pl_type_with_dtype (&result, result.dtype);
}

static const PlNode *
stft_expand (PlGraph *graph, const PlNode *node)
{
  const PlNode *window = pl_graph_operand (graph, node, 2), *frames;
  PlDim step = 1, length;

  if (!read_framing (graph, node, &step, &length))
    return NULL;
  frames = PL_MAKE_WITH (graph, "Frames", PL_ATTRS (PL_INT ("step", step), PL_INT ("length", length)),
                         pl_graph_operand (graph, node, 0));
  if (window)
    frames = PL_MAKE (graph, "Mul", frames, pl_make_along_axis (graph, window, 2, 4));
  return PL_MAKE_WITH (graph, "DFT", PL_ATTRS (PL_INT ("onesided", pl_node_get_int (node, "onesided", 1))),
                       frames);
}

static double
stft_flops (PlGraph *graph, const PlNode *node)
{
  return transform_flops (node->type, 2);
}

static const PlType *
frames_infer (PlGraph *graph, const PlNode *node)
{
  return frames_type (pl_operand_type (graph, node, 0), pl_node_get_int (node, "step", 1),
                      pl_node_get_int (node, "length", 1));
}

static const PlNode *
frames_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlNode *time =
      pl_add (b, pl_scale (b, index->at[1], pl_node_get_int (node, "step", 1), 0), index->at[2]);

  return pl_read (b, node, 0,
                  &(PlIndex) { pl_read_type (b, node, 0)->rank, { index->at[0], time, index->at[3] } });
}

/* ---- Windows and filter banks ---- */

enum
{
  HANN,
  HAMMING,
  BLACKMAN
};

static const PlType *
window_infer (PlGraph *graph, const PlNode *node)
{
  PlDtype dtype = pl_dtype_attribute (graph, node, "output_datatype", PL_F32);
  PlDim size = 0;

  return read_size (graph, node, 0, 0, &size) ? pl_type_tensor (dtype, 1, &size) : NULL;
}

static const PlNode *
window_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  static const double harmonics[][3] = {
    [HANN] = { 0.5, -0.5 }, [HAMMING] = { 25. / 46, -21. / 46 }, [BLACKMAN] = { 0.42, -0.5, 0.08 }
  };
  const double *amplitudes = harmonics[pl_variant (node)];
  gint64 period = MAX (node->type->dims[0] - (pl_node_get_int (node, "periodic", 1) ? 0 : 1), 1);
  const PlNode *position = pl_cast (b, index->at[0], PL_F64), *sum = pl_literal (b, PL_F64, amplitudes[0]);

  for (int i = 1; i < 3 && amplitudes[i] != 0; i++)
    {
      const PlNode *wave =
          pl_unary (b, PL_COS, pl_with_number (b, PL_MUL, position, 2 * G_PI * i / (double) period));

      sum = pl_add (b, sum, pl_with_number (b, PL_MUL, wave, amplitudes[i]));
    }
  return sum;
}

static const PlType *
mel_infer (PlGraph *graph, const PlNode *node)
{
  PlDtype dtype = pl_dtype_attribute (graph, node, "output_datatype", PL_F32);
  PlDim n_bands = 0, length = 0;

  for (guint i = 2; i < 5; i++)
    if (!pl_check_vector (graph, node, i, 1))
      return NULL;
  if (!read_size (graph, node, 0, 0, &n_bands) || !read_size (graph, node, 1, 1, &length))
    return NULL;
  return pl_type_tensor (dtype, 2, (PlDim[]) { one_side_of (length), n_bands });
}

static const PlNode *
read_double (PlBuilder *b, const PlNode *node, guint operand)
{
  return pl_cast (b, pl_read_flat (b, node, operand, pl_int (b, 0)), PL_F64);
}

/* The bin of edge number @edge. Equal steps on the mel scale are equal ratios of the frequency plus 700 Hz.
 */
static const PlNode *
mel_edge (PlBuilder *b, const PlNode *node, const PlNode *edge)
{
  const PlNode *low = pl_with_number (b, PL_ADD, read_double (b, node, 3), MEL_BREAK_HERTZ);
  const PlNode *high = pl_with_number (b, PL_ADD, read_double (b, node, 4), MEL_BREAK_HERTZ);
  const PlNode *share =
      pl_with_number (b, PL_DIV, pl_cast (b, edge, PL_F64), (double) node->type->dims[1] + 2);
  const PlNode *hertz = pl_with_number (
      b, PL_SUB, pl_mul (b, low, pl_binary (b, PL_POW, pl_div (b, high, low), share)), MEL_BREAK_HERTZ);
  PlDim length = 0;

  read_size (b->graph, node, 1, 1, &length);
  hertz = pl_with_number (b, PL_MUL, hertz, (double) length + 1);
  return pl_unary (b, PL_FLOOR, pl_div (b, hertz, read_double (b, node, 2)));
}

/* A triangle for each band, from the edge before its peak to the edge after. */
static const PlNode *
mel_element (PlBuilder *b, const PlNode *node, const PlIndex *index)
{
  const PlNode *bin = pl_cast (b, index->at[0], PL_F64), *edges[3], *foot, *height;

  for (int i = 0; i < 3; i++)
    edges[i] = mel_edge (b, node, pl_scale (b, index->at[1], 1, i));
  foot = pl_select (b, pl_lt (b, bin, edges[1]), edges[0], edges[2]);
  height = pl_div (b, pl_sub (b, bin, foot), pl_sub (b, edges[1], foot));
  height =
      pl_select (b, pl_and (b, pl_lt (b, edges[0], bin), pl_lt (b, bin, edges[2])), height, pl_int (b, 0));
  return pl_select (b, pl_eq (b, bin, edges[1]), pl_number (b, bin, 1), height);
}

#define WINDOW(name, description, kind)                                                                      \
  { name,                                                                                                    \
    description,                                                                                             \
    1,                                                                                                       \
    1,                                                                                                       \
    PL_GATHERING,                                                                                            \
    PL_SYMBOLIC,                                                                                             \
    window_infer,                                                                                            \
    window_element,                                                                                          \
    .static_operands = PL_OPERAND (0),                                                                       \
    .variant = (kind) }

const PlOpDef pl_signal_ops[] = {
  { "DFT", N_ ("The discrete Fourier transform along an axis, or its inverse."), 1, 3, PL_WHOLE,
    PL_SYMBOLIC | PL_VERSIONED, dft_infer, .run = dft_run, .static_operands = PL_OPERAND (1) | PL_OPERAND (2),
    .flops = dft_flops },
  { "STFT", N_ ("The Fourier transform of each short frame of a signal."), 2, 4, PL_WHOLE, PL_SYMBOLIC,
    stft_infer, .expand = stft_expand, .static_operands = PL_OPERAND (1) | PL_OPERAND (3),
    .flops = stft_flops },
  { "Frames", N_ ("Cuts a signal into frames, which may overlap."), 1, 1, PL_GATHERING, PL_INTERNAL,
    frames_infer, frames_element },
  WINDOW ("HannWindow", N_ ("A raised cosine that falls to 0 at its ends."), HANN),
  WINDOW ("HammingWindow", N_ ("A raised cosine that stays a little above 0 at its ends."), HAMMING),
  WINDOW ("BlackmanWindow", N_ ("A window of two cosines, with low side lobes."), BLACKMAN),
  { "MelWeightMatrix", N_ ("Triangular filters that turn a spectrum into bands on the mel scale."), 5, 5,
    PL_GATHERING, PL_SYMBOLIC, mel_infer, mel_element, .static_operands = PL_OPERAND (0) | PL_OPERAND (1) },
  { NULL },
};
