#include "kernels/pl-roi.h"

#include <math.h>
#include <stdlib.h>

/* Coordinates are cut off here, so that they fit integers. */
#define FARTHEST 0x1p40

/* A place between two pixels of an axis. Outside the image both weights are 0. */
typedef struct
{
  int64_t pixels[2];
  double weights[2];
} Sample;

typedef struct
{
  int64_t count; /* in a bin */
  int64_t kept;  /* of those: no more than can touch the image */
  Sample *samples;
} Axis;

static inline double
get (bool wide, const void *data, int64_t index)
{
  return wide ? ((const double *) data)[index] : ((const float *) data)[index];
}

static inline void
put (bool wide, void *data, int64_t index, double value)
{
  if (wide)
    ((double *) data)[index] = value;
  else
    ((float *) data)[index] = (float) value;
}

/* Sizes are rounded up or down to whole numbers later, so they must have the tensors' own precision. */
static double
rounded (const PlRoiPooling *pooling, double x)
{
  return pooling->wide ? x : (float) x;
}

/* NaN becomes @low. */
static double
clamp (double x, double low, double high)
{
  return fmin (fmax (x, low), high);
}

static double
to_pixels (const PlRoiPooling *pooling, double x)
{
  return clamp (rounded (pooling, x * pooling->scale), -FARTHEST, FARTHEST);
}

static Sample
sample_at (double x, int64_t size)
{
  double inside = clamp (x, 0, (double) size - 1), past = inside - floor (inside);
  int64_t pixel = (int64_t) inside;

  if (x < -1 || x > (double) size)
    return (Sample) { { 0, 0 }, { 0, 0 } };
  return (Sample) { { pixel, pixel + 1 < size ? pixel + 1 : pixel }, { 1 - past, past } };
}

static Axis
place_samples (const PlRoiPooling *pooling, int i, double from, double to)
{
  double shift = pooling->half_pixel ? 0.5 : 0, start = rounded (pooling, to_pixels (pooling, from) - shift);
  double length = rounded (pooling, rounded (pooling, to_pixels (pooling, to) - shift) - start);
  double bin =
      rounded (pooling, (pooling->half_pixel ? length : fmax (length, 1)) / (double) pooling->bins[i]);
  Axis axis = { pooling->samples ? pooling->samples : (int64_t) fmax (ceil (bin), 0) };
  /* Samples whose number follows the bin are over half a pixel apart. */
  int64_t most_kept = pooling->samples ? pooling->samples : 2 * pooling->size[i] + 8;
  double step = bin / fmax ((double) axis.count, 1);

  axis.kept = axis.count < most_kept ? axis.count : most_kept;
  axis.samples = calloc ((size_t) pooling->bins[i], (size_t) (axis.kept + 1) * sizeof (Sample));
  for (int64_t k = 0; axis.samples && k < pooling->bins[i]; k++)
    {
      double corner = start + (double) k * bin;
      double skipped = axis.kept < axis.count
                           ? clamp (floor ((-2 - corner) / step), 0, (double) (axis.count - axis.kept))
                           : 0;

      for (int64_t s = 0; s < axis.kept; s++)
        axis.samples[k * axis.kept + s] =
            sample_at (corner + (skipped + (double) s + 0.5) * step, pooling->size[i]);
    }
  return axis;
}

/* As ONNX has it, the largest is that of the four weighted pixels of any sample. */
static inline double
pool_bin (const PlRoiPooling *pooling, const void *image, int64_t plane, const Axis axes[2],
          const Sample *rows, const Sample *columns)
{
  double sum = 0, largest = -INFINITY;

  if (axes[0].count == 0 || axes[1].count == 0)
    return 0;
  for (const Sample *y = rows; y < rows + axes[0].kept; y++)
    for (const Sample *x = columns; x < columns + axes[1].kept; x++)
      {
        int64_t above = plane + y->pixels[0] * pooling->size[1],
                below = plane + y->pixels[1] * pooling->size[1];
        double parts[] = { y->weights[0] * x->weights[0] * get (pooling->wide, image, above + x->pixels[0]),
                           y->weights[0] * x->weights[1] * get (pooling->wide, image, above + x->pixels[1]),
                           y->weights[1] * x->weights[0] * get (pooling->wide, image, below + x->pixels[0]),
                           y->weights[1] * x->weights[1] * get (pooling->wide, image, below + x->pixels[1]) };

        sum += (parts[0] + parts[1]) + (parts[2] + parts[3]);
        for (int i = 0; pooling->largest && i < 4; i++)
          largest = parts[i] > largest ? parts[i] : largest;
      }
  return pooling->largest ? largest : sum / ((double) axes[0].count * (double) axes[1].count);
}

bool
pl_roi_align (const PlRoiPooling *pooling, const void *image, const double box[4], void *result)
{
  Axis axes[] = { place_samples (pooling, 0, box[1], box[3]), place_samples (pooling, 1, box[0], box[2]) };
  bool placed = axes[0].samples && axes[1].samples;
  int64_t next = 0;

  for (int64_t c = 0; placed && c < pooling->channels; c++)
    for (int64_t y = 0; y < pooling->bins[0]; y++)
      for (int64_t x = 0; x < pooling->bins[1]; x++)
        put (pooling->wide, result, next++,
             pool_bin (pooling, image, c * pooling->size[0] * pooling->size[1], axes,
                       axes[0].samples + y * axes[0].kept, axes[1].samples + x * axes[1].kept));
  free (axes[0].samples);
  free (axes[1].samples);
  return placed;
}

/* The pixels of an axis that a bin covers. */
typedef struct
{
  int64_t first;
  int64_t end;
} Span;

static Span *
place_bins (const PlRoiPooling *pooling, int i, double from, double to)
{
  double start = round (to_pixels (pooling, from)), size = (double) pooling->size[i];
  double bin =
      rounded (pooling, fmax (round (to_pixels (pooling, to)) - start + 1, 1) / (double) pooling->bins[i]);
  Span *spans = calloc ((size_t) pooling->bins[i], sizeof *spans);

  for (int64_t k = 0; spans && k < pooling->bins[i]; k++)
    spans[k] = (Span) { (int64_t) clamp (start + floor (rounded (pooling, (double) k * bin)), 0, size),
                        (int64_t) clamp (start + ceil (rounded (pooling, (double) (k + 1) * bin)), 0, size) };
  return spans;
}

static double
largest_in (const PlRoiPooling *pooling, const void *image, int64_t channel, Span rows, Span columns)
{
  double largest = rows.first < rows.end && columns.first < columns.end ? -INFINITY : 0;

  for (int64_t y = rows.first; y < rows.end; y++)
    for (int64_t x = columns.first; x < columns.end; x++)
      {
        double pixel = get (pooling->wide, image, (channel * pooling->size[0] + y) * pooling->size[1] + x);

        largest = pixel > largest ? pixel : largest;
      }
  return largest;
}

bool
pl_roi_max_pool (const PlRoiPooling *pooling, const void *image, const double box[4], void *result)
{
  Span *rows = place_bins (pooling, 0, box[1], box[3]), *columns = place_bins (pooling, 1, box[0], box[2]);
  bool placed = rows && columns;
  int64_t next = 0;

  for (int64_t c = 0; placed && c < pooling->channels; c++)
    for (int64_t y = 0; y < pooling->bins[0]; y++)
      for (int64_t x = 0; x < pooling->bins[1]; x++)
        put (pooling->wide, result, next++, largest_in (pooling, image, c, rows[y], columns[x]));
  free (rows);
  free (columns);
  return placed;
}
