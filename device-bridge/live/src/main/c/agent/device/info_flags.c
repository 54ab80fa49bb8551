#include "device/info_flags.h"

#include "common/system.h"

#define UNKNOWN UINT64_MAX

/* ROCm turns the two bits of LIBOMPTARGET_KERNEL_TRACE into these, which mean nothing to other runtimes. */
#define ROCM_KERNEL_TRACE 0x1000u
#define ROCM_CALL_TRACE 0xff000200u

static _Atomic uint64_t known = UNKNOWN;

RARE static void read_environment(void) {
  uint32_t trace = mask_in_environment("LIBOMPTARGET_KERNEL_TRACE");
  known = mask_in_environment("LIBOMPTARGET_INFO") | (trace & 1 ? ROCM_KERNEL_TRACE : 0) |
          (trace & 2 ? ROCM_CALL_TRACE : 0);
}

uint32_t info_flags(void) {
  if (known == UNKNOWN)
    read_environment();
  return (uint32_t)known;
}

void info_flags_set(uint32_t flags) {
  known = flags;
}
