#include "kernels/pl-pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define CACHE_LINE 64
#define CHUNKS_PER_THREAD 12
/* About a millisecond: longer than the gap between two kernels, much shorter than that between two users'
 * runs. */
#define SPINS_BEFORE_SLEEP 30000
#define SPINS_BETWEEN_YIELDS 2000

typedef struct
{
  PlInterval *intervals;
  size_t count;
} Recording;

/* Each thread starts on a contiguous share, so that it finds in its cache what it wrote in the last kernel,
 * and then helps with the others' shares. */
typedef struct
{
  _Alignas (CACHE_LINE) _Atomic int64_t next;
  int64_t end;
  PlPool *pool;
  pthread_t thread;
  _Alignas (CACHE_LINE) Recording work;
} Share;

struct PlPool
{
  /* Odd while a job is open. A thread that arrives after it has closed is not waited for. */
  _Alignas (CACHE_LINE) atomic_uint generation;
  PlNestFunc function;
  void *const *buffers;
  PlFault *fault;
  int64_t chunk;
  int n_threads;
  bool recording;
  atomic_bool stopping;

  _Alignas (CACHE_LINE) atomic_int n_working;
  atomic_int n_sleeping;
  pthread_mutex_t lock;
  pthread_cond_t wake;
  _Alignas (CACHE_LINE) Recording jobs;
  Share shares[];
};

static void
spin (unsigned count)
{
  /* With more threads than cores, the one that is waited for needs this core. */
  if (count % SPINS_BETWEEN_YIELDS == SPINS_BETWEEN_YIELDS - 1)
    sched_yield ();
#if defined(__x86_64__)
  __builtin_ia32_pause ();
#elif defined(__aarch64__)
  __asm__ volatile ("yield");
#endif
}

static void
record (Recording *recording, double begin)
{
  recording->intervals[recording->count++] = (PlInterval) { begin, pl_now () };
}

static void
work (PlPool *self, int own)
{
  double start = self->recording ? pl_now () : 0;

  for (int i = 0; i < self->n_threads; i++)
    {
      Share *share = &self->shares[(own + i) % self->n_threads];
      int64_t begin;

      while ((begin = atomic_fetch_add_explicit (&share->next, self->chunk, memory_order_relaxed))
             < share->end)
        self->function (self->buffers, begin,
                        begin + self->chunk < share->end ? begin + self->chunk : share->end, self->fault);
    }
  if (self->recording)
    record (&self->shares[own].work, start);
}

static bool
has_news (PlPool *self, unsigned seen)
{
  unsigned generation = atomic_load (&self->generation);

  return (generation != seen && generation % 2) || atomic_load (&self->stopping);
}

static void
await_job (PlPool *self, unsigned seen)
{
  for (unsigned count = 0; count < SPINS_BEFORE_SLEEP; count++)
    {
      if (has_news (self, seen))
        return;
      spin (count);
    }
  pthread_mutex_lock (&self->lock);
  atomic_fetch_add (&self->n_sleeping, 1);
  /* Waking once is enough: if the job is over by then, the next is near, and spinning catches it. */
  if (!has_news (self, seen))
    pthread_cond_wait (&self->wake, &self->lock);
  atomic_fetch_sub (&self->n_sleeping, 1);
  pthread_mutex_unlock (&self->lock);
}

static void *
serve (void *data)
{
  Share *share = data;
  PlPool *self = share->pool;
  unsigned seen = 0;

  while (!atomic_load (&self->stopping))
    {
      await_job (self, seen);
      atomic_fetch_add (&self->n_working, 1);
      seen = atomic_load (&self->generation);
      if (seen % 2)
        work (self, (int) (share - self->shares));
      atomic_fetch_sub (&self->n_working, 1);
    }
  return NULL;
}

static void
wake_all (PlPool *self)
{
  pthread_mutex_lock (&self->lock);
  pthread_cond_broadcast (&self->wake);
  pthread_mutex_unlock (&self->lock);
}

PlPool *
pl_pool_new (int n_threads)
{
  size_t size = sizeof (PlPool) + (size_t) (n_threads > 1 ? n_threads : 1) * sizeof (Share);
  PlPool *self = aligned_alloc (CACHE_LINE, size);

  if (!self)
    return NULL;
  memset (self, 0, size);
  pthread_mutex_init (&self->lock, NULL);
  pthread_cond_init (&self->wake, NULL);
  for (self->n_threads = 1; self->n_threads < n_threads; self->n_threads++)
    {
      Share *share = &self->shares[self->n_threads];

      share->pool = self;
      if (pthread_create (&share->thread, NULL, serve, share) != 0)
        break;
    }
  return self;
}

void
pl_pool_free (PlPool *self)
{
  atomic_store (&self->stopping, true);
  wake_all (self);
  for (int i = 1; i < self->n_threads; i++)
    pthread_join (self->shares[i].thread, NULL);
  for (int i = 0; i < self->n_threads; i++)
    free (self->shares[i].work.intervals);
  free (self->jobs.intervals);
  pthread_cond_destroy (&self->wake);
  pthread_mutex_destroy (&self->lock);
  free (self);
}

int
pl_pool_get_n_threads (const PlPool *self)
{
  return self->n_threads;
}

void
pl_pool_run (PlPool *self, PlNestFunc function, void *const *buffers, int64_t n_steps, PlFault *fault)
{
  double start;

  if (self->n_threads == 1 || n_steps == 1)
    {
      function (buffers, 0, n_steps, fault);
      return;
    }

  start = self->recording ? pl_now () : 0;
  self->function = function;
  self->buffers = buffers;
  self->fault = fault;
  self->chunk = (n_steps - 1) / ((int64_t) self->n_threads * CHUNKS_PER_THREAD) + 1;
  for (int i = 0; i < self->n_threads; i++)
    {
      atomic_store_explicit (&self->shares[i].next, n_steps * i / self->n_threads, memory_order_relaxed);
      self->shares[i].end = n_steps * (i + 1) / self->n_threads;
    }

  atomic_fetch_add (&self->generation, 1);
  if (atomic_load (&self->n_sleeping))
    wake_all (self);
  work (self, 0);
  atomic_fetch_add (&self->generation, 1);
  for (unsigned count = 0; atomic_load (&self->n_working); count++)
    spin (count);
  if (self->recording)
    record (&self->jobs, start);
  if (self->recording && self->jobs.count == PL_POOL_MOST_RECORDED)
    self->recording = false;
}

/* All at once, so that no thread allocates while it is being timed. Pages that stay unused cost nothing. */
static bool
restart (Recording *recording)
{
  if (!recording->intervals)
    recording->intervals = malloc (PL_POOL_MOST_RECORDED * sizeof (PlInterval));
  recording->count = 0;
  return recording->intervals != NULL;
}

void
pl_pool_set_recording (PlPool *self, bool recording)
{
  self->recording = recording && restart (&self->jobs);
  for (int i = 0; recording && i < self->n_threads; i++)
    self->recording = restart (&self->shares[i].work) && self->recording;
}

const PlInterval *
pl_pool_get_jobs (const PlPool *self, size_t *count)
{
  *count = self->jobs.count;
  return self->jobs.intervals;
}

const PlInterval *
pl_pool_get_work (const PlPool *self, int thread, size_t *count)
{
  *count = self->shares[thread].work.count;
  return self->shares[thread].work.intervals;
}
