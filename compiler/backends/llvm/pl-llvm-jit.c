/* Loads kernels into this process. Functions are named by their digest, so equal kernels load once. */
#include "compiler/backends/llvm/pl-llvm-private.h"
#include "compiler/backends/llvm/pl-object-cache.h"

#include <llvm-c/LLJIT.h>

typedef struct
{
  LLVMOrcLLJITRef jit;
  GHashTable *claimed; /* digests that are loaded, or about to be */
} Linker;

static GMutex lock;

typedef struct
{
  Linker *linker;
  const char *const *passes;
  const char *settings; /* the passes, as one text */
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
  g_autofree char *described = g_strconcat (module->digest, job->settings, NULL);
  g_autofree char *key = g_compute_checksum_for_string (G_CHECKSUM_SHA256, described, -1);
  GBytes *object = job->use_cache ? pl_object_cache_read (key) : NULL;

  if (object)
    return object;
  object = pl_llvm_compile (module, job->passes, error);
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

/* One for each list of passes, since a function's name does not say which it went through. */
static Linker *
get_linker (const char *settings, GError **error)
{
  static GHashTable *linkers;
  Linker *linker, made = { NULL };

  if (!linkers)
    linkers = g_hash_table_new (g_str_hash, g_str_equal);
  linker = g_hash_table_lookup (linkers, settings);
  if (linker || !pl_llvm_check (LLVMOrcCreateLLJIT (&made.jit, NULL), error))
    return linker;

  made.claimed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  linker = g_memdup2 (&made, sizeof made);
  g_hash_table_insert (linkers, g_strdup (settings), linker);
  return linker;
}

gboolean
pl_llvm_load (GPtrArray *codes, const char *const *passes, gboolean use_cache, GError **error)
{
  static gboolean trimmed;
  g_autofree char *settings = g_strjoinv (";", (char **) passes);
  Job job = { NULL, passes, settings, use_cache };

  if (codes->len == 0)
    return TRUE;
  job.linker = get_linker (settings, error);
  if (!job.linker || !pl_codes_foreach (codes, add_object, &job, error))
    return FALSE;
  if (job.cache_grew && !trimmed)
    pl_object_cache_trim (PL_OBJECT_CACHE_BYTES);
  trimmed = trimmed || job.cache_grew;

  for (guint i = 0; i < codes->len; i++)
    if (!find_functions (job.linker, codes->pdata[i], error))
      return FALSE;
  return TRUE;
}
