/* AMD kernels and their dispatches, for the stand-in HSA and HIP runtimes. */
#pragma once

#include "protocol/hsa.h"

#include <stddef.h>

#define MOST_PARAMETERS 1024

struct kernel {
  uint64_t handle, descriptor;
  uint32_t group_bytes, private_bytes, kernarg_bytes;
  uint8_t has_dynamic_stack;
  size_t count;
  struct {
    uint32_t offset, bytes;
  } parameters[];
};

/* The kernel of a loaded image whose symbol has so many characters; null if there is none. */
struct kernel *dispatch_find_kernel(uint64_t image, const char *symbol, size_t length);

/* Runs a kernel to its end, and returns a result code of protocol/driver.h. A fault also gives its address. */
int dispatch_run(const struct kernel *kernel, const struct dispatch_packet *packet, uint64_t flags, uint64_t *fault);
