#include "runtimes/plugins.h"

#include "device/contents.h"
#include "events/cuda_dispatch.h"
#include "events/events.h"
#include "runtimes/gcc.h"
#include "runtimes/llvm.h"

#include <string.h>

/* Every wrapped function takes at most nine integers or pointers, so one signature forwards them all. */
typedef uintptr_t word;
#define PARAMETERS word a, word b, word c, word d, word e, word f, word g, word h, word i
typedef word plugin_function(PARAMETERS);

enum { LLVM_LAUNCH = 100, LLVM_LOAD, GCC_LAUNCH, GCC_LOAD };

/* What a function does, and which of its arguments, from 0, is what; 0 is the device and so stands for none. A function
 * with a queue may return before the device has done the work. */
static const struct meaning {
  const char *name;
  int action, host, on_device, bytes, queue;
} meanings[] = {
    {"__tgt_rtl_data_alloc", OPERATION_ALLOCATE, 2, 0, 1, 0},
    {"__tgt_rtl_data_alloc_base", OPERATION_ALLOCATE, 2, 0, 1, 0}, /* Intel */
    {"__tgt_rtl_data_delete", OPERATION_RELEASE, 0, 1, 0, 0},
    {"__tgt_rtl_data_submit", OPERATION_TO_DEVICE, 2, 1, 3, 0},
    {"__tgt_rtl_data_submit_async", OPERATION_TO_DEVICE, 2, 1, 3, 4},
    {"__tgt_rtl_data_retrieve", OPERATION_FROM_DEVICE, 1, 2, 3, 0},
    {"__tgt_rtl_data_retrieve_async", OPERATION_FROM_DEVICE, 1, 2, 3, 4},
    {"__tgt_rtl_data_exchange", OPERATION_ON_DEVICE, 0, 3, 4, 0},
    {"__tgt_rtl_data_exchange_async", OPERATION_ON_DEVICE, 0, 3, 4, 5},
    {"__tgt_rtl_load_binary", LLVM_LOAD, 0, 0, 0, 0},
    {"__tgt_rtl_run_target_region", LLVM_LAUNCH, 0, 0, 0, 0},
    {"__tgt_rtl_run_target_region_async", LLVM_LAUNCH, 0, 0, 0, 5},
    {"__tgt_rtl_run_target_team_region", LLVM_LAUNCH, 0, 0, 0, 0},
    {"__tgt_rtl_run_target_team_region_async", LLVM_LAUNCH, 0, 0, 0, 8},
    {"__tgt_rtl_run_target_team_nd_region", LLVM_LAUNCH, 0, 0, 0, 0}, /* Intel */
    {"__tgt_rtl_launch_kernel", LLVM_LAUNCH, 0, 0, 0, 5},
    {"__tgt_rtl_launch_kernel_sync", LLVM_LAUNCH, 0, 0, 0, 0}, /* ROCm, when there is an OMPT tool */
    {"GOMP_OFFLOAD_alloc", OPERATION_ALLOCATE, 0, 0, 1, 0},
    {"GOMP_OFFLOAD_free", OPERATION_RELEASE, 0, 1, 0, 0},
    {"GOMP_OFFLOAD_host2dev", OPERATION_TO_DEVICE, 2, 1, 3, 0},
    {"GOMP_OFFLOAD_dev2host", OPERATION_FROM_DEVICE, 1, 2, 3, 0},
    {"GOMP_OFFLOAD_dev2dev", OPERATION_ON_DEVICE, 0, 1, 3, 0},
    {"GOMP_OFFLOAD_load_image", GCC_LOAD, 0, 0, 0, 0},
    {"GOMP_OFFLOAD_run", GCC_LAUNCH, 0, 0, 0, 0},
    {"GOMP_OFFLOAD_async_run", GCC_LAUNCH, 0, 0, 0, 4},
};

/* All plugins export the same names, so each function of each gets a wrapper of its own. */
#define SLOTS 128
static struct slot {
  plugin_function *original;
  const struct meaning *meaning;
  void *synchronize;
} slots[SLOTS];
static _Atomic unsigned slots_used;

static word forward(const struct slot *slot, const word *w) {
  return slot->original(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8]);
}

static bool is_queued(const struct slot *slot, const word *arguments) {
  bool has_queue = slot->meaning->queue && arguments[slot->meaning->queue];
  return has_queue && (agent.asynchronous || slot->meaning->action == GCC_LAUNCH);
}

static word run_operation(const struct slot *slot, const word *arguments, const struct operation *operation) {
  if (operation->kind == OPERATION_RELEASE)
    contents_before_release();
  operation_begin(operation);
  word result = forward(slot, arguments);
  operation_end(operation->kind == OPERATION_ALLOCATE ? (void *)result : NULL, is_queued(slot, arguments));
  return result;
}

/* libgomp asks for spare bytes to align the start. The virtual device needs none, and they would hide an overrun. */
static word allocate_exactly(const struct slot *slot, word device_of_plugin, int device) {
  struct operation operation = {OPERATION_ALLOCATE, device, (const void *)self.allocating_for.address, NULL,
                                self.allocating_for.bytes};
  return run_operation(slot, (const word[9]){device_of_plugin, operation.bytes}, &operation);
}

static word run_launch(const struct slot *slot, const word *arguments, struct kernel *kernel, int device) {
  struct plugin_queue queue = {slot->synchronize, (int)arguments[0], (void **)arguments[slot->meaning->queue]};
  bool began = launch_begin(&(struct submission){kernel, device, is_queued(slot, arguments), queue});
  word result = forward(slot, arguments);
  if (began)
    launch_end();
  return result;
}

static word load_llvm_image(const struct slot *slot, const word *arguments, int device) {
  const struct llvm_image *image = (const void *)arguments[1];
  size_t bytes = (size_t)(image->end - image->start);
  events_inspect_image(image->start, bytes);
  self.constructors += llvm_count_constructors(image);
  return run_operation(slot, arguments, &(struct operation){OPERATION_LOAD_IMAGE, device, NULL, NULL, bytes});
}

static word load_gcc_image(const struct slot *slot, const word *arguments) {
  cuda_dispatch_wrap_linked("libgomp-plugin");
  word count = forward(slot, arguments);
  if (agent.control && (int)count > 0)
    gcc_image_loaded((const void *)arguments[2], *(const struct gcc_range **)arguments[3], (int)count);
  return count;
}

__attribute__((noinline)) static word dispatch(PARAMETERS, const struct slot *slot) {
  const word arguments[] = {a, b, c, d, e, f, g, h, i};
  const struct meaning *meaning = slot->meaning;
  if (meaning->action == GCC_LOAD)
    return load_gcc_image(slot, arguments);
  if (!thread_is_recorded())
    return forward(slot, arguments);
  /* A plugin numbers only its own devices; the region knows the number that the program uses. */
  int device = self.region ? self.region->device : (int)a;
  if (meaning->action == OPERATION_ALLOCATE && self.allocating_for.bytes)
    return allocate_exactly(slot, a, device);
  switch (meaning->action) {
  case LLVM_LOAD:
    return load_llvm_image(slot, arguments, device);
  case LLVM_LAUNCH:
    return run_launch(slot, arguments, NULL, device);
  case GCC_LAUNCH:
    return run_launch(slot, arguments, registry_kernel((const void *)b), device);
  default:
    return run_operation(slot, arguments,
                         &(struct operation){(enum operation_kind)meaning->action, device,
                                             meaning->host ? (void *)arguments[meaning->host] : NULL,
                                             meaning->on_device ? (void *)arguments[meaning->on_device] : NULL,
                                             meaning->bytes ? arguments[meaning->bytes] : 0});
  }
}

#define EIGHT(apply, n) apply(n##0) apply(n##1) apply(n##2) apply(n##3) apply(n##4) apply(n##5) apply(n##6) apply(n##7)
#define SIXTY_FOUR(apply, n)                                                                                           \
  EIGHT(apply, n##0) EIGHT(apply, n##1) EIGHT(apply, n##2) EIGHT(apply, n##3)                                          \
  EIGHT(apply, n##4) EIGHT(apply, n##5) EIGHT(apply, n##6) EIGHT(apply, n##7)
#define EVERY_SLOT(apply) SIXTY_FOUR(apply, 00) SIXTY_FOUR(apply, 01) /* In octal. */

#define DEFINE_WRAPPER(n)                                                                                              \
  static word wrapper_##n(PARAMETERS) {                                                                                \
    return dispatch(a, b, c, d, e, f, g, h, i, &slots[n]);                                                             \
  }
EVERY_SLOT(DEFINE_WRAPPER)

#define NAME_WRAPPER(n) wrapper_##n,
static plugin_function *const wrappers[SLOTS] = {EVERY_SLOT(NAME_WRAPPER)};

static const struct meaning *meaning_of(const char *name) {
  for (size_t n = 0; n < sizeof meanings / sizeof *meanings; n++)
    if (strcmp(name, meanings[n].name) == 0)
      return &meanings[n];
  return NULL;
}

void *plugins_wrap(void *plugin, const char *name, void *function) {
  const struct meaning *meaning = function ? meaning_of(name) : NULL;
  unsigned slot = meaning ? slots_used++ : SLOTS;
  if (slot >= SLOTS)
    return function;
  bool can_wait = plugin && meaning->action == LLVM_LAUNCH && meaning->queue;
  void *synchronize = can_wait ? loader_dlsym()(plugin, "__tgt_rtl_synchronize") : NULL;
  slots[slot] = (struct slot){function, meaning, synchronize};
  agent.layer = *name == 'G' ? LAYER_GCC_PLUGIN : LAYER_LLVM_PLUGIN;
  return wrappers[slot];
}
