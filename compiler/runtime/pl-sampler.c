#include "compiler/runtime/pl-sampler.h"

#include "core/pl-error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

/* A prime number of microseconds, so that it does not keep step with the model. */
#define INTERVAL_NS 97000
/* The frames of the C library's mathematical functions are shallower than this. */
#define STACK_WORDS 96

static PlRuntime *volatile sampled;
static timer_t timer;

typedef struct
{
  guintptr pc, link;
  const guintptr *stack;
} Registers;

static Registers
read_registers (const ucontext_t *context)
{
#if defined(__x86_64__)
  return (Registers) { (guintptr) context->uc_mcontext.gregs[REG_RIP], 0,
                       (const guintptr *) context->uc_mcontext.gregs[REG_RSP] };
#elif defined(__aarch64__)
  return (Registers) { context->uc_mcontext.pc, context->uc_mcontext.regs[30],
                       (const guintptr *) context->uc_mcontext.sp };
#else
  return (Registers) { 0 };
#endif
}

static gboolean
count_hit (const PlNestCode *nest, guintptr address)
{
  guintptr offset = address - (guintptr) nest->function;

  if (offset < nest->size)
    nest->hits[offset]++;
  return offset < nest->size;
}

/* Time in a library function goes to the instruction that called it, which ends at the return address. */
__attribute__ ((no_sanitize ("address"))) static void
take_sample (int number, siginfo_t *info, void *context)
{
  const PlNestCode *nest = sampled ? sampled->running : NULL;
  Registers registers = read_registers (context);

  if (!nest || !nest->hits || count_hit (nest, registers.pc) || count_hit (nest, registers.link - 1))
    return;
  for (guint i = 0; registers.stack && i < STACK_WORDS; i++)
    if (count_hit (nest, registers.stack[i] - 1))
      return;
}

gboolean
pl_sampler_start (PlRuntime *runtime, GError **error)
{
  struct sigaction action = { .sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART };
  struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
                            .sigev_signo = SIGPROF,
                            ._sigev_un._tid = gettid () };

  /* The handler stays afterwards, since a signal may still be on its way. */
  if (sigaction (SIGPROF, &action, NULL) != 0 || timer_create (CLOCK_MONOTONIC, &event, &timer) != 0)
    return pl_context_fail (runtime->context, PL_ORIGIN_NONE, error, PL_ERROR_RUN,
                            _ ("The system gives no timer for sampling: %s. Profile without sampling."),
                            g_strerror (errno));
  sampled = runtime;
  timer_settime (timer, 0, &(struct itimerspec) { { 0, INTERVAL_NS }, { 0, INTERVAL_NS } }, NULL);
  return TRUE;
}

void
pl_sampler_stop (void)
{
  timer_delete (timer);
  sampled = NULL;
}
