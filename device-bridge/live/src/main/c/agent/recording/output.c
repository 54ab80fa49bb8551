#include "recording/output.h"

#include "host/clock.h"
#include "recording/agent.h"

#include <errno.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Keeping step takes four system calls, nearly as long as a tiny launch itself. So launches that follow each other
 * quickly keep it only for a while after the start and after each output. */
#define QUICK_NANOS 25000
#define QUICK_LAUNCHES_IN_STEP 2000

static bool relayed;
static _Atomic int quick_launches_left = QUICK_LAUNCHES_IN_STEP;
static _Atomic uint32_t seen_rounds;
static _Atomic uint32_t stuck_in_round;
/* When this thread last launched, moved on by the time that it has spent catching up since. Otherwise slow system
 * calls, as under strace or in a sandbox, would make every launch look slow enough to afford them. */
static THREAD_LOCAL uint64_t previous_nanos;

static bool goes_to_relay(const struct control *control, int descriptor) {
  return inode_of(descriptor) == control->pipe_inodes[0] || inode_of(descriptor) == control->pipe_inodes[1];
}

void output_start(const struct control *control) {
  relayed = control->relay_pid != 0;
  /* Lines should appear when they would on a terminal, and not all at the end because this is a pipe. */
  bool unbuffered = __fbufsize(stdout) == 1;
  if (relayed && goes_to_relay(control, STDOUT_FILENO) && !unbuffered) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    fflush(stdout);
  }
}

bool output_can_keep_step(uint64_t nanos) {
  if (!relayed)
    return false;
  bool quick = nanos < previous_nanos + QUICK_NANOS;
  previous_nanos = nanos;
  uint32_t rounds = agent.control->relay_rounds;
  if (rounds != seen_rounds) {
    seen_rounds = rounds;
    quick_launches_left = QUICK_LAUNCHES_IN_STEP;
  }
  return !quick || (quick_launches_left > 0 && quick_launches_left-- > 0);
}

static bool is_waiting(int descriptor) {
  int bytes = 0;
  return ioctl(descriptor, FIONREAD, &bytes) == 0 && bytes > 0 && goes_to_relay(agent.control, descriptor);
}

void output_catch_up(void) {
  if (!relayed)
    return;
  int saved_errno = errno;
  uint64_t started = clock_nanos();
  struct control *control = agent.control;
  uint32_t first_round = control->relay_rounds;
  /* A whole round empties both pipes, so two are enough even while other threads keep printing. */
  for (int tries = 1; is_waiting(STDOUT_FILENO) || is_waiting(STDERR_FILENO) || control->relay_busy; tries++) {
    if (control->relay_rounds - first_round >= 2 || stuck_in_round == first_round + 1)
      break;
    /* A relay that is gone, stopped or blocked by its reader holds up the program only once, briefly. */
    if (tries > 10000) {
      stuck_in_round = first_round + 1;
      break;
    }
    if (tries < 50)
      sched_yield();
    else
      sleep_micros(100);
  }
  previous_nanos += clock_nanos() - started;
  errno = saved_errno;
}
