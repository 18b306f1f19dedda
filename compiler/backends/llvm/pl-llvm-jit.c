/* Loads kernels into this process. Functions are named by their digest, so equal kernels load once. */
#include "compiler/backends/llvm/pl-llvm-private.h"
#include "compiler/backends/llvm/pl-object-cache.h"

#include <llvm-c/LLJIT.h>

typedef struct
{
  LLVMOrcLLJITRef jit;
  GHashTable *claimed; /* digests that are loaded, or about to be */
} Linker;

/* One for optimised code and one for the other, since both have the same names. */
static Linker linkers[2];
static GMutex lock;

typedef struct
{
  Linker *linker;
  gboolean optimize;
  gboolean use_cache;
  gboolean cache_grew;
} Job;

static gboolean
claim (Linker *linker, const char *digest)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return locker && g_hash_table_add (linker->claimed, g_strdup (digest));
}

static GBytes *
build_object (PlLlvmModule *module, Job *job, GError **error)
{
  g_autofree char *key = g_strconcat (module->digest, job->optimize ? "" : "-O0", NULL);
  GBytes *object = job->use_cache ? pl_object_cache_read (key) : NULL;

  if (object || (job->optimize && !pl_llvm_optimize (module, error)))
    return object;
  object = pl_llvm_compile (module, error);
  if (object && job->use_cache)
    {
      pl_object_cache_write (key, object);
      g_atomic_int_set (&job->cache_grew, TRUE);
    }
  return object;
}

static gboolean
add_object (PlCode *code, gpointer data, GError **error)
{
  Job *job = data;
  LLVMOrcLLJITRef jit = job->linker->jit;
  g_autoptr (GBytes) object = NULL;

  if (code->nests->len == 0 || !claim (job->linker, code->module->digest))
    return TRUE;
  object = build_object (code->module, job, error);
  return object
         && pl_llvm_check (LLVMOrcLLJITAddObjectFile (
                               jit, LLVMOrcLLJITGetMainJITDylib (jit),
                               LLVMCreateMemoryBufferWithMemoryRangeCopy (
                                   g_bytes_get_data (object, NULL), g_bytes_get_size (object), "kernel")),
                           error);
}

static gboolean
find_functions (Linker *linker, PlCode *code, GError **error)
{
  for (guint i = 0; code->module && i < code->nests->len; i++)
    {
      g_autofree char *name = pl_llvm_function_name (code->module, i);
      LLVMOrcExecutorAddress address;

      if (!pl_llvm_check (LLVMOrcLLJITLookup (linker->jit, &address, name), error))
        return FALSE;
      code->loaded[i].function = (PlNestFunc) address;
    }
  return TRUE;
}

gboolean
pl_llvm_load (GPtrArray *codes, gboolean optimize, gboolean use_cache, GError **error)
{
  static gboolean trimmed;
  Job job = { &linkers[optimize ? 1 : 0], optimize, use_cache };

  if (codes->len == 0)
    return TRUE;
  if (!job.linker->jit)
    {
      if (!pl_llvm_check (LLVMOrcCreateLLJIT (&job.linker->jit, NULL), error))
        return FALSE;
      job.linker->claimed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
    }
  if (!pl_codes_foreach (codes, add_object, &job, error))
    return FALSE;
  if (job.cache_grew && !trimmed)
    pl_object_cache_trim (PL_OBJECT_CACHE_BYTES);
  trimmed = trimmed || job.cache_grew;

  for (guint i = 0; i < codes->len; i++)
    if (!find_functions (job.linker, codes->pdata[i], error))
      return FALSE;
  return TRUE;
}
