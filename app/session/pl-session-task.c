#include "app/session/pl-session-task.h"

#include "app/session/pl-session-private.h"

GTask *
pl_session_new_task (PlSession *self, const char *activity, gpointer owner, GCancellable *cancellable,
                     GAsyncReadyCallback callback)
{
  GTask *task = g_task_new (owner, cancellable ? cancellable : self->cancellable, callback, NULL);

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
