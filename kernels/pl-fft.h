/* The discrete Fourier transform of any length, in O(n log n). */
#pragma once

#include <stdint.h>

typedef struct
{
  double re;
  double im;
} PlComplex;

typedef struct PlFft PlFft;

/* @length is from 1 to 2³¹. NULL without memory. */
PlFft *pl_fft_new (int64_t length);
void pl_fft_free (PlFft *self);
/* Replaces each element k of @data by the sum over j of data[j] × exp (−2πi × j × k / length). */
void pl_fft_run (PlFft *self, PlComplex *data);
