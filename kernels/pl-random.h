/* Random numbers without state: number @index of a stream is a hash of the two. */
#pragma once

#include <stdint.h>

uint64_t pl_random_bits (uint64_t stream, uint64_t index);
/* From 0 up to 1, in steps of 2⁻²⁴, so that it stays below 1 as an f32. */
double pl_random_uniform (uint64_t stream, uint64_t index);
double pl_random_normal (uint64_t stream, uint64_t index);

/* Turns log-probabilities, which need not be normalized, into the running sum of their weights. */
void pl_accumulate_logits (double *logits, int64_t count);
/* The class whose share of those @sums holds @uniform. */
int64_t pl_pick_class (const double *sums, int64_t count, double uniform);
