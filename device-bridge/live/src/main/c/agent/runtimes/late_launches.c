/* Finds the two moments of a launch at which to hold, in a runtime that offers a late tool neither.
 *
 * Its data is mapped and the kernel not started when the plugin logs "Launching kernel". The kernel has been started
 * and nothing is unmapped yet when that thread next goes to lock the device's mapping table. */
#include "runtimes/late_launches.h"

#include "device/memory.h"
#include "events/events.h"
#include "host/got.h"

#include <pthread.h>
#include <string.h>

#define MOST_DEVICES 64
#define KERNEL_PREFIX "__omp_offloading_"

static _Atomic bool watching;
static THREAD_LOCAL pthread_mutex_t *outermost, *ends_launch;
static THREAD_LOCAL unsigned locks_held;

static int watched_lock(pthread_mutex_t *mutex) {
  if (mutex == ends_launch) {
    ends_launch = NULL;
    /* A launch without arguments unmaps nothing, and has ended with its region. */
    if (self.launch.kernel)
      launch_end();
  }
  if (locks_held++ == 0)
    outermost = mutex;
  return pthread_mutex_lock(mutex);
}

static int watched_unlock(pthread_mutex_t *mutex) {
  locks_held--;
  return pthread_mutex_unlock(mutex);
}

static void *replacement(const char *name) {
  if (strcmp(name, "pthread_mutex_lock") == 0)
    return watched_lock;
  return strcmp(name, "pthread_mutex_unlock") == 0 ? (void *)watched_unlock : NULL;
}

/* It is the last lock that looking up an address takes, but for those of the entries, which are taken inside it. */
static pthread_mutex_t *table_lock(int device) {
  static pthread_mutex_t *_Atomic locks[MOST_DEVICES];
  if (device < 0 || device >= MOST_DEVICES)
    return NULL;
  if (!locks[device]) {
    outermost = NULL;
    locks_held = 0;
    memory_look_up(RUNTIME_LLVM, device, locks);
    locks[device] = outermost;
  }
  return locks[device];
}

void late_watch_launches(void) {
  got_replace("libomptarget.so", replacement);
  watching = true;
  agent_announce_layer(LAYER_SILENT);
}

bool late_sees_launches(void) {
  return watching;
}

void late_launch_line(const char *kernel) {
  /* The runtime also launches kernels of its own, such as an image's constructors. */
  if (strncmp(kernel, KERNEL_PREFIX, strlen(KERNEL_PREFIX)) != 0)
    return;
  ends_launch = NULL;
  if (launch_begin(&(struct submission){.queued = agent.asynchronous}))
    ends_launch = table_lock(self.region->device);
}
