#include "host/clock.h"

#include "common/lock.h"

/* Asking the system for the time would be a fifth of what recording a tiny launch costs. So for this many ticks after
 * each real reading, some 40 microseconds, a thread counts on from it with the processor's own counter. A counter that
 * jumps or changes its rate can put a time off by no more than that. */
#define TRUSTED_TICKS 100000
#define SHORTEST_CALIBRATION_TICKS (1u << 20)
#define LONGEST_CALIBRATION_NANOS 1000000000u
/* A reading that took longer was interrupted, and does not tell which tick it belongs to. */
#define LONGEST_READING_TICKS 1000

struct reading {
  uint64_t ticks, nanos;
};

static _Atomic uint64_t offset;
static _Atomic uint64_t stopped_at;

static THREAD_LOCAL struct {
  struct reading latest, calibrated;
  uint64_t nanos_per_tick; /* In 32.32 fixed point. */
  uint64_t trusted_ticks;  /* 0 until the rate is known. */
} counter;

/* Without a counter the rate never becomes known, and each time is a real reading. */
static uint64_t read_ticks(void) {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#else
  return 0;
#endif
}

static void calibrate(struct reading now) {
  uint64_t ticks = now.ticks - counter.calibrated.ticks, nanos = now.nanos - counter.calibrated.nanos;
  if (ticks < SHORTEST_CALIBRATION_TICKS)
    return;
  bool plausible = nanos < LONGEST_CALIBRATION_NANOS && nanos < 2 * ticks && ticks < 16 * nanos;
  counter.nanos_per_tick = plausible ? (nanos << 32) / ticks : 0;
  counter.trusted_ticks = plausible ? TRUSTED_TICKS : 0;
  counter.calibrated = now;
}

RARE static uint64_t read_really(uint64_t ticks_before) {
  uint64_t nanos = system_nanos(CLOCK_MONOTONIC), took = read_ticks() - ticks_before;
  if (took < LONGEST_READING_TICKS) {
    counter.latest = (struct reading){ticks_before + took / 2, nanos};
    calibrate(counter.latest);
  }
  return nanos;
}

uint64_t clock_nanos(void) {
  uint64_t stopped = stopped_at;
  if (stopped)
    return stopped;
  uint64_t ticks = read_ticks(), since = ticks - counter.latest.ticks;
  if (since >= counter.trusted_ticks)
    return offset + read_really(ticks);
  return offset + counter.latest.nanos + (since * counter.nanos_per_tick >> 32);
}

void clock_start(void) {
  offset = system_nanos(CLOCK_REALTIME) - system_nanos(CLOCK_MONOTONIC);
}

void clock_stop(void) {
  stopped_at = clock_nanos();
}

void clock_restart(void) {
  if (stopped_at) {
    offset = stopped_at - system_nanos(CLOCK_MONOTONIC);
    stopped_at = 0;
  }
}
