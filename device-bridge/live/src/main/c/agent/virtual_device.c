#include "virtual_device.h"

#include "events.h"
#include "output.h"

#include <dlfcn.h>
#include <stdlib.h>

bool virtual_device_chosen(void) {
  static _Atomic int chosen = -1;
  if (chosen < 0)
    chosen = getenv("OFFSCOPE_VIRTUAL_DEVICE") != NULL;
  return chosen;
}

void virtual_device_prepare(const struct llvm_descriptor *descriptor) {
  void *driver = virtual_device_chosen() ? dlopen("libcuda.so", RTLD_NOW) : NULL;
  void (*prepare)(const char *, size_t) = driver ? dlsym(driver, "offscope_prepare_image") : NULL;
  for (int i = 0; prepare && i < descriptor->image_count; i++)
    prepare(descriptor->images[i].start, (size_t)(descriptor->images[i].end - descriptor->images[i].start));
}

/* Appends a record of the device after what was printed so far. With no bytes, it only waits for that output. */
EXPORT void offscope_record_device(const void *bytes, size_t size) {
  if (!agent.control)
    return;
  output_catch_up();
  if (size > 0 && events_wanted())
    record_device(events_stamp(), bytes, size);
}
