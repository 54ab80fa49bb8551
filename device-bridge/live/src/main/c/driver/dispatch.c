#include "driver/dispatch.h"

#include "driver/connection.h"
#include "driver/host_memory.h"
#include "driver/memory.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DYNAMIC_STACK 0x800

struct kernel *dispatch_find_kernel(uint64_t image, const char *symbol, size_t length) {
  struct kernel *kernel = malloc(sizeof *kernel + MOST_PARAMETERS * sizeof *kernel->parameters);
  char *name = NULL;
  uint32_t words[16];
  if (!kernel || asprintf(&name, "%.*s.kd", (int)length, symbol) < 0) {
    free(kernel);
    return NULL;
  }
  struct call function = {DRIVER_FUNCTION, image, 0, symbol, length, kernel->parameters, MOST_PARAMETERS * sizeof *kernel->parameters};
  int status = connection_ask((struct call){DRIVER_VARIABLE, image, 0, name, length + 3, NULL, 0}, &kernel->descriptor, NULL)
                   ?: memory_copy((uintptr_t)words, kernel->descriptor, sizeof words, 0) ?: connection_call(&function);
  free(name);
  if (status != SUCCESS) {
    free(kernel);
    return NULL;
  }
  *kernel = (struct kernel){function.first, kernel->descriptor, words[0], words[1], (uint32_t)(function.second >> 32),
                            (words[14] & DYNAMIC_STACK) != 0, function.received_bytes / sizeof *kernel->parameters};
  return realloc(kernel, sizeof *kernel + function.received_bytes);
}

int dispatch_run(const struct kernel *kernel, const struct dispatch_packet *packet, uint64_t flags, uint64_t *fault) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static uint32_t stack_limit = UINT32_MAX;
  uint32_t shape[7] = {[6] = packet->group_bytes > kernel->group_bytes ? packet->group_bytes - kernel->group_bytes : 0};
  for (int axis = 0; axis < 3; axis++) {
    if (!packet->group[axis] || packet->grid[axis] % packet->group[axis])
      return INVALID_VALUE;
    shape[axis] = packet->grid[axis] / packet->group[axis];
    shape[3 + axis] = packet->group[axis];
  }
  char *payload = malloc(sizeof shape + kernel->kernarg_bytes);
  if (!payload)
    return OUT_OF_MEMORY;
  memcpy(payload, shape, sizeof shape);
  if (packet->kernarg)
    memcpy(payload + sizeof shape, packet->kernarg, kernel->kernarg_bytes);
  struct call call = {DRIVER_LAUNCH, kernel->handle, connection_describe_caller() | flags, payload, sizeof shape + kernel->kernarg_bytes, NULL, 0};
  pthread_mutex_lock(&lock);
  if (stack_limit != packet->private_bytes)
    connection_call(&(struct call){.request = DRIVER_STACK_LIMIT, .first = stack_limit = packet->private_bytes});
  int status = connection_call(&call);
  pthread_mutex_unlock(&lock);
  free(payload);
  *fault = call.first;
  return status ?: host_memory_was_violated() ? ILLEGAL_ADDRESS : SUCCESS;
}
