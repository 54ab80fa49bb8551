/* What the virtual device's driver calls in the agent. */
#include "protocol/driver.h"
#include "recording/output.h"
#include "recording/thread.h"

EXPORT uint64_t offscope_describe_caller(void) {
  bool is_recorded = agent_has_virtual_device() && (self.region || self.launch.kernel || self.constructors);
  return (uint64_t)self.id << CALLER_THREAD_SHIFT | (is_recorded ? CALLER_IS_RECORDED : 0) |
         (self.region && !self.masked ? CALLER_IN_CONSTRUCT : 0);
}

/* Appends a record of the device after what was printed so far. With no bytes, it only waits for that output. */
EXPORT void offscope_record_device(const void *bytes, size_t size) {
  if (!agent.control)
    return;
  output_catch_up();
  if (size > 0 && agent_has_virtual_device() && thread_is_recorded())
    record_device(thread_stamp(), bytes, size);
}
