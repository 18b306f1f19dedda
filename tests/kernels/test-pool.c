#include "kernels/pl-pool.h"

#include <glib.h>

static void
count_steps (void *const *buffers, int64_t begin, int64_t end, PlFault *fault)
{
  for (int64_t i = begin; i < end; i++)
    g_atomic_int_inc (&((int *) buffers[0])[i]);
}

static void
assert_each_step_runs_once (PlPool *pool, int n_steps)
{
  g_autofree int *counts = g_new0 (int, n_steps + 1);

  pl_pool_run (pool, count_steps, (void *[]) { counts }, n_steps, NULL);
  for (int i = 0; i <= n_steps; i++)
    g_assert_cmpint (counts[i], ==, i < n_steps);
}

static void
test_each_step_runs_once (void)
{
  for (int n_threads = 1; n_threads <= 5; n_threads += 2)
    {
      PlPool *pool = pl_pool_new (n_threads);

      g_assert_cmpint (pl_pool_get_n_threads (pool), ==, n_threads);
      for (int n_steps = 1; n_steps < 300; n_steps++)
        assert_each_step_runs_once (pool, n_steps);
      /* Long enough for the threads to fall asleep. */
      g_usleep (20000);
      assert_each_step_runs_once (pool, 100000);
      pl_pool_free (pool);
    }
}

static void
test_recording (void)
{
  PlPool *pool = pl_pool_new (3);
  const PlInterval *jobs, *work;
  size_t n_jobs, count;

  pl_pool_set_recording (pool, true);
  for (int n_steps = 1; n_steps <= 50; n_steps++)
    assert_each_step_runs_once (pool, n_steps);
  pl_pool_set_recording (pool, false);
  assert_each_step_runs_once (pool, 100);

  jobs = pl_pool_get_jobs (pool, &n_jobs);
  g_assert_cmpuint (n_jobs, ==, 49);
  for (int thread = 0; thread < 3; thread++)
    {
      work = pl_pool_get_work (pool, thread, &count);
      g_assert_cmpuint (count, >=, thread == 0 ? n_jobs : 0);
      for (size_t i = 0, job = 0; i < count; i++, job++)
        {
          while (job < n_jobs && jobs[job].end < work[i].begin)
            job++;
          g_assert_true (job < n_jobs && jobs[job].begin <= work[i].begin && work[i].end <= jobs[job].end);
        }
    }
  pl_pool_free (pool);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/kernels/pool/each-step-runs-once", test_each_step_runs_once);
  g_test_add_func ("/kernels/pool/recording", test_recording);
  return g_test_run ();
}
