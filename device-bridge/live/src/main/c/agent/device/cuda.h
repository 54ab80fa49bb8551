/* Stands between an offload runtime and the CUDA driver, to time launches and copies by the device's own clock.
 *
 * An event goes into the stream before and after each. Nothing waits for them; they are read once they have passed. */
#pragma once

#include "common/system.h"

/* What cuLaunchKernelEx takes. */
struct launch_configuration {
  unsigned grid[3], block[3], shared_bytes;
  void *stream;
};

/* Whether a function of this name is of interest, and then what the runtime should get in its place. */
bool cuda_wraps(const char *name);
void *cuda_wrap(const char *name, void *function);

/* Does the same for the objects of a name that are linked with the driver. */
void cuda_wrap_linked(const char *file_prefix);

/* Whether this thread's open launch or copy is being timed. If so, cuda_await_time must follow its end record. */
bool cuda_is_timing(void);
RARE void cuda_await_time(void);

/* Records the times of this thread's work that the device has done by now. */
void cuda_record_times(void);

/* Whether the stream that this thread last used for its region is known, and then whether it still has work. */
bool cuda_knows_stream(void);
bool cuda_stream_is_busy(void);

/* The runtime gives each region a stream of its own choosing. */
void cuda_forget_stream(void);

void cuda_after_fork(void);
