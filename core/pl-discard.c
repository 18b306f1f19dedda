#include "core/pl-discard.h"

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} Litter;

static void
destroy_litter (gpointer data, gpointer unused)
{
  g_autofree Litter *litter = data;

  litter->destroy (litter->data);
}

void
pl_discard (gpointer data, GDestroyNotify destroy)
{
  static GThreadPool *pool;

  if (g_once_init_enter (&pool))
    g_once_init_leave (&pool, g_thread_pool_new (destroy_litter, NULL, 1, FALSE, NULL));
  g_thread_pool_push (pool, g_memdup2 (&(Litter) { data, destroy }, sizeof (Litter)), NULL);
}
