#include "events/hsa.h"

#include "device/capture.h"
#include "device/choice.h"
#include "events/events.h"
#include "host/got.h"
#include "host/handles.h"

#include <stdlib.h>
#include <string.h>

#define LIBRARY "libhsa-runtime64.so"

typedef uintptr_t word;

/* A kernel, by the address of its descriptor. */
struct descriptor {
  uint32_t kernarg_bytes, group_bytes;
  struct module *_Atomic module; /* Null until a capture has looked for it. */
  _Atomic uint64_t offset;
  char *symbol, *variable; /* The second ends in ".kd". Both are null unless launches may be captured. */
};

struct hsa_dispatch {
  struct dispatch common;
  struct descriptor *kernel;
  struct dispatch_packet packet;
};

/* The queues are known by their doorbells. */
static struct handles queues, kernels;

/* The signal of this thread's latest copy, and the region that it belongs to. The copies of a region wait for each other. */
static THREAD_LOCAL struct {
  uint64_t signal;
  uint32_t region;
} copied;

static int (*real_queue_create)(word, uint32_t, uint32_t, word, word, uint32_t, uint32_t, struct hsa_queue **);
static int wrap_queue_create(word device, uint32_t size, uint32_t type, word callback, word data, uint32_t private_bytes,
                             uint32_t group_bytes, struct hsa_queue **queue) {
  int status = real_queue_create(device, size, type, callback, data, private_bytes, group_bytes, queue);
  if (status == HSA_SUCCESS)
    handles_put(&queues, (*queue)->doorbell, *queue);
  return status;
}

static int (*real_queue_destroy)(struct hsa_queue *);
static int wrap_queue_destroy(struct hsa_queue *queue) {
  if (queue)
    handles_put(&queues, queue->doorbell, NULL);
  return real_queue_destroy(queue);
}

static int (*real_executable_freeze)(word, word);
static int wrap_executable_freeze(word executable, word options) {
  agent.followed_images++;
  return real_executable_freeze(executable, options);
}

static int (*real_executable_symbol_get_info)(word, int, void *);
static void name_kernel(struct descriptor *kernel, word symbol) {
  enum { NAME_LENGTH = 1, NAME = 2, GROUP_BYTES = 13 };
  uint32_t length = 0;
  real_executable_symbol_get_info(symbol, GROUP_BYTES, &kernel->group_bytes);
  real_executable_symbol_get_info(symbol, NAME_LENGTH, &length);
  if (length > strlen(".kd") && (kernel->variable = calloc(1, length + 1))) {
    real_executable_symbol_get_info(symbol, NAME, kernel->variable);
    kernel->symbol = strndup(kernel->variable, length - strlen(".kd"));
  }
}

static int wrap_executable_symbol_get_info(word symbol, int attribute, uint64_t *value) {
  int status = real_executable_symbol_get_info(symbol, attribute, value);
  struct descriptor *kernel = status == HSA_SUCCESS && attribute == SYMBOL_KERNEL_OBJECT ? calloc(1, sizeof *kernel) : NULL;
  if (kernel) {
    real_executable_symbol_get_info(symbol, SYMBOL_KERNARG_BYTES, &kernel->kernarg_bytes);
    if (choice_is_made())
      name_kernel(kernel, symbol);
    handles_put(&kernels, *value, kernel);
  }
  return status;
}

static int (*real_amd_memory_pool_allocate)(word, size_t, uint32_t, uint64_t *);
static int wrap_amd_memory_pool_allocate(word pool, size_t bytes, uint32_t flags, uint64_t *address) {
  int status = real_amd_memory_pool_allocate(pool, bytes, flags, address);
  if (status == HSA_SUCCESS)
    reach_allocated(*address, bytes);
  return status;
}

static int (*real_amd_memory_pool_free)(uint64_t);
static int wrap_amd_memory_pool_free(uint64_t address) {
  reach_released(address);
  return real_amd_memory_pool_free(address);
}

/* These two pass on more words than some of the functions take, which does no harm. */
#define WRAP_COPY(function)                                                                                            \
  static int (*real_##function)(word, word, word, word, word, word, word, uint64_t, word, word);                       \
  static int wrap_##function(word a, word b, word c, word d, word e, word f, word g, uint64_t signal, word h, word i) { \
    if (!self.masked && self.region) {                                                                                 \
      copied.signal = signal;                                                                                          \
      copied.region = self.regions;                                                                                    \
    }                                                                                                                  \
    return real_##function(a, b, c, d, e, f, g, signal, h, i);                                                         \
  }
#define WRAP_IMAGE(function)                                                                                           \
  static int (*real_##function)(const void *, size_t, word, word);                                                     \
  static int wrap_##function(const void *image, size_t bytes, word third, word fourth) {                               \
    int status = real_##function(image, bytes, third, fourth);                                                         \
    if (status == HSA_SUCCESS)                                                                                         \
      modules_add(image, bytes);                                                                                       \
    return status;                                                                                                     \
  }

WRAP_COPY(amd_memory_async_copy)
WRAP_COPY(amd_memory_async_copy_on_engine)
WRAP_IMAGE(code_object_deserialize)
WRAP_IMAGE(code_object_reader_create_from_memory)

static int64_t (*_Atomic load_signal)(uint64_t);
static int (*_Atomic copy_memory)(void *, uint64_t, size_t);

static const char *describe(struct dispatch *common) {
  struct hsa_dispatch *dispatch = (struct hsa_dispatch *)common;
  struct descriptor *kernel = dispatch->kernel;
  const struct dispatch_packet *packet = &dispatch->packet;
  if (!copy_memory) {
    const char *library = loader_owner_of(real_queue_create);
    load_signal = loader_find_in(library, "hsa_signal_load_scacquire");
    copy_memory = loader_find_in(library, "hsa_memory_copy");
  }
  if (!kernel->module) {
    uint64_t offset = 0;
    struct module *module = modules_with(kernel->variable, &offset);
    kernel->offset = offset;
    kernel->module = module;
  }
  if (!kernel->module || !load_signal || !copy_memory)
    return "its image was not seen to be loaded";
  for (int axis = 0; axis < 3; axis++) {
    if (!packet->group[axis] || packet->grid[axis] % packet->group[axis])
      return "its grid has partial blocks";
    common->shape.grid[axis] = packet->grid[axis] / packet->group[axis];
    common->shape.block[axis] = packet->group[axis];
  }
  common->module = kernel->module;
  common->base = packet->kernel_object - kernel->offset;
  common->shape.shared_bytes = packet->group_bytes > kernel->group_bytes ? packet->group_bytes - kernel->group_bytes : 0;
  common->stack_bytes = packet->private_bytes;
  common->arguments = packet->kernarg ?: "";
  common->argument_bytes = packet->kernarg ? kernel->kernarg_bytes : 0;
  return NULL;
}

/* A fault is not reported here: the runtime's handler aborts the program. */
static enum progress poll_signal(const struct dispatch *dispatch, bool own) {
  uint64_t signal = own ? ((const struct hsa_dispatch *)dispatch)->packet.signal : copied.region == self.regions ? copied.signal : 0;
  return signal && load_signal(signal) > 0 ? PROGRESS_BUSY : PROGRESS_DONE;
}

/* A descriptor never changes. */
static uint64_t find_variable(const struct dispatch *dispatch, struct variable *variable) {
  const char *suffix = strrchr(variable->name, '.');
  return suffix && strcmp(suffix, ".kd") == 0 ? 0 : dispatch->base + variable->offset;
}

static bool read_device(void *to, uint64_t from, size_t bytes) {
  return copy_memory(to, from, bytes) == HSA_SUCCESS;
}

static const struct driver hsa = {describe, poll_signal, find_variable, read_device};

static void store(void (*real)(uint64_t, uint64_t), uint64_t signal, uint64_t index) {
  const struct hsa_queue *queue = self.launch.kernel && !self.masked ? handles_get(&queues, signal) : NULL;
  const struct dispatch_packet *packet = queue ? &queue->ring[index % queue->size] : NULL;
  if (!packet || packet->type != PACKET_DISPATCH) {
    real(signal, index);
    return;
  }
  struct descriptor *kernel = handles_get(&kernels, packet->kernel_object);
  struct hsa_dispatch dispatch = {{&hsa, .symbol = kernel ? kernel->symbol : NULL}, kernel, *packet};
  launch_packet(packet, kernel && packet->kernarg ? kernel->kernarg_bytes : 0);
  launch_dispatch(dispatch.common.symbol ? &dispatch.common : NULL);
  real(signal, index);
  capture_after(&dispatch.common);
}

#define WRAP_STORE(function)                                                                                           \
  static void (*real_##function)(uint64_t, uint64_t);                                                                  \
  static void wrap_##function(uint64_t signal, uint64_t value) {                                                       \
    store(real_##function, signal, value);                                                                             \
  }

WRAP_STORE(signal_store_relaxed)
WRAP_STORE(signal_store_screlease)

#define ENTRY(function) {"hsa_" #function, wrap_##function, (void **)&real_##function}

static const struct wrapped wrapped[] = {ENTRY(queue_create),
                                         ENTRY(queue_destroy),
                                         ENTRY(executable_freeze),
                                         ENTRY(executable_symbol_get_info),
                                         ENTRY(signal_store_relaxed),
                                         ENTRY(signal_store_screlease),
                                         {0}};

static const struct wrapped for_captures[] = {ENTRY(amd_memory_pool_allocate),
                                              ENTRY(amd_memory_pool_free),
                                              ENTRY(amd_memory_async_copy),
                                              ENTRY(amd_memory_async_copy_on_engine),
                                              ENTRY(code_object_deserialize),
                                              ENTRY(code_object_reader_create_from_memory),
                                              {0}};

static const struct wrapped *table_of(const char *name) {
  return choice_is_made() && wrapped_named(for_captures, name)->name ? for_captures : wrapped;
}

bool hsa_wraps(const char *name) {
  return wrapped_named(table_of(name), name)->name;
}

void *hsa_wrap(const char *name, void *function) {
  return wrapped_adopt(table_of(name), name, function);
}

static void *replacement(const char *name) {
  return wrapped_replacement(table_of(name), name);
}

static void wrap_all(const struct wrapped *entry) {
  for (; entry->name; entry++)
    hsa_wrap(entry->name, loader_find_in(LIBRARY, entry->name));
}

void hsa_wrap_linked(const char *file_prefix) {
  if (!loader_path_of(LIBRARY))
    return;
  wrap_all(wrapped);
  wrap_all(for_captures);
  got_replace(file_prefix, replacement);
}
