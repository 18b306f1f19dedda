#include "core/document/pl-worker-process.h"

#include "core/pl-error.h"
#include "pl-config.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/socket.h>
#include <unistd.h>

#define WORKER_NAME "passlens-worker"
#define WORKER_FD 3
#define GRACE_PERIOD G_USEC_PER_SEC

struct PlWorkerProcess
{
  GSubprocess *child;
  int fd;
};

static char *
find_worker (void)
{
  /* From an installed program, then from programs in a build tree. */
  static const char *const places[] = { ("../" PL_LIBEXECDIR), "../compiler", "../../compiler" };
  const char *chosen = g_getenv ("PASSLENS_WORKER");
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program ? program : "/");

  if (chosen && *chosen)
    return g_strdup (chosen);
  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *path = g_build_filename (folder, places[i], WORKER_NAME, NULL);

      if (g_file_test (path, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer (&path);
    }
  return g_build_filename (g_path_is_absolute (PL_LIBEXECDIR) ? PL_LIBEXECDIR : folder, WORKER_NAME, NULL);
}

static PlWorkerProcess *
fail_to_start (const char *cause, GError **error)
{
  g_set_error (error, PL_ERROR, PL_ERROR_WORKER_DIED,
               _ ("The compiler could not be started: %s. Install Passlens again, or set PASSLENS_WORKER to "
                  "the path of passlens-worker."),
               cause);
  return NULL;
}

PlWorkerProcess *
pl_worker_process_new (GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *program = find_worker ();
  g_autoptr (GError) cause = NULL;
  PlWorkerProcess *self;
  GSubprocess *child;
  int ends[2];

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
    return fail_to_start (g_strerror (errno), error);

  /* Drivers print to standard output, where the command line's JSON goes. */
  g_subprocess_launcher_take_stdout_fd (launcher, fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, WORKER_FD + 1));
  g_subprocess_launcher_take_fd (launcher, ends[1], WORKER_FD);
  child = g_subprocess_launcher_spawn (launcher, &cause, program, NULL);
  if (!child)
    {
      close (ends[0]);
      return fail_to_start (cause->message, error);
    }
  self = g_new (PlWorkerProcess, 1);
  *self = (PlWorkerProcess) { child, ends[0] };
  return self;
}

void
pl_worker_process_free (PlWorkerProcess *self)
{
  close (self->fd);
  g_object_unref (self->child);
  g_free (self);
}

int
pl_worker_process_get_fd (const PlWorkerProcess *self)
{
  return self->fd;
}

void
pl_worker_process_kill (PlWorkerProcess *self)
{
  g_subprocess_force_exit (self->child);
  g_subprocess_wait (self->child, NULL, NULL);
}

char *
pl_worker_process_describe_end (PlWorkerProcess *self)
{
  gint64 deadline = g_get_monotonic_time () + GRACE_PERIOD;
  int number;

  /* A dying process closes its socket a moment before it has a status. */
  while (g_subprocess_get_identifier (self->child) && g_get_monotonic_time () < deadline)
    g_usleep (1000);
  pl_worker_process_kill (self);

  if (g_subprocess_get_if_exited (self->child))
    return g_strdup_printf (_ ("exit status %d"), g_subprocess_get_exit_status (self->child));
  number = g_subprocess_get_term_sig (self->child);
  if (number == SIGKILL)
    return g_strdup_printf (_ ("signal %d, %s, perhaps for lack of memory"), number, g_strsignal (number));
  return g_strdup_printf (_ ("signal %d, %s"), number, g_strsignal (number));
}
