/* What the virtual device's driver calls in the agent. */
#include "protocol/driver.h"
#include "recording/output.h"
#include "recording/thread.h"

EXPORT uint64_t offscope_describe_caller(void) {
  bool is_recorded = agent_has_virtual_device() && (self.region || self.launch.kernel || self.constructors);
  return (uint64_t)self.id << CALLER_THREAD_SHIFT | (is_recorded ? CALLER_IS_RECORDED : 0) |
         (self.region && !self.masked ? CALLER_IN_CONSTRUCT : 0);
}

/* Whether the calling thread is in an allocation that the program asked for. */
EXPORT bool offscope_is_allocating(void) {
  return self.operation.kind == OPERATION_ALLOCATE;
}

/* The host's side of a construct's copy, which the runtime may have staged elsewhere; otherwise 0. */
EXPORT uint64_t offscope_host_side(uint64_t on_device) {
  uint64_t offset = on_device - (uintptr_t)self.operation.on_device;
  bool is_within = self.copying && self.region && !self.masked && self.operation.host && offset < self.operation.bytes;
  return is_within ? (uintptr_t)self.operation.host + offset : 0;
}

/* Appends a record of the device after what was printed so far. With no bytes, it only waits for that output. */
EXPORT void offscope_record_device(const void *bytes, size_t size) {
  if (!agent.control)
    return;
  output_catch_up();
  if (size > 0 && agent_has_virtual_device() && thread_is_recorded())
    record_device(thread_stamp(), bytes, size);
}
