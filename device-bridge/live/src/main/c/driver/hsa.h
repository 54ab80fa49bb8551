/* What the parts of the stand-in HSA runtime share. All its work is done within the call that asks for it. */
#pragma once

#include "driver/connection.h"
#include "driver/dispatch.h"

#include <string.h>

enum { AGENT_CPU = 1, AGENT_GPU };

/* Answers a question about an attribute, whose `value` is of that type. */
#define ANSWER(type, ...) (memcpy(value, &(type){__VA_ARGS__}, sizeof(type)), HSA_SUCCESS)

#define HSA_SUCCEEDS(name)                                                                                             \
  EXPORT int name(void) {                                                                                              \
    return HSA_SUCCESS;                                                                                                \
  }

/* Waits until each of some signals is 0, or is absent. */
void signals_await(const uint64_t *signals, size_t count);
void signal_complete(uint64_t signal);

/* The kernel of a dispatch packet, or null. */
const struct kernel *executable_kernel_at(uint64_t descriptor);
