/* Records from a live compile. A worker that is lost is replaced at the next request. */
#include "core/document/pl-channel.h"
#include "core/document/pl-record-source.h"
#include "core/document/pl-record.h"
#include "core/document/pl-worker-process.h"
#include "core/pl-error.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

typedef struct
{
  PlRecordSource source;
  char *path;
  PlOptions *options;
  struct stat file;   /* as it was when it was opened */
  GHashTable *deltas; /* stage index → compressed record: what was read once needs no worker again */

  PlWorkerProcess *process; /* NULL when there is none */
  char *activity;
  gint64 time_left;
} WorkerSource;

static void
drop_process (WorkerSource *self)
{
  pl_worker_process_kill (self->process);
  g_clear_pointer (&self->process, pl_worker_process_free);
}

/* @cause is NULL if the worker closed its socket. */
static gboolean
fail_with_lost_worker (WorkerSource *self, const GError *cause, GError **error)
{
  g_autofree char *name = g_filename_display_name (self->path);
  const char *activity = self->activity ? self->activity : _ ("answering a request");
  g_autofree char *end = NULL;

  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_propagate_error (error, g_error_copy (cause));
  else if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    g_set_error (error, PL_ERROR, PL_ERROR_TIMEOUT,
                 /* Translators: file name, seconds, and a phrase such as “running pass “fuse””. */
                 _ ("%s: The time limit of %g s ran out while %s. Raise the limit, or use smaller inputs."),
                 name, self->options->timeout, activity);
  else
    {
      end = pl_worker_process_describe_end (self->process);
      g_set_error (
          error, PL_ERROR, PL_ERROR_WORKER_DIED,
          /* Translators: file name, a signal or exit status, and a phrase such as “running pass “fuse””. */
          _ ("%s: The compiler stopped (%s) while %s. The stages before that can still be viewed. Try a "
             "lower optimisation level or another target, and report the fault."),
          name, end, activity);
    }
  drop_process (self);
  return FALSE;
}

static void
note_record (WorkerSource *self, const Pl__Request *request, GBytes *packed)
{
  Pl__Record__KindCase kind = pl_record_peek_kind (packed);
  g_autoptr (Pl__Record) record = kind == PL__RECORD__KIND_ACTIVITY ? pl_record_unpack (packed) : NULL;

  if (record)
    {
      g_free (self->activity);
      self->activity = g_strdup (record->activity);
    }
  if (kind == PL__RECORD__KIND_DELTA && request->kind_case == PL__REQUEST__KIND_READ_STAGE)
    g_hash_table_insert (self->deltas, GUINT_TO_POINTER (request->read_stage), pl_record_compress (packed));
}

static gboolean
read_answer (WorkerSource *self, const Pl__Request *request, gint64 deadline, const PlRecordSink *sink,
             GCancellable *cancellable, GError **error)
{
  for (;;)
    {
      g_autoptr (GError) cause = NULL;
      g_autoptr (GBytes) packed =
          pl_channel_read_packed (pl_worker_process_get_fd (self->process), deadline, cancellable, &cause);

      if (!packed)
        return fail_with_lost_worker (self, cause, error);
      if (pl_record_peek_kind (packed) == PL__RECORD__KIND_DONE)
        return TRUE;
      if (pl_record_peek_kind (packed) == PL__RECORD__KIND_FAILURE)
        {
          pl_record_propagate_failure (packed, error);
          return FALSE;
        }
      if (!sink->receive (sink->data, packed, error))
        {
          drop_process (self);
          return FALSE;
        }
      note_record (self, request, packed);
    }
}

static gboolean
exchange (WorkerSource *self, const Pl__Request *request, const PlRecordSink *sink, GCancellable *cancellable,
          GError **error)
{
  gint64 start = g_get_monotonic_time ();
  gboolean answered;

  g_clear_pointer (&self->activity, g_free);
  if (!pl_channel_write (pl_worker_process_get_fd (self->process), &request->base, NULL))
    return fail_with_lost_worker (self, NULL, error);
  answered = read_answer (self, request, self->options->timeout > 0 ? start + self->time_left : 0, sink,
                          cancellable, error);
  self->time_left = MAX (self->time_left - (g_get_monotonic_time () - start), 0);
  return answered;
}

static gboolean
start_worker (WorkerSource *self, const PlRecordSink *sink, GCancellable *cancellable, GError **error)
{
  Pl__Request request = PL__REQUEST__INIT;
  Pl__Open open = PL__OPEN__INIT;
  Pl__Options options;

  self->process = pl_worker_process_new (error);
  if (!self->process)
    return FALSE;
  self->time_left = (gint64) (CLAMP (self->options->timeout, 0, G_MAXINT32) * G_USEC_PER_SEC);

  pl_options_to_message (self->options, &options);
  open.path = (ProtobufCBinaryData) { strlen (self->path), (uint8_t *) self->path };
  open.options = &options;
  request.kind_case = PL__REQUEST__KIND_OPEN;
  request.open = &open;
  if (exchange (self, &request, sink, cancellable, error))
    return TRUE;
  g_clear_pointer (&self->process, pl_worker_process_free);
  return FALSE;
}

/* A replay gives the same ids only if it reads the same model. */
static gboolean
check_unchanged (WorkerSource *self, GError **error)
{
  g_autofree char *name = g_filename_display_name (self->path);
  struct stat now;

  if (stat (self->path, &now) == 0 && now.st_size == self->file.st_size
      && now.st_mtim.tv_sec == self->file.st_mtim.tv_sec && now.st_mtim.tv_nsec == self->file.st_mtim.tv_nsec)
    return TRUE;
  g_set_error (error, PL_ERROR, PL_ERROR_INPUT,
               _ ("%s: The file has changed or moved since it was opened. Open it again."), name);
  return FALSE;
}

static gboolean
ensure_worker (WorkerSource *self, const PlRecordSink *sink, GCancellable *cancellable, GError **error)
{
  return self->process || (check_unchanged (self, error) && start_worker (self, sink, cancellable, error));
}

static gboolean
read_stage (WorkerSource *self, const Pl__Request *request, const PlRecordSink *sink,
            GCancellable *cancellable, GError **error)
{
  GBytes *held = g_hash_table_lookup (self->deltas, GUINT_TO_POINTER (request->read_stage));
  g_autoptr (GBytes) packed = held ? pl_record_decompress (held) : NULL;
  Pl__Request catch_up = PL__REQUEST__INIT;

  if (packed)
    return sink->receive (sink->data, packed, error);

  /* It may have been an earlier worker that announced the stage. */
  catch_up.kind_case = PL__REQUEST__KIND_RUN_TO;
  catch_up.run_to = request->read_stage;
  return ensure_worker (self, sink, cancellable, error)
         && exchange (self, &catch_up, sink, cancellable, error)
         && exchange (self, request, sink, cancellable, error);
}

static gboolean
worker_request (PlRecordSource *source, const Pl__Request *request, const PlRecordSink *sink,
                GCancellable *cancellable, GError **error)
{
  WorkerSource *self = (WorkerSource *) source;

  if (request->kind_case == PL__REQUEST__KIND_READ_STAGE)
    return read_stage (self, request, sink, cancellable, error);
  if (request->kind_case != PL__REQUEST__KIND_OPEN)
    return ensure_worker (self, sink, cancellable, error)
           && exchange (self, request, sink, cancellable, error);

  /* If the file is gone, the worker says so. */
  stat (self->path, &self->file);
  return start_worker (self, sink, cancellable, error);
}

static void
worker_free (PlRecordSource *source)
{
  WorkerSource *self = (WorkerSource *) source;

  g_clear_pointer (&self->process, pl_worker_process_free);
  g_hash_table_unref (self->deltas);
  pl_options_free (self->options);
  g_free (self->activity);
  g_free (self->path);
  g_free (self);
}

PlRecordSource *
pl_worker_source_new (const char *path, const PlOptions *options)
{
  WorkerSource *self = g_new0 (WorkerSource, 1);

  self->source = (PlRecordSource) { worker_request, worker_free };
  self->path = g_strdup (path);
  self->options = pl_options_copy (options);
  self->deltas = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
  return &self->source;
}
