/* The second layer on LLVM 19 and later: the OpenMP tools interface. Its few types are repeated here from the OpenMP
 * specification, so that the agent builds without an OpenMP installation. */
#include "device/contents.h"
#include "device/debug_kind.h"
#include "device/memory.h"
#include "events/events.h"

enum { CALLBACK_DEVICE_INITIALIZE = 12, CALLBACK_DEVICE_LOAD = 14, CALLBACK_DATA_OP = 34, CALLBACK_SUBMIT = 35 };
enum { SCOPE_BEGIN = 1, SCOPE_END = 2 };
enum { DATA_ALLOCATE = 1, DATA_TO_DEVICE, DATA_FROM_DEVICE, DATA_DELETE, DATA_ASYNC = 16 };

typedef void *lookup_function(const char *name);

struct tool {
  int (*initialize)(lookup_function *lookup, int initial_device, void *data);
  void (*finalize)(void *data);
  uint64_t data;
};

static THREAD_LOCAL bool in_operation, in_launch;

/* LLVM 17 and 18 have both layers, and only one may count. */
static bool is_listened_to(void) {
  return agent.layer != LAYER_LLVM_PLUGIN && thread_is_recorded();
}

/* Registering callbacks succeeds even where none will ever come, so this one is the proof of life. */
static void on_device_initialize(void) {
  enum layer silent = LAYER_SILENT;
  atomic_compare_exchange_strong(&agent.layer, &silent, LAYER_OMPT);
}

static void on_device_load(int device, const char *file, int64_t offset, void *address_in_file, size_t bytes,
                           void *image) {
  (void)file, (void)offset, (void)address_in_file;
  if (!is_listened_to())
    return;
  events_inspect_image(image, bytes);
  operation_begin(&(struct operation){OPERATION_LOAD_IMAGE, device, NULL, NULL, bytes});
  operation_end(NULL, false);
  debug_kind_image_loaded(image, bytes);
}

static struct operation translate(int type, void *source, int source_device, void *target, int target_device,
                                  size_t bytes) {
  switch (type & ~DATA_ASYNC) {
  case DATA_ALLOCATE:
    return (struct operation){OPERATION_ALLOCATE, target_device, source, NULL, bytes};
  case DATA_TO_DEVICE:
    return (struct operation){OPERATION_TO_DEVICE, target_device, source, target, bytes};
  case DATA_FROM_DEVICE:
    /* A copy between devices is reported as one from its source. */
    if (target_device >= 0 && target_device < memory_device_count(RUNTIME_LLVM))
      return (struct operation){OPERATION_ON_DEVICE, target_device, NULL, target, bytes};
    return (struct operation){OPERATION_FROM_DEVICE, source_device, target, source, bytes};
  case DATA_DELETE:
    return (struct operation){OPERATION_RELEASE, source_device, NULL, source, 0};
  default:
    return (struct operation){0};
  }
}

static void on_data_operation(int endpoint, void *task, void *region, void *id, int type, void *source,
                              int source_device, void *target, int target_device, size_t bytes) {
  (void)task, (void)region, (void)id;
  if (endpoint & SCOPE_BEGIN && is_listened_to()) {
    struct operation operation = translate(type, source, source_device, target, target_device, bytes);
    if (operation.kind == OPERATION_RELEASE)
      contents_before_release();
    in_operation = operation.kind && !debug_kind_intercept(&operation);
    if (in_operation)
      operation_begin(&operation);
  }
  if (endpoint & SCOPE_END && in_operation) {
    in_operation = false;
    operation_end((type & ~DATA_ASYNC) == DATA_ALLOCATE ? target : NULL, agent.asynchronous);
  }
}

EVERY_LAUNCH static void on_submit(int endpoint) {
  if (endpoint & SCOPE_BEGIN) {
    debug_kind_image_loaded(NULL, 0);
    in_launch = is_listened_to() && launch_begin(&(struct submission){.queued = agent.asynchronous});
  }
  if (endpoint & SCOPE_END && in_launch) {
    in_launch = false;
    launch_end();
  }
}

/* The callbacks leave out trailing parameters that they do not use. */
static int initialize(lookup_function *lookup, int initial_device, void *data) {
  (void)initial_device, (void)data;
  int (*set_callback)(int, void *) = lookup("ompt_set_callback");
  if (!set_callback)
    return false;
  set_callback(CALLBACK_DEVICE_INITIALIZE, on_device_initialize);
  set_callback(CALLBACK_DEVICE_LOAD, on_device_load);
  set_callback(CALLBACK_DATA_OP, on_data_operation);
  set_callback(CALLBACK_SUBMIT, on_submit);
  return true;
}

static void finalize(void *data) {
  (void)data;
}

EXPORT struct tool *ompt_start_tool(unsigned version, const char *runtime) {
  static struct tool tool = {initialize, finalize, 0};
  if (agent_is_wanted())
    return &tool;
  __typeof__(ompt_start_tool) *next = loader_next("ompt_start_tool");
  return next ? next(version, runtime) : NULL;
}
