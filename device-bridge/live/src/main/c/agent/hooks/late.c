#include "hooks/late.h"

#include "device/cuda.h"
#include "events/start.h"
#include "host/got.h"
#include "protocol/attach.h"
#include "runtimes/grid.h"
#include "runtimes/late_launches.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#define DEBUGGER_PATIENCE_MILLIS 10000

static struct redirection {
  const char *name;
  void *wrapper;
} redirections[] = {
    {.name = "__tgt_target_mapper"},
    {.name = "__tgt_target_nowait_mapper"},
    {.name = "__tgt_target_teams_mapper"},
    {.name = "__tgt_target_teams_nowait_mapper"},
    {.name = "__tgt_target_kernel"},
    {.name = "__tgt_target_kernel_nowait"},
    {.name = "__tgt_target_data_begin_mapper"},
    {.name = "__tgt_target_data_begin_nowait_mapper"},
    {.name = "__tgt_target_data_end_mapper"},
    {.name = "__tgt_target_data_end_nowait_mapper"},
    {.name = "__tgt_target_data_update_mapper"},
    {.name = "__tgt_target_data_update_nowait_mapper"},
    {.name = "__tgt_unregister_lib"},
    {.name = "__tgt_set_info_flag"},
    {.name = "GOMP_target_ext"},
    {.name = "GOMP_target_data_ext"},
    {.name = "GOMP_target_end_data"},
    {.name = "GOMP_target_update_ext"},
    {.name = "GOMP_target_enter_exit_data"},
    {.name = "GOMP_offload_unregister_ver"},
    {0},
};

static void *wrapper_named(const char *name) {
  const struct redirection *entry = redirections;
  while (entry->name && strcmp(entry->name, name) != 0)
    entry++;
  return entry->wrapper;
}

static enum runtime runtime_of(const char *function) {
  return *function == 'G' ? RUNTIME_GCC : RUNTIME_LLVM;
}

/* The wrappers are looked up beforehand, since dlsym within got_replace could deadlock with another thread's dlopen. */
static const struct redirection *find_wrappers(void *own_handle, const void *entered) {
  const struct redirection *of_entered = NULL;
  for (struct redirection *entry = redirections; entry->name; entry++) {
    entry->wrapper = loader_dlsym()(own_handle, entry->name);
    if (loader_find(runtime_of(entry->name), entry->name) == entered)
      of_entered = entry;
  }
  return of_entered;
}

static void catch_up(enum runtime runtime) {
  record_notice("after a late attach, the program's output, the DebugKind written to the device and the regions of"
                " libraries that it opens from now on are not seen. Data mapped earlier is listed only at a launch that"
                " uses it, and where that launch gives no size, the size is inferred.");
  if (runtime == RUNTIME_LLVM)
    record_debug_kind_asked(agent_process(), mask_in_environment(DEBUG_KIND_VARIABLE));
  late_find_images();
  bool has_plugins = late_wrap_plugins(runtime);
  if (runtime == RUNTIME_LLVM && grid_start() && !has_plugins)
    late_watch_launches();
  cuda_wrap_linked(runtime == RUNTIME_GCC ? "libgomp-plugin" : "libomptarget");
  got_replace("", wrapper_named);
}

static bool exists(int pid) {
  return kill(pid, 0) == 0 || errno != ESRCH;
}

/* The next launch may be an hour away, so this one waits to be the first that the debugger holds. */
static void await_debugger(int requester) {
  for (int i = 0; i < DEBUGGER_PATIENCE_MILLIS && agent.control->paused && exists(requester); i++)
    sleep_micros(1000);
}

static void *start(void *own_handle, void *entered, _Atomic uintptr_t *state, int requester) {
  static char failure[128];
  const struct redirection *entry = find_wrappers(own_handle, entered);
  int error = entry ? start_late() : ENOTSUP;
  if (error) {
    snprintf(failure, sizeof failure, "it cannot record in its temporary folder: %s", strerror(error));
    *state = (uintptr_t)failure;
    return entered;
  }
  agent.control->paused = true; /* Until the debugger has joined. */
  catch_up(runtime_of(entry->name));
  *state = STATE_READY;
  await_debugger(requester);
  return entry->wrapper;
}

/* Called on the way into the runtime's function `entered`, where the thread holds no lock of the C library or the
 * runtime. Returns the function to go on with. Threads that arrive while another is starting the agent pass by. */
EXPORT void *offscope_attach(void *own_handle, void *entered, _Atomic uintptr_t *state, int requester) {
  int saved_errno = errno;
  uintptr_t armed = STATE_ARMED;
  bool wanted = exists(requester);
  if (atomic_compare_exchange_strong(state, &armed, wanted ? STATE_STARTING : STATE_CANCELLED) && wanted)
    entered = start(own_handle, entered, state, requester);
  errno = saved_errno;
  return entered;
}
