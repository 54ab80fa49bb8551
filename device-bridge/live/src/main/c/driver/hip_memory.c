/* The stand-in HIP runtime's device, memory, streams and events. */
#include "driver/hip.h"
#include "driver/memory.h"

#include <stdlib.h>

#define HIP_SUCCEEDS(name)                                                                                             \
  EXPORT int name(void) {                                                                                              \
    return SUCCESS;                                                                                                    \
  }

static _Thread_local int last_error;

const struct hip_recorder *hip_recorder(void) {
  static const struct hip_recorder *_Atomic found;
  return found = found ?: connection_find_in_agent("offscope_hip");
}

int hip_result(int status) {
  last_error = status ?: last_error;
  return status;
}

EXPORT int hipPeekAtLastError(void) {
  return last_error;
}

EXPORT int hipGetLastError(void) {
  int error = last_error;
  last_error = SUCCESS;
  return error;
}

EXPORT const char *hipGetErrorString(int error) {
  int cuGetErrorString(int, const char **);
  const char *text;
  cuGetErrorString(error, &text);
  return error == HIP_INVALID_CONFIGURATION ? "invalid configuration argument"
         : error == HIP_INVALID_SYMBOL      ? "invalid device symbol"
         : error == HIP_NO_BINARY           ? "no kernel image is available for execution on the device"
                                            : text;
}
SAME_AS(hipGetErrorString, hipGetErrorName)

static bool begin(enum operation_kind kind, uint64_t host, uint64_t on_device, size_t bytes) {
  connection_open();
  return hip_recorder() &&
         hip_recorder()->begin_operation(&(struct operation){kind, 0, (void *)(uintptr_t)host, (void *)(uintptr_t)on_device, bytes});
}

static int end(bool is_recorded, int status, uint64_t allocated) {
  if (is_recorded)
    hip_recorder()->end_operation((void *)(uintptr_t)allocated, false);
  return hip_result(status);
}

EXPORT int hipMalloc(uint64_t *address, size_t bytes) {
  *address = 0;
  bool is_recorded = bytes && begin(OPERATION_ALLOCATE, 0, 0, bytes);
  int status = bytes ? connection_ask((struct call){.request = DRIVER_ALLOCATE, .first = bytes}, address, NULL) : SUCCESS;
  return end(is_recorded, status, *address);
}

EXPORT int hipHostMalloc(void **address, size_t bytes) {
  return hip_result(connection_open() ?: memory_allocate_shared(address, bytes));
}
SAME_AS(hipHostMalloc, hipMallocManaged)

EXPORT int hipFree(uint64_t address) {
  bool is_recorded = is_on_device(address) && begin(OPERATION_RELEASE, 0, address, 0);
  return end(is_recorded, memory_release(address), 0);
}
SAME_AS(hipFree, hipHostFree)

EXPORT int hipMemcpy(uint64_t to, uint64_t from, size_t bytes) {
  bool is_recorded = !is_on_device(to) ? is_on_device(from) && begin(OPERATION_FROM_DEVICE, to, from, bytes)
                     : is_on_device(from) ? begin(OPERATION_ON_DEVICE, 0, to, bytes)
                                          : begin(OPERATION_TO_DEVICE, from, to, bytes);
  return end(is_recorded, memory_copy(to, from, bytes, 0), 0);
}
SAME_AS(hipMemcpy, hipMemcpyAsync)
SAME_AS(hipMemcpy, hipMemcpyHtoD)
SAME_AS(hipMemcpy, hipMemcpyDtoH)

/* It is recorded as a copy, so that a replay knows that those bytes have values. */
EXPORT int hipMemset(uint64_t to, int value, size_t bytes) {
  bool is_recorded = is_on_device(to) && begin(OPERATION_ON_DEVICE, 0, to, bytes);
  return end(is_recorded, memory_fill(to, &value, 1, bytes), 0);
}
SAME_AS(hipMemset, hipMemsetAsync)

EXPORT int hipMemcpyToSymbol(const void *key, uint64_t from, size_t bytes, size_t offset) {
  uint64_t address;
  return hipGetSymbolAddress(&address, key) ?: hipMemcpy(address + offset, from, bytes);
}

EXPORT int hipMemcpyFromSymbol(uint64_t to, const void *key, size_t bytes, size_t offset) {
  uint64_t address;
  return hipGetSymbolAddress(&address, key) ?: hipMemcpy(to, address + offset, bytes);
}

EXPORT int hipGetDeviceCount(int *count) {
  *count = 1;
  return SUCCESS;
}

EXPORT int hipGetDevice(int *device) {
  *device = 0;
  return SUCCESS;
}

EXPORT int hipSetDevice(int device) {
  return hip_result(device == 0 ? SUCCESS : INVALID_VALUE);
}

/* An event holds the moment at which it was recorded, and a stream holds nothing. */
EXPORT int hipEventCreate(uint64_t **event) {
  return hip_result((*event = calloc(1, sizeof **event)) ? SUCCESS : OUT_OF_MEMORY);
}
SAME_AS(hipEventCreate, hipEventCreateWithFlags)
SAME_AS(hipEventCreate, hipStreamCreate)
SAME_AS(hipEventCreate, hipStreamCreateWithFlags)

EXPORT int hipEventDestroy(uint64_t *event) {
  free(event);
  return SUCCESS;
}
SAME_AS(hipEventDestroy, hipStreamDestroy)

EXPORT int hipEventRecord(uint64_t *event) {
  *event = system_nanos(CLOCK_MONOTONIC);
  return SUCCESS;
}

EXPORT int hipEventElapsedTime(float *millis, const uint64_t *start, const uint64_t *stop) {
  *millis = (float)(int64_t)(*stop - *start) / 1e6f;
  return SUCCESS;
}

HIP_SUCCEEDS(hipInit)
HIP_SUCCEEDS(hipDeviceSynchronize)
HIP_SUCCEEDS(hipDeviceReset)
HIP_SUCCEEDS(hipStreamSynchronize)
HIP_SUCCEEDS(hipStreamWaitEvent)
HIP_SUCCEEDS(hipEventSynchronize)
