#include "recording/thread.h"

#include "common/writer.h"
#include "host/clock.h"

THREAD_LOCAL struct thread self;

RARE static void introduce(uint64_t nanos) {
  uint32_t process = agent_process();
  self.id = writer_new_id();
  self.last_nanos = nanos;
  record_thread(self.id, process, nanos);
}

struct stamp thread_stamp(void) {
  uint64_t nanos = clock_nanos();
  if (!self.id)
    introduce(nanos);
  uint64_t elapsed = nanos > self.last_nanos ? nanos - self.last_nanos : 0;
  self.last_nanos += elapsed;
  return (struct stamp){self.id, elapsed};
}

bool thread_is_recorded(void) {
  if (self.masked || !agent.control)
    return false;
  return self.region ? self.region->site != NULL : !agent.control->paused;
}

void thread_after_fork(void) {
  clock_restart();
  self.id = 0;
}
