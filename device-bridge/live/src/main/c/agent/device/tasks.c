#include "device/tasks.h"

#include "common/lock.h"
#include "host/got.h"
#include "recording/thread.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef int32_t task_body(int32_t thread, void *task);

/* The start of the runtime's kmp_task_t. */
struct task {
  void *shared;
  task_body *body;
};

struct deferred {
  struct task *task;
  task_body *body;
  uint64_t number;
};

static struct task *(*allocate)(void *, int32_t, int32_t, size_t, size_t, task_body *, int64_t);
static int (*parallel_level)(void);
static lock taken;
static void *waiting;
static _Atomic uint64_t created, created_at_wait;

static int compare(const void *one, const void *other) {
  uintptr_t a = (uintptr_t)((const struct deferred *)one)->task, b = (uintptr_t)((const struct deferred *)other)->task;
  return (a > b) - (a < b);
}

static void record(enum task_step step, uint64_t number) {
  if (thread_is_recorded())
    record_task(self.id ? self.id : thread_stamp().thread, step, number);
}

static int32_t run(int32_t thread, void *task) {
  lock_take(&taken);
  struct deferred own = **(struct deferred **)tfind(&(struct deferred){.task = task}, &waiting, compare);
  lock_release(&taken);
  record(TASK_RUNS, own.number);
  return own.body(thread, task);
}

static void at_exit(void) {
  if (created_at_wait != created)
    record(TASK_EXITS, 0);
}

/* An entry stays until another task has its address, since the runtime may call a body more than once. */
static struct task *follow_allocate(void *place, int32_t thread, int32_t flags, size_t bytes, size_t shared_bytes,
                                    task_body *body, int64_t device) {
  struct task *task = allocate(place, thread, flags, bytes, shared_bytes, body, device);
  struct deferred *entry = malloc(sizeof *entry), **node = NULL;
  uint64_t number = ++created;
  /* Registered after the runtime's own clean-up, so that it runs before it. */
  if (number == 1)
    atexit(at_exit);
  if (entry && lock_take(&taken)) {
    *entry = (struct deferred){task, body, number};
    node = tsearch(entry, &waiting, compare);
    if (node) {
      **node = *entry;
      entry = *node == entry ? NULL : entry;
      task->body = run;
    }
    lock_release(&taken);
  }
  free(entry);
  record(parallel_level() == 0 ? TASK_CREATED_SERIAL : TASK_CREATED, number);
  return task;
}

/* None of the functions that wait has more arguments than these, or others than integers and pointers. */
#define WAITS(X)                                                                                                       \
  X(__kmpc_omp_taskwait) X(__kmpc_omp_taskwait_51) X(__kmpc_omp_taskwait_deps_51) X(__kmpc_omp_wait_deps)              \
  X(__kmpc_end_taskgroup) X(__kmpc_barrier) X(__kmpc_cancel_barrier)
#define DEFINE(name)                                                                                                   \
  static long (*original##name)(long, long, long, long, long, long, long);                                             \
  BEFORE_SANITIZERS static long follow##name(long a, long b, long c, long d, long e, long f, long g) {                 \
    if (created_at_wait != created) {                                                                                  \
      created_at_wait = created;                                                                                       \
      record(TASK_WAITS, 0);                                                                                           \
    }                                                                                                                  \
    return original##name(a, b, c, d, e, f, g);                                                                        \
  }
WAITS(DEFINE)

static void *replacement(const char *name) {
#define FOLLOW(function) strcmp(name, #function) == 0 && original##function ? (void *)follow##function:
  return WAITS(FOLLOW) strcmp(name, "__kmpc_omp_target_task_alloc") == 0 ? (void *)follow_allocate : NULL;
}

void tasks_follow(void) {
#define FIND(name) original##name = loader_find(RUNTIME_LLVM, #name);
  WAITS(FIND)
  allocate = loader_find(RUNTIME_LLVM, "__kmpc_omp_target_task_alloc");
  parallel_level = loader_find(RUNTIME_LLVM, "omp_get_level");
  if (allocate && parallel_level)
    got_replace("", replacement);
}

void tasks_after_fork(void) {
  lock_release(&taken);
}
