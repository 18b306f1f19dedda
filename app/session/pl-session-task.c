#include "app/session/pl-session-task.h"

#include "app/session/pl-session-private.h"

typedef struct
{
  GObject *owner;
  GAsyncReadyCallback callback;
} Reply;

/* The owner is not the task's source object, since a task may be freed on its thread and a widget may not. */
static void
reply (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Reply *to = data;

  to->callback (to->owner, result, NULL);
  g_object_unref (to->owner);
}

GTask *
pl_session_new_task (PlSession *self, const char *activity, gpointer owner, GCancellable *cancellable,
                     GAsyncReadyCallback callback)
{
  Reply to = { g_object_ref (owner), callback };
  GTask *task =
      g_task_new (NULL, cancellable ? cancellable : self->cancellable, reply, g_memdup2 (&to, sizeof to));

  if (cancellable)
    g_signal_connect_object (self->cancellable, "cancelled", G_CALLBACK (g_cancellable_cancel), cancellable,
                             G_CONNECT_SWAPPED);
  pl_session_begin_job (self, activity);
  g_signal_connect_object (task, "notify::completed", G_CALLBACK (pl_session_end_job), self,
                           G_CONNECT_SWAPPED);
  return task;
}

void
pl_session_report_task (PlSession *self, const GError *error)
{
  pl_session_report (self, error);
}

GCancellable *
pl_cancellable_renew (GCancellable **cancellable)
{
  g_cancellable_cancel (*cancellable);
  g_clear_object (cancellable);
  return *cancellable = g_cancellable_new ();
}
