/* The stand-in HIP runtime's images, variables and launches. */
#include "driver/hip.h"

#include "driver/dispatch.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define DEFAULT_STACK_BYTES 1024

struct dimensions {
  uint32_t size[3];
};

struct bundle {
  const char *start;
  size_t bytes;
  uint64_t handle, version; /* The handle is 0 until it is loaded. */
};

/* A kernel or a variable, by the address that stands for it on the host. */
struct registered {
  struct registered *next;
  struct bundle *bundle;
  const void *key;
  const char *symbol;
  struct kernel *kernel;
};

/* The implicit arguments of version 5, as far as they describe the grid. */
struct implicit {
  uint32_t blocks[3];
  uint16_t group[3], remainders[3];
  uint64_t reserved[2], offsets[3];
  uint16_t dimensions;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct registered *_Atomic all;
static _Thread_local struct configuration {
  struct dimensions grid, block;
  size_t shared_bytes;
  void *stream;
} pushed;

static uint64_t number_at(const char *bytes, size_t size) {
  uint64_t number = 0;
  memcpy(&number, bytes, size);
  return number;
}

/* A compressed bundle tells its size from version 2 on. */
static size_t size_of(const char *bundle) {
  if (strncmp(bundle, BUNDLE_MAGIC, strlen(BUNDLE_MAGIC)) != 0)
    return number_at(bundle + 4, 2) < 2 ? 0 : number_at(bundle + 8, number_at(bundle + 4, 2) == 2 ? 4 : 8);
  size_t end = 0;
  const char *entry = bundle + strlen(BUNDLE_MAGIC) + 8;
  for (uint64_t left = number_at(entry - 8, 8); left > 0; left--, entry += 24 + number_at(entry + 16, 8))
    end = number_at(entry, 8) + number_at(entry + 8, 8) > end ? number_at(entry, 8) + number_at(entry + 8, 8) : end;
  return end;
}

EXPORT struct bundle *__hipRegisterFatBinary(const char *const wrapper[2]) {
  struct bundle *bundle = malloc(sizeof *bundle);
  if (!bundle)
    abort();
  *bundle = (struct bundle){wrapper[1], size_of(wrapper[1]), 0, 0};
  if (hip_recorder())
    hip_recorder()->add_image(bundle->start, bundle->bytes);
  return bundle;
}

EXPORT void __hipUnregisterFatBinary(void) {}

EXPORT void __hipRegisterVar(struct bundle *bundle, const void *key, const void *unused, const char *symbol) {
  (void)unused;
  struct registered *added = malloc(sizeof *added);
  if (!added)
    abort();
  *added = (struct registered){all, bundle, key, symbol, NULL};
  all = added;
}

EXPORT void __hipRegisterFunction(struct bundle *bundle, const void *key, const void *unused, const char *symbol) {
  __hipRegisterVar(bundle, key, unused, symbol);
  if (hip_recorder())
    hip_recorder()->add_kernel(key, symbol);
}

/* With its image loaded; null if that fails. */
static struct registered *find(const void *key, bool is_kernel) {
  struct registered *found = all;
  while (found && found->key != key)
    found = found->next;
  if (!found || connection_open() != SUCCESS)
    return NULL;
  struct bundle *bundle = found->bundle;
  pthread_mutex_lock(&lock);
  if (!bundle->handle)
    connection_ask((struct call){DRIVER_LOAD_BUNDLE, 0, 0, bundle->start, bundle->bytes, NULL, 0}, &bundle->handle, &bundle->version);
  if (bundle->handle && is_kernel && !found->kernel)
    found->kernel = dispatch_find_kernel(bundle->handle, found->symbol, strlen(found->symbol));
  pthread_mutex_unlock(&lock);
  return bundle->handle && (!is_kernel || found->kernel) ? found : NULL;
}

EXPORT int hipGetSymbolAddress(uint64_t *address, const void *key) {
  struct registered *variable = find(key, false);
  if (!variable)
    return hip_result(HIP_INVALID_SYMBOL);
  struct call call = {DRIVER_VARIABLE, variable->bundle->handle, 0, variable->symbol, strlen(variable->symbol), NULL, 0};
  return hip_result(connection_ask(call, address, NULL) ? HIP_INVALID_SYMBOL : SUCCESS);
}

EXPORT int __hipPushCallConfiguration(struct dimensions grid, struct dimensions block, size_t shared_bytes, void *stream) {
  pushed = (struct configuration){grid, block, shared_bytes, stream};
  return SUCCESS;
}

EXPORT int __hipPopCallConfiguration(struct dimensions *grid, struct dimensions *block, size_t *shared_bytes, void **stream) {
  *grid = pushed.grid;
  *block = pushed.block;
  *shared_bytes = pushed.shared_bytes;
  *stream = pushed.stream;
  return SUCCESS;
}

static void write_arguments(const struct registered *of, const struct dispatch_packet *packet, void **arguments) {
  const struct kernel *kernel = of->kernel;
  size_t end = 0;
  for (size_t i = 0; i < kernel->count; i++) {
    memcpy((char *)packet->kernarg + kernel->parameters[i].offset, arguments[i], kernel->parameters[i].bytes);
    end = (kernel->parameters[i].offset + kernel->parameters[i].bytes + 7) / 8 * 8;
  }
  if (of->bundle->version >= 5 && kernel->kernarg_bytes >= end + sizeof(struct implicit)) {
    struct implicit *implicit = (void *)((char *)packet->kernarg + end);
    implicit->dimensions = packet->dimensions;
    for (int axis = 0; axis < 3; axis++) {
      implicit->blocks[axis] = packet->grid[axis] / packet->group[axis];
      implicit->group[axis] = packet->group[axis];
    }
  }
}

EXPORT int hipLaunchKernel(const void *key, struct dimensions grid, struct dimensions block, void **arguments, size_t shared_bytes) {
  struct registered *found = find(key, true);
  if (!found)
    return hip_result(HIP_NO_BINARY);
  const struct kernel *kernel = found->kernel;
  struct dispatch_packet packet = {PACKET_DISPATCH, 0, 3, .kernel_object = kernel->descriptor};
  packet.private_bytes = kernel->private_bytes + (kernel->has_dynamic_stack ? DEFAULT_STACK_BYTES : 0);
  packet.group_bytes = kernel->group_bytes + (uint32_t)shared_bytes;
  uint64_t threads = 1;
  for (int axis = 0; axis < 3; axis++) {
    threads *= block.size[axis];
    if (threads - 1 >= 1024 || (uint64_t)grid.size[axis] * block.size[axis] - 1 >= UINT32_MAX || kernel->group_bytes + shared_bytes > 64 << 10)
      return hip_result(HIP_INVALID_CONFIGURATION);
    packet.group[axis] = (uint16_t)block.size[axis];
    packet.grid[axis] = grid.size[axis] * block.size[axis];
  }
  if (!(packet.kernarg = calloc(1, kernel->kernarg_bytes + 1)))
    return hip_result(OUT_OF_MEMORY);
  write_arguments(found, &packet, arguments);
  bool is_recorded = hip_recorder() && hip_recorder()->begin_launch(key, &packet, kernel->kernarg_bytes);
  uint64_t fault;
  int status = dispatch_run(kernel, &packet, CALLER_IS_HIP, &fault);
  /* ROCm ends a program whose kernel has faulted. */
  if (status != SUCCESS && status != INVALID_VALUE)
    abort();
  if (is_recorded)
    hip_recorder()->end_launch();
  free(packet.kernarg);
  return hip_result(status);
}
