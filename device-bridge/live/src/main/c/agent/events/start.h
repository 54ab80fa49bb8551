/* Starts recording in this process, and sees to its forks and its end. */
#pragma once

#include "recording/agent.h"

/* Starts at the first call, if a recording is wanted. Returns whether this process records. */
RARE bool start_once(void);

static inline bool start_recording(void) {
  return atomic_load_explicit(&agent.control, memory_order_acquire) || start_once();
}

/* For a copy that was loaded into a running program; it records privately. Returns 0 or an errno. */
int start_late(void);
