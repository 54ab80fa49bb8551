/* Loaded into Offscope's own process while it stands in for a program. A job's signals then leave Offscope running,
 * and reach the program once, whether they were sent to the whole job or to Offscope alone. */
#include "common/job_signals.h"
#include "common/system.h"
#include "protocol/control.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* A sender that goes through a job's processes one by one reaches the relay within this time of Offscope. */
#define SAME_SIGNAL_MILLIS 250
#define START_PATIENCE_MILLIS 10000

static const struct control *control;

static bool reached_relay(int number, uint64_t received_nanos) {
  for (int waited = 0; waited < SAME_SIGNAL_MILLIS; waited++) {
    if (control->relay_signalled_nanos[number] + SAME_SIGNAL_MILLIS * 1000000ull >= received_nanos)
      return true;
    sleep_micros(1000);
  }
  return false;
}

static void forward(int number) {
  int saved_errno = errno;
  uint64_t received_nanos = system_nanos(CLOCK_MONOTONIC);
  for (int waited = 0; control->start == START_PENDING && waited < START_PATIENCE_MILLIS; waited++)
    sleep_micros(1000);
  pid_t program = (pid_t)control->program_pid;
  bool reached_program = reached_relay(number, received_nanos) && getpgid(program) == getpgrp();
  if (!reached_program && control->start == START_DONE && !control->exited)
    kill(program, number);
  errno = saved_errno;
}

/* Returns 0 or an errno. A signal that is ignored stays so, which the program then inherits. */
EXPORT int offscope_forward_signals(int control_descriptor) {
  control = mmap(NULL, offsetof(struct control, data), PROT_READ, MAP_SHARED, control_descriptor, 0);
  if (control == MAP_FAILED)
    return errno;
  for (size_t i = 0; i < JOB_SIGNAL_COUNT; i++) {
    struct sigaction present;
    if (sigaction(JOB_SIGNALS[i], NULL, &present) == 0 && present.sa_handler != SIG_IGN)
      sigaction(JOB_SIGNALS[i], &(struct sigaction){.sa_handler = forward, .sa_flags = SA_RESTART}, NULL);
  }
  return 0;
}
