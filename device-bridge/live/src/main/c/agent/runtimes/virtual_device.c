#include "runtimes/virtual_device.h"

#include "protocol/driver.h"
#include "recording/output.h"
#include "recording/thread.h"

#include <dlfcn.h>

void virtual_device_prepare(const struct llvm_descriptor *descriptor) {
  void *driver = agent_has_virtual_device() ? loader_dlopen()("libcuda.so", RTLD_NOW) : NULL;
  void (*prepare)(const char *, size_t) = driver ? loader_dlsym()(driver, "offscope_prepare_image") : NULL;
  for (int i = 0; prepare && i < descriptor->image_count; i++)
    prepare(descriptor->images[i].start, (size_t)(descriptor->images[i].end - descriptor->images[i].start));
}

EXPORT uint64_t offscope_describe_caller(void) {
  return (uint64_t)self.id << CALLER_THREAD_SHIFT | (agent.unified_memory ? CALLER_UNIFIED_MEMORY : 0);
}

/* Appends a record of the device after what was printed so far. With no bytes, it only waits for that output. */
EXPORT void offscope_record_device(const void *bytes, size_t size) {
  if (!agent.control)
    return;
  output_catch_up();
  if (size > 0 && agent_has_virtual_device() && thread_is_recorded())
    record_device(thread_stamp(), bytes, size);
}
