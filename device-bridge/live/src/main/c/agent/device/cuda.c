#include "device/cuda.h"

#include "host/got.h"
#include "protocol/driver.h"
#include "recording/thread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARY "libcuda.so"
/* A thread that runs this far ahead of its device goes untimed for a while. */
#define MOST_AWAITED 4096

typedef uintptr_t word;

static struct {
  _Atomic bool searched;
  int (*create)(void **event, unsigned flags);
  int (*record)(void *event, void *stream);
  int (*query)(void *event);
  int (*elapsed)(float *millis, void *start, void *end);
  int (*destroy)(void *event);
  int (*query_stream)(void *stream);
} driver;

struct interval {
  void *start, *end;
};

/* One thread's intervals whose times are yet to be recorded, oldest first. It outlives its thread. */
struct awaited {
  struct awaited *next;
  lock busy;
  uint32_t thread;
  _Atomic size_t count;
  size_t first;
  struct interval ring[MOST_AWAITED];
};

static struct awaited *_Atomic all_awaited;

static THREAD_LOCAL struct {
  struct awaited *awaited;
  struct interval open;
  void *stream;
  bool knows_stream;
} own;

static void *find(const char *name) {
  return loader_find_in(LIBRARY, name);
}

static void search_driver(void) {
  if (driver.searched)
    return;
  driver.create = find("cuEventCreate");
  driver.record = find("cuEventRecord");
  driver.query = find("cuEventQuery");
  driver.elapsed = find("cuEventElapsedTime") ?: find("cuEventElapsedTime_v2");
  driver.destroy = find("cuEventDestroy_v2") ?: find("cuEventDestroy");
  driver.query_stream = find("cuStreamQuery");
  driver.searched = true;
}

static void discard(struct interval *interval) {
  if (interval->start)
    driver.destroy(interval->start);
  if (interval->end)
    driver.destroy(interval->end);
  *interval = (struct interval){0};
}

/* With `last_chance`, work that is still running is recorded as having no time. */
RARE static void record_times_of(struct awaited *awaited, bool last_chance) {
  if (!lock_take(&awaited->busy))
    return;
  int saved_errno = errno;
  for (; awaited->count > 0; awaited->count--) {
    struct interval *oldest = &awaited->ring[awaited->first];
    int status = driver.query(oldest->end);
    if (status == NOT_READY && !last_chance)
      break;
    float millis = 0;
    bool known = status == SUCCESS && driver.elapsed(&millis, oldest->start, oldest->end) == SUCCESS;
    record_device_time(awaited->thread, known ? (int64_t)((double)millis * 1e6 + 0.5) : -1);
    discard(oldest);
    awaited->first = (awaited->first + 1) % MOST_AWAITED;
  }
  errno = saved_errno;
  lock_release(&awaited->busy);
}

/* Events go with their context, and with the driver at exit. */
static void record_all_times(void) {
  for (struct awaited *awaited = all_awaited; awaited; awaited = awaited->next)
    record_times_of(awaited, true);
}

static bool has_room(void) {
  static atomic_flag registered = ATOMIC_FLAG_INIT;
  if (!own.awaited && (own.awaited = calloc(1, sizeof *own.awaited))) {
    own.awaited->thread = self.id;
    own.awaited->next = all_awaited;
    while (!atomic_compare_exchange_weak(&all_awaited, &own.awaited->next, own.awaited)) {
    }
    /* Registered after the driver's own clean-up, so that it runs before it. */
    if (!atomic_flag_test_and_set(&registered))
      atexit(record_all_times);
  }
  return own.awaited && own.awaited->count < MOST_AWAITED;
}

static bool mark(void **event, void *stream) {
  if (driver.create(event, 0) != SUCCESS)
    *event = NULL;
  return *event && driver.record(*event, stream) == SUCCESS;
}

/* A copy within a launch is the runtime's own, and the agent's own copies are masked. Returns whether to time it. */
static bool before_work(bool is_recorded, void *stream) {
  if (!is_recorded || self.masked)
    return false;
  own.stream = stream;
  own.knows_stream = true;
  if (!driver.create || !driver.record || !driver.query || !driver.elapsed || !driver.destroy || !has_room())
    return false;
  discard(&own.open); /* An image's constructors may run within the same launch, before its kernel. */
  bool marked = mark(&own.open.start, stream);
  if (!marked)
    discard(&own.open);
  return marked;
}

static int after_work(bool timed, int status) {
  if (timed && (status != SUCCESS || !mark(&own.open.end, own.stream)))
    discard(&own.open);
  return status;
}

#define WRAP_WORK(function, parameters, arguments, is_recorded, stream)                                                \
  static int(*real_##function) parameters;                                                                             \
  static int wrap_##function parameters {                                                                              \
    bool timed = before_work(is_recorded, stream);                                                                     \
    return after_work(timed, real_##function arguments);                                                               \
  }
#define WRAP_COPY(function)                                                                                            \
  WRAP_WORK(function, (word to, word from, size_t bytes, void *stream), (to, from, bytes, stream), self.copying, stream)
#define WRAP_CLOSE(function)                                                                                           \
  static int (*real_##function)(word);                                                                                 \
  static int wrap_##function(word what) {                                                                              \
    record_all_times();                                                                                                \
    return real_##function(what);                                                                                      \
  }

WRAP_WORK(cuLaunchKernel,
          (void *kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared,
           void *stream, void **each, void **extras),
          (kernel, gx, gy, gz, bx, by, bz, shared, stream, each, extras), self.launch.kernel, stream)
WRAP_WORK(cuLaunchKernelEx, (const struct launch_configuration *how, void *kernel, void **each, void **extras),
          (how, kernel, each, extras), self.launch.kernel, how ? how->stream : NULL)
WRAP_WORK(cuMemcpyPeerAsync, (word to, void *to_context, word from, void *from_context, size_t bytes, void *stream),
          (to, to_context, from, from_context, bytes, stream), self.copying, stream)
WRAP_COPY(cuMemcpyHtoDAsync_v2)
WRAP_COPY(cuMemcpyDtoHAsync_v2)
WRAP_COPY(cuMemcpyDtoDAsync_v2)
WRAP_CLOSE(cuCtxDestroy_v2)
WRAP_CLOSE(cuDevicePrimaryCtxRelease_v2)
WRAP_CLOSE(cuDevicePrimaryCtxReset_v2)

#define ENTRY(function) {#function, wrap_##function, (void **)&real_##function}

static const struct wrapped wrapped[] = {
    ENTRY(cuLaunchKernel),
    ENTRY(cuLaunchKernelEx),
    ENTRY(cuMemcpyPeerAsync),
    ENTRY(cuMemcpyHtoDAsync_v2),
    ENTRY(cuMemcpyDtoHAsync_v2),
    ENTRY(cuMemcpyDtoDAsync_v2),
    ENTRY(cuCtxDestroy_v2),
    ENTRY(cuDevicePrimaryCtxRelease_v2),
    ENTRY(cuDevicePrimaryCtxReset_v2),
    {0}};

bool cuda_wraps(const char *name) {
  return wrapped_named(wrapped, name)->name && !agent_has_virtual_device();
}

void *cuda_wrap(const char *name, void *function) {
  if (!function || function != find(name))
    return function;
  search_driver();
  *wrapped_named(wrapped, name)->real = function;
  return wrapped_named(wrapped, name)->wrapper;
}

static void *replacement(const char *name) {
  return wrapped_replacement(wrapped, name);
}

/* The functions are looked up beforehand: dlsym within got_replace could deadlock with another thread's dlopen. */
void cuda_wrap_linked(const char *file_prefix) {
  if (agent_has_virtual_device() || !loader_path_of(LIBRARY))
    return;
  for (const struct wrapped *entry = wrapped; entry->name; entry++)
    cuda_wrap(entry->name, find(entry->name));
  got_replace(file_prefix, replacement);
}

bool cuda_is_timing(void) {
  return own.open.end;
}

void cuda_await_time(void) {
  struct awaited *awaited = own.awaited;
  if (!lock_take(&awaited->busy))
    return;
  awaited->ring[(awaited->first + awaited->count++) % MOST_AWAITED] = own.open;
  own.open = (struct interval){0};
  lock_release(&awaited->busy);
}

void cuda_record_times(void) {
  if (own.awaited && own.awaited->count > 0)
    record_times_of(own.awaited, false);
}

bool cuda_knows_stream(void) {
  return own.knows_stream && driver.query_stream;
}

bool cuda_stream_is_busy(void) {
  return driver.query_stream(own.stream) == NOT_READY;
}

void cuda_forget_stream(void) {
  own.knows_stream = false;
}

/* The child cannot use its parent's device. */
void cuda_after_fork(void) {
  all_awaited = NULL;
  memset(&own, 0, sizeof own);
}
