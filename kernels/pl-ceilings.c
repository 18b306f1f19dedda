#include "kernels/pl-ceilings.h"

#include <math.h>

/* More than a multiply-add's latency times the number that start in each cycle. */
#define CHAINS 12
#define STREAMS 4
#define CACHE_LINE 64
#define PREFETCH_DISTANCE 4096
#define SHARE_UNIT 1024
#define N_MEMORY_LOOPS 3

/* Short, so that some trials escape whatever else the machine is doing. */
#define STEPS_IN_TRIAL 100000
#define BYTES_IN_TRIAL ((size_t) 16 << 20)
#define COMPUTE_MS 25
#define MEMORY_MS 3
#define FEWEST_TRIALS 3

/* Keeps the compiler from removing the work that made a value, and from moving it out of its register. */
#if defined(__x86_64__)
#define KEEP(value) __asm__ volatile ("" : "+v"(value))
#elif defined(__aarch64__)
#define KEEP(value) __asm__ volatile ("" : "+w"(value))
#else
#define KEEP(value) __asm__ volatile ("" : "+m"(value))
#endif

typedef struct
{
  int64_t repeats;
  float factor;
  char *memory;
  size_t share; /* of each thread */
} Trial;

typedef struct
{
  int width;
  PlNestFunc multiply_floats, multiply_pairs, move[N_MEMORY_LOOPS];
} Loops;

#if defined(__x86_64__)
#include <immintrin.h>

#define NAME(name) name##_avx512
#define TARGET __attribute__ ((target ("avx512f,avx512bw")))
#define WIDTH 64
#define MULTIPLY_PAIRS _mm512_madd_epi16
#include "kernels/pl-ceilings.inc"

#define NAME(name) name##_avx2
#define TARGET __attribute__ ((target ("avx2,fma")))
#define WIDTH 32
#define MULTIPLY_PAIRS _mm256_madd_epi16
#include "kernels/pl-ceilings.inc"

#define MULTIPLY_PAIRS _mm_madd_epi16
#else
typedef unsigned short Halves __attribute__ ((vector_size (16)));
#define MULTIPLY_PAIRS(a, b) ((Bits_base) ((Halves) (a) * (Halves) (b)))
#endif

#define NAME(name) name##_base
#define TARGET
#define WIDTH 16
#include "kernels/pl-ceilings.inc"

static const Loops *
choose_loops (void)
{
#if defined(__x86_64__)
  if (__builtin_cpu_supports ("avx512bw"))
    return &loops_avx512;
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma"))
    return &loops_avx2;
#endif
  return &loops_base;
}

/* @amount is what each thread does in one repeat. */
static double
find_best_rate (PlPool *pool, PlNestFunc loop, Trial *trial, double amount, double budget_ms)
{
  int n_threads = pl_pool_get_n_threads (pool);
  double first = pl_now (), best = INFINITY;

  for (int i = 0; i < FEWEST_TRIALS || pl_now () - first < budget_ms; i++)
    {
      double start = pl_now ();

      pl_pool_run (pool, loop, (void *[]) { trial }, n_threads, NULL);
      best = fmin (best, pl_now () - start);
    }
  return amount * (double) trial->repeats * n_threads / best / 1e6;
}

double
pl_measure_gflops (PlPool *pool, bool in_pairs)
{
  const Loops *loops = choose_loops ();
  double multiplications = (double) CHAINS * loops->width / (in_pairs ? 2 : 4);

  return find_best_rate (pool, in_pairs ? loops->multiply_pairs : loops->multiply_floats,
                         &(Trial) { STEPS_IN_TRIAL, 0.5F }, 2 * multiplications, COMPUTE_MS);
}

double
pl_measure_gbs (PlPool *pool, void *memory, size_t size)
{
  size_t share = size / (size_t) pl_pool_get_n_threads (pool) / SHARE_UNIT * SHARE_UNIT;
  Trial trial = { share ? (int64_t) (BYTES_IN_TRIAL / share) + 1 : 0, 0, memory, share };
  double best = 0;

  for (int i = 0; share && i < N_MEMORY_LOOPS; i++)
    best = fmax (best, find_best_rate (pool, choose_loops ()->move[i], &trial, (double) share, MEMORY_MS));
  return best;
}
