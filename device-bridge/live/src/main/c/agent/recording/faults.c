#include "recording/faults.h"

#include "common/writer.h"
#include "host/loader.h"
#include "recording/agent.h"
#include "recording/crash.h"
#include "recording/staging.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

typedef int sigaction_function(int, const struct sigaction *, struct sigaction *);

static _Atomic bool guarding;
static struct sigaction programs_actions[NSIG];

BEFORE_SANITIZERS static bool is_fault(int number) {
  return number == SIGBUS || number == SIGSEGV || number == SIGFPE || number == SIGILL || number == SIGTRAP ||
         (number == SIGABRT && agent.captures_fault);
}

BEFORE_SANITIZERS static sigaction_function *system_sigaction(void) {
  static sigaction_function *_Atomic found;
  if (!found)
    found = loader_next("sigaction");
  return found;
}

static void pass_on(int number, siginfo_t *info, void *context) {
  struct sigaction action = programs_actions[number];
  bool was_sent = info->si_code <= 0;
  if (action.sa_handler == SIG_IGN && was_sent)
    return;
  if (action.sa_handler == SIG_IGN || action.sa_handler == SIG_DFL) {
    system_sigaction()(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (number != SIGABRT && (!was_sent || info->si_pid == getpid()))
      crash_record(context);
    staging_after_fault();
    /* A fault comes again by itself once this handler has returned, but a breakpoint instruction does not. */
    if (was_sent || number == SIGTRAP)
      raise(number);
    return;
  }
  if (action.sa_flags & SA_RESETHAND)
    programs_actions[number].sa_handler = SIG_DFL;
  if (action.sa_flags & SA_SIGINFO)
    action.sa_sigaction(number, info, context);
  else
    action.sa_handler(number);
}

static void handle(int number, siginfo_t *info, void *context) {
  if (number != SIGBUS || info->si_code <= 0 || !writer_absorb_fault(info->si_addr))
    pass_on(number, info, context);
}

/* Takes the place of the present action, with its mask and its stack. Only SIGBUS needs that of a program's handler. */
static void step_in(int number) {
  system_sigaction()(number, NULL, &programs_actions[number]);
  struct sigaction own = programs_actions[number];
  if (number != SIGBUS && own.sa_handler != SIG_DFL)
    return;
  own.sa_sigaction = handle;
  own.sa_flags = (int)((unsigned)(own.sa_flags | SA_SIGINFO) & ~(unsigned)SA_RESETHAND);
  system_sigaction()(number, &own, NULL);
}

/* Returns whether step_in must follow. */
BEFORE_SANITIZERS static bool step_aside(int number) {
  struct sigaction present;
  if (!guarding || !is_fault(number) || system_sigaction()(number, NULL, &present) != 0)
    return false;
  return present.sa_sigaction != handle || system_sigaction()(number, &programs_actions[number], NULL) == 0;
}

BEFORE_SANITIZERS EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  bool aside = step_aside(number);
  int result = system_sigaction()(number, action, old);
  if (aside)
    step_in(number);
  return result;
}

#define SETS_HANDLER(function)                                                                                         \
  EXPORT sighandler_t function(int number, sighandler_t handler) {                                                     \
    NEXT(function);                                                                                                    \
    bool aside = step_aside(number);                                                                                   \
    sighandler_t old = next(number, handler);                                                                          \
    if (aside)                                                                                                         \
      step_in(number);                                                                                                 \
    return old;                                                                                                        \
  }

SETS_HANDLER(signal)
SETS_HANDLER(__sysv_signal) /* What signal() stands for under -std=c11. */

/* A fault in a thread that blocks its signal kills the program, whatever the handler. */
#define SETS_MASK(function)                                                                                            \
  EXPORT int function(int how, const sigset_t *signals, sigset_t *old) {                                               \
    NEXT(function);                                                                                                    \
    if (!guarding || !signals || how == SIG_UNBLOCK)                                                                   \
      return next(how, signals, old);                                                                                  \
    sigset_t others = *signals;                                                                                        \
    sigdelset(&others, SIGBUS);                                                                                        \
    return next(how, &others, old);                                                                                    \
  }

SETS_MASK(sigprocmask)
SETS_MASK(pthread_sigmask)

/* The first call of a wrapper might otherwise come from a signal handler, which must not enter the loader. */
__attribute__((constructor)) static void find_system_functions(void) {
  int saved_errno = errno;
  sigaction(0, NULL, NULL);
  signal(0, SIG_DFL);
  __sysv_signal(0, SIG_DFL);
  sigprocmask(SIG_BLOCK, NULL, NULL);
  pthread_sigmask(SIG_BLOCK, NULL, NULL);
  errno = saved_errno;
}

void faults_guard(void) {
  for (int number = 1; number < NSIG; number++)
    if (is_fault(number))
      step_in(number);
  guarding = true;
  sigset_t bus;
  sigemptyset(&bus);
  sigaddset(&bus, SIGBUS);
  sigprocmask(SIG_UNBLOCK, &bus, NULL);
}
