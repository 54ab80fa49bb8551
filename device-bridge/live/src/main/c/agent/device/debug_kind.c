#include "device/debug_kind.h"

#include "device/memory.h"
#include "recording/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENVIRONMENT_SYMBOL "__omp_rtl_device_environment"
#define ENVIRONMENT_BYTES 48

/* The start of the device runtime's struct. */
struct device_environment {
  uint32_t debug_kind, device_count, device_number;
};

struct placed_environment {
  struct placed_environment *next;
  int device;
  void *address;
};

static struct placed_environment *_Atomic placed;
static uint32_t version_at_load;
static _Atomic uint32_t applied_version;
static THREAD_LOCAL bool environment_expected;

void debug_kind_before_load(void) {
  applied_version = version_at_load = agent.control->debug_kind_version;
  if (version_at_load) {
    char decimal[16];
    snprintf(decimal, sizeof decimal, "%u", (unsigned)agent.control->debug_kind);
    setenv(DEBUG_KIND_VARIABLE, decimal, 1);
  }
  record_debug_kind_asked(agent_process(), mask_in_environment(DEBUG_KIND_VARIABLE));
}

void debug_kind_image_loaded(const void *image, size_t bytes) {
  environment_expected = image && memmem(image, bytes, ENVIRONMENT_SYMBOL, sizeof ENVIRONMENT_SYMBOL);
}

bool debug_kind_intercept(const struct operation *operation) {
  /* LLVM 22 writes it as the first copy after the load; LLVM 19 has written it before, unseen. */
  bool expected = environment_expected;
  environment_expected = false;
  if (!expected || operation->kind != OPERATION_TO_DEVICE || operation->bytes != ENVIRONMENT_BYTES)
    return false;
  struct device_environment *environment = (struct device_environment *)operation->host;
  if (environment->device_number != (uint32_t)operation->device || environment->device_count == 0 ||
      environment->device_count > 1024)
    return false;
  if (agent.control->debug_kind_version != version_at_load)
    environment->debug_kind = agent.control->debug_kind;
  record_debug_kind_written(thread_stamp(), operation->device, environment->debug_kind);
  struct placed_environment *place = malloc(sizeof *place);
  if (place) {
    *place = (struct placed_environment){placed, operation->device, (void *)operation->on_device};
    while (!atomic_compare_exchange_weak(&placed, &place->next, place)) {
    }
    agent.control->debug_kind_writable = true;
  }
  return true;
}

RARE static void write_to_devices(void) {
  for (const struct placed_environment *place = placed; place; place = place->next) {
    uint32_t value = agent.control->debug_kind;
    if (memory_write(RUNTIME_LLVM, place->device, place->address, &value, sizeof value) &&
        memory_read(RUNTIME_LLVM, place->device, place->address, &value, sizeof value))
      record_debug_kind_written(thread_stamp(), place->device, value);
  }
}

void debug_kind_apply(void) {
  uint32_t version = agent.control->debug_kind_version;
  if (version != applied_version && atomic_exchange(&applied_version, version) != version)
    write_to_devices();
}

void debug_kind_forget(void) {
  agent.control->debug_kind_writable = false;
  retire(atomic_exchange(&placed, NULL));
}
