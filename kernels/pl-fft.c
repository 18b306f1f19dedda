/* Stockham's algorithm, one prime factor at a time. A length with a large factor becomes a convolution whose
 * length is a power of two, after Bluestein. */
#include "kernels/pl-fft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_RADIX 31

struct PlFft
{
  int64_t length;
  int64_t size;     /* of the transforms that are computed: the length, or that of the convolution */
  PlComplex *roots; /* of unity */
  PlComplex *scratch;

  /* For the convolution only. */
  PlComplex *chirp;
  PlComplex *filter; /* transformed */
  PlComplex *padded;
};

static inline PlComplex
times (PlComplex a, PlComplex b)
{
  return (PlComplex) { a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };
}

static inline PlComplex
plus (PlComplex a, PlComplex b)
{
  return (PlComplex) { a.re + b.re, a.im + b.im };
}

static inline PlComplex
conjugate (PlComplex a)
{
  return (PlComplex) { a.re, -a.im };
}

/* exp (−2πi × @k / @n), exact on the axes. */
static PlComplex
root_of_unity (int64_t k, int64_t n)
{
  double angle = M_PI_2 * (double) (4 * k % n) / (double) n;
  PlComplex root = { cos (angle), -sin (angle) };

  for (int64_t quarter = 0; quarter < 4 * k / n; quarter++)
    root = (PlComplex) { root.im, -root.re };
  return root;
}

static void
split_in_two (const PlFft *self, int64_t stride, const PlComplex *from, PlComplex *to)
{
  int64_t half = self->size / 2;

  for (int64_t j = 0; j < half; j += stride)
    for (int64_t q = 0; q < stride; q++)
      {
        PlComplex a = from[j + q], b = from[j + q + half];

        to[2 * j + q] = plus (a, b);
        to[2 * j + q + stride] = times ((PlComplex) { a.re - b.re, a.im - b.im }, self->roots[j]);
      }
}

/* Turns @stride interleaved transforms into @radix times as many shorter ones. */
static void
split (const PlFft *self, int radix, int64_t stride, const PlComplex *from, PlComplex *to)
{
  int64_t part = self->size / radix;

  for (int k = 0; k < radix; k++)
    {
      PlComplex factors[LARGEST_RADIX];

      for (int r = 1; r < radix; r++)
        factors[r] = self->roots[r * k % radix * part];
      for (int64_t j = 0; j < part; j += stride)
        for (int64_t q = 0; q < stride; q++)
          {
            PlComplex sum = from[j + q];

            for (int r = 1; r < radix; r++)
              sum = plus (sum, times (from[j + q + r * part], factors[r]));
            to[radix * j + k * stride + q] = times (sum, self->roots[j * k]);
          }
    }
}

static void
transform (PlFft *self, PlComplex *data)
{
  PlComplex *from = data;
  int radix = 2;

  for (int64_t stride = 1; stride < self->size; stride *= radix)
    {
      PlComplex *to = from == data ? self->scratch : data;

      while (self->size / stride % radix)
        radix++;
      if (radix == 2)
        split_in_two (self, stride, from, to);
      else
        split (self, radix, stride, from, to);
      from = to;
    }
  if (from != data)
    memcpy (data, from, (size_t) self->size * sizeof *data);
}

static int64_t
choose_size (int64_t length)
{
  int64_t rest = length, size = 1;

  for (int radix = 2; radix <= LARGEST_RADIX; radix++)
    while (rest % radix == 0)
      rest /= radix;
  while (size < 2 * length - 1)
    size *= 2;
  return rest == 1 ? length : size;
}

static void
prepare_convolution (PlFft *self)
{
  self->chirp = self->scratch + self->size;
  self->filter = self->chirp + self->size;
  self->padded = self->filter + self->size;
  for (int64_t k = 0; k < self->length; k++)
    {
      self->chirp[k] = root_of_unity (k * k % (2 * self->length), 2 * self->length);
      self->filter[k] = self->filter[k ? self->size - k : 0] =
          times (conjugate (self->chirp[k]), (PlComplex) { 1 / (double) self->size, 0 });
    }
  transform (self, self->filter);
}

PlFft *
pl_fft_new (int64_t length)
{
  int64_t size = choose_size (length);
  PlFft *self = calloc (1, sizeof *self + (size_t) size * (size == length ? 2 : 5) * sizeof (PlComplex));

  if (!self)
    return NULL;
  *self = (PlFft) { length, size, (PlComplex *) (self + 1) };
  self->scratch = self->roots + size;
  for (int64_t k = 0; k < size; k++)
    self->roots[k] = root_of_unity (k, size);
  if (size != length)
    prepare_convolution (self);
  return self;
}

void
pl_fft_free (PlFft *self)
{
  free (self);
}

void
pl_fft_run (PlFft *self, PlComplex *data)
{
  if (!self->chirp)
    {
      transform (self, data);
      return;
    }
  for (int64_t k = 0; k < self->size; k++)
    self->padded[k] = k < self->length ? times (data[k], self->chirp[k]) : (PlComplex) { 0, 0 };
  transform (self, self->padded);

  /* Between two conjugations, the transform is its own inverse. */
  for (int64_t k = 0; k < self->size; k++)
    self->padded[k] = conjugate (times (self->padded[k], self->filter[k]));
  transform (self, self->padded);
  for (int64_t k = 0; k < self->length; k++)
    data[k] = times (conjugate (self->padded[k]), self->chirp[k]);
}
