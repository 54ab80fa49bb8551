#include "events/start.h"

#include "common/writer.h"
#include "device/capture.h"
#include "device/choice.h"
#include "device/contents.h"
#include "device/cuda.h"
#include "host/clock.h"
#include "recording/channel.h"
#include "recording/faults.h"
#include "recording/output.h"
#include "recording/staging.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static lock starting;
static _Atomic bool start_tried;

static void after_fork(void) {
  lock_release(&starting);
  agent_after_fork();
  writer_after_fork();
  registry_after_fork();
  thread_after_fork();
  contents_after_fork();
  cuda_after_fork();
  staging_after_fork();
}

static void at_exit(int status, void *unused) {
  (void)unused;
  if (!agent_is_described())
    return;
  if (status & 0xff)
    staging_after_fault();
  capture_at_exit();
  bool is_program = agent.control->program_pid == (uint32_t)getpid();
  /* The relay knows better how its own child ends: a destructor may still crash. */
  if (!is_program || !agent.control->relay_pid) {
    record_exit(getpid(), status & 0xff);
    if (is_program)
      agent.control->exit_status = (uint32_t)(status & 0xff) + 1;
  }
}

__attribute__((destructor)) static void at_unload(void) {
  if (agent_is_described() && !agent.control->relay_pid)
    writer_trim();
}

static void begin(struct control *control) {
  pthread_atfork(NULL, NULL, after_fork);
  on_exit(at_exit, NULL);
  agent.captures_fault = choice_has_fault();
  /* After a late attach the program calls the C library directly, and would see the handler. */
  if (!agent.attached_late)
    faults_guard();
  clock_start();
  contents_start();
  output_start(control);
  control->offloaded = true;
  agent.control = control;
}

bool start_once(void) {
  if (!start_tried && lock_take(&starting)) {
    int saved_errno = errno;
    if (!start_tried && agent_is_wanted()) {
      const char *session = getenv(SESSION_VARIABLE), *name = getenv(RECORDING_VARIABLE);
      struct control *control = session ? channel_join(session) : channel_create(name);
      if (control)
        begin(control);
      else if (session)
        complain("process %d cannot reach its recording, and runs on unrecorded.", getpid());
      else
        complain("cannot record to %s (%s); the program runs on unrecorded.", name, strerror(errno));
    }
    start_tried = true;
    errno = saved_errno;
    lock_release(&starting);
  }
  return agent.control != NULL;
}

int start_late(void) {
  if (!lock_take(&starting))
    return EBUSY;
  int error = 0;
  if (!agent.control) {
    struct control *control = channel_create(NULL);
    agent.attached_late = true;
    error = control ? 0 : errno;
    if (control)
      begin(control);
  }
  lock_release(&starting);
  if (!error)
    agent_process();
  return error;
}
