#include "device/holds.h"

#include "device/capture.h"
#include "device/cuda.h"
#include "device/debug_kind.h"
#include "device/memory.h"
#include "host/clock.h"
#include "recording/channel.h"
#include "recording/output.h"

#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <unistd.h>

#define SHORTEST_POLL_MICROS 50
#define LONGEST_POLL_MICROS 5000

/* Returns whether all that the launch's region has queued is known to be done. */
static bool await_device(const struct launch *launch) {
  const struct plugin_queue *plugin = &launch->plugin;
  if (!launch->queued || agent_has_virtual_device())
    return true;
  if (cuda_knows_stream() && !(agent.has_remote_calls && plugin->synchronize)) {
    uint64_t deadline = agent.has_remote_calls ? clock_nanos() + REMOTE_CALL_PATIENCE_NANOS : UINT64_MAX;
    while (cuda_stream_is_busy() && clock_nanos() < deadline && channel_has_debugger())
      sleep_micros(200);
    return !cuda_stream_is_busy();
  }
  if (plugin->synchronize)
    return !*plugin->queue || plugin->synchronize(plugin->device, plugin->queue) == 0;
  return !self.has_queued_work;
}

static bool may_be_in_flight(const struct launch *launch) {
  return !(channel_has_debugger() && await_device(launch));
}

/* Waits for the holds of other threads and processes to end. */
static bool take_turn(struct control *control) {
  while (channel_has_debugger()) {
    uint32_t holder = 0;
    if (atomic_compare_exchange_strong(&control->holder, &holder, (uint32_t)getpid()))
      return true;
    if (kill((pid_t)holder, 0) != 0 && errno == ESRCH)
      atomic_compare_exchange_strong(&control->holder, &holder, 0);
    sleep_micros(1000);
  }
  return false;
}

static void announce(struct control *control, enum hold_reason reason, const struct launch *launch, bool in_flight) {
  control->reply_serial = control->request_serial;
  control->hold_reason = reason;
  control->hold_thread = self.id;
  control->hold_launch = launch ? launch->number : 0;
  control->hold_flags = (in_flight ? HOLD_MAY_BE_IN_FLIGHT : 0) | (agent.unified_memory ? HOLD_UNIFIED_MEMORY : 0) |
                        (launch && launch->flags & LAUNCH_PRESUMED ? HOLD_AT_ENTRY_POINT : 0);
  control->hold_serial = ++control->holds;
}

static bool serve(struct control *control, enum runtime runtime) {
  void *address = (void *)(uintptr_t)control->second;
  size_t bytes = control->third;
  int device = (int)control->first;
  if (bytes > sizeof control->data)
    return false;
  switch ((enum request)control->request) {
  case REQUEST_LOOK_UP:
    for (uint64_t *pair = (uint64_t *)control->data; bytes >= 2 * sizeof *pair; pair += 2, bytes -= 2 * sizeof *pair)
      pair[1] = (uintptr_t)memory_look_up(runtime, (int)pair[0], (void *)(uintptr_t)pair[1]);
    return true;
  case REQUEST_READ_HOST:
  case REQUEST_WRITE_HOST:
    return channel_copy(address, bytes, control->request == REQUEST_WRITE_HOST);
  case REQUEST_READ_DEVICE:
    return memory_read(runtime, device, address, control->data, bytes);
  case REQUEST_WRITE_DEVICE:
    return memory_write(runtime, device, address, control->data, bytes);
  case REQUEST_HOST_STACK:
    return backtrace((void **)control->data, HOST_STACK_CALLS) > 0;
  case REQUEST_CAPTURE:
    capture_on_request((char *)control->data, bytes);
    return true;
  default:
    return false;
  }
}

/* Returns whether the debugger said to resume, rather than went away. */
static bool serve_until_released(struct control *control, const struct launch *launch) {
  for (long pause = SHORTEST_POLL_MICROS;; pause += pause < LONGEST_POLL_MICROS ? pause / 8 : 0) {
    uint32_t serial = control->request_serial;
    if (launch)
      debug_kind_apply();
    if (serial == control->reply_serial) {
      if (!channel_has_debugger())
        return false;
      sleep_micros(pause);
    } else if (control->request == REQUEST_RESUME) {
      return true;
    } else {
      control->failed = !launch || !serve(control, launch->runtime);
      control->reply_serial = serial;
      pause = SHORTEST_POLL_MICROS;
    }
  }
}

static void remember(struct kernel *kernel, uint64_t next_stop, uint32_t generation) {
  kernel->next_stop = next_stop;
  kernel->generation = generation;
}

RARE static void hold(enum hold_reason reason, struct launch *launch) {
  struct control *control = agent.control;
  int saved_errno = errno;
  uint32_t generation = control->generation;
  bool resumed = false;
  bool in_flight = launch && (launch->hold_at_dispatch ? launch->in_flight : may_be_in_flight(launch));
  cuda_record_times();
  if (take_turn(control)) {
    /* Another process may have been held before its load while this one waited. */
    if (launch || control->hold_before_load) {
      clock_stop();
      output_catch_up();
      announce(control, reason, launch, in_flight);
      resumed = serve_until_released(control, launch);
      control->hold_serial = 0;
      clock_restart();
    }
    if (resumed && launch) {
      remember(launch->kernel, control->first, (uint32_t)control->second);
      launch->hold_after = control->third != 0;
    }
    control->holder = 0;
  }
  if (!resumed && launch) {
    remember(launch->kernel, UINT64_MAX, generation);
    if (!channel_has_debugger())
      control->step = false;
  }
  errno = saved_errno;
}

void holds_before_load(void) {
  if (agent.control->hold_before_load) {
    hold(HOLD_BEFORE_LOAD, NULL);
    agent.control->hold_before_load = false;
  }
}

void holds_at_launch(struct launch *launch) {
  const struct control *control = agent.control;
  if (!control->step && launch->kernel->generation == control->generation && launch->number < launch->kernel->next_stop)
    return;
  /* Within its dispatch, a runtime cannot be asked to wait. */
  if (agent.followed_images > 0 && agent.followed_images >= agent.images && !(launch->flags & LAUNCH_PRESUMED)) {
    launch->in_flight = may_be_in_flight(launch);
    launch->hold_at_dispatch = true;
  } else {
    hold(HOLD_AT_LAUNCH, launch);
  }
}

void holds_at_dispatch(struct launch *launch) {
  if (launch->hold_at_dispatch)
    hold(HOLD_AT_LAUNCH, launch);
  launch->hold_at_dispatch = false;
}

void holds_after_kernel(struct launch *launch) {
  hold(HOLD_AFTER_KERNEL, launch);
}
