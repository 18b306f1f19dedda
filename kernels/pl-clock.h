#pragma once

#include <time.h>

typedef struct
{
  double begin, end;
} PlInterval;

/* In milliseconds, from some fixed moment. */
static inline double
pl_now (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}
