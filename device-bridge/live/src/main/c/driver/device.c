/* The CUDA driver's one device and its context, and the calls that it does not serve. */
#include "driver/connection.h"
#include "driver/host_memory.h"
#include "driver/queue.h"
#include "driver/registration.h"

#include <stdio.h>
#include <string.h>

#define MEMORY_BYTES (8ull << 30)

/* A plugin gives up quietly if it misses a function, so each one that any plugin names is there. */
#define ALWAYS(result, name) \
  EXPORT int name(void) { return result; }
/* For what a runtime calls only when the program needs it. */
#define UNSUPPORTED(name) \
  EXPORT int name(void) { \
    return connection_call(&(struct call){.request = DRIVER_UNSUPPORTED, .sent = #name, .sent_bytes = sizeof #name - 1}); \
  }
#define GIVES(value, type, name) \
  EXPORT int name(type *result) { \
    *result = (type)(value); \
    return SUCCESS; \
  }

static void *context;
static char token;

EXPORT int cuInit(void) { return registration_amd_isa() ? NO_DEVICE : connection_open(); }

EXPORT int cuDeviceGetAttribute(int *value, int attribute) {
  enum { MAJOR = 75, MINOR = 76, PAGEABLE_MEMORY = 88 };
  static const int values[] = {
      [1] = 1024, [2] = 1024, [3] = 1024, [4] = 64,   /* Threads of a block: in all, and along each axis. */
      [5] = 0x7fffffff, [6] = 65535, [7] = 65535,     /* Blocks along each axis. */
      [8] = 48 << 10, [9] = 64 << 10,                 /* Shared and constant memory. */
      [10] = 32, [12] = 65536, [13] = 1000000,        /* Warp size, registers of a block, clock in kHz. */
      [15] = 1, [16] = 2, [19] = 1, [31] = 1,         /* Overlap, multiprocessors, host mapping, concurrency. */
      [39] = 2048, [40] = 1, [41] = 1,                /* Threads of a multiprocessor, engines, one address space. */
      [81] = 164 << 10, [82] = 65536, [97] = 163 << 10, /* A multiprocessor's shared memory and registers; opt-in. */
      [83] = 1, [88] = 1, [89] = 1                    /* Managed, pageable and concurrently managed memory. */
  };
  /* libgomp asks this for a program that requires unified shared memory, and for no other. */
  if (attribute == PAGEABLE_MEMORY)
    host_memory_unify();
  int own = registration_capability();
  if (attribute == MAJOR || attribute == MINOR)
    *value = attribute == MAJOR ? own / 10 : own % 10;
  else
    *value = attribute > 0 && (size_t)attribute < sizeof values / sizeof *values ? values[attribute] : 0;
  return SUCCESS;
}

EXPORT int cuDeviceGetName(char *name, int room) {
  snprintf(name, (size_t)room, "Offscope virtual device (simulated)");
  return SUCCESS;
}

EXPORT int cuDeviceGetUuid(char uuid[16]) {
  memcpy(uuid, "offscope-virtual", 16);
  return SUCCESS;
}

EXPORT int cuGetErrorString(int error, const char **text) {
  static const struct {
    int error;
    const char *text;
  } texts[] = {
      {SUCCESS, "no error"},
      {INVALID_VALUE, "invalid argument"},
      {OUT_OF_MEMORY, "out of memory"},
      {NO_DEVICE, "Offscope's virtual device is not running"},
      {INVALID_IMAGE, "device kernel image is invalid"},
      {INVALID_CONTEXT, "invalid device context"},
      {INVALID_HANDLE, "invalid resource handle"},
      {NOT_READY, "device not ready"},
      {NOT_FOUND, "named symbol not found"},
      {ILLEGAL_ADDRESS, "an illegal memory access was encountered"},
      {ILLEGAL_INSTRUCTION, "an illegal instruction was encountered"},
      {MISALIGNED_ADDRESS, "misaligned address"},
      {LAUNCH_FAILED, "unspecified launch failure"},
      {NOT_SUPPORTED, "operation not supported by Offscope's virtual device"},
      {CONNECTION_LOST, "Offscope's virtual device has gone away"},
  };
  *text = "unknown error";
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    if (texts[i].error == error)
      *text = texts[i].text;
  return SUCCESS;
}

EXPORT int cuCtxCreate_v2(void **created) {
  *created = context = &token;
  return SUCCESS;
}

EXPORT int cuDevicePrimaryCtxRetain(void **retained) { return cuCtxCreate_v2(retained); }

EXPORT int cuCtxGetDevice(int *device) {
  *device = 0;
  return context ? SUCCESS : INVALID_CONTEXT;
}

EXPORT int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) {
  (void)device;
  *flags = 0;
  *active = 0;
  return SUCCESS;
}

EXPORT int cuMemGetInfo_v2(size_t *available, size_t *total) {
  *available = *total = MEMORY_BYTES;
  return SUCCESS;
}

EXPORT int cuCtxDestroy_v2(void) {
  queue_await(queue_ticket(NULL));
  return SUCCESS;
}
SAME_AS(cuCtxDestroy_v2, cuDevicePrimaryCtxRelease_v2)

GIVES(12000, int, cuDriverGetVersion)
GIVES(1, int, cuDeviceGetCount)
GIVES(0, int, cuDeviceGet)
GIVES(0, int, cuDeviceCanAccessPeer)
GIVES(MEMORY_BYTES, size_t, cuDeviceTotalMem_v2)
SAME_AS(cuDeviceTotalMem_v2, cuDeviceTotalMem)
GIVES(context, void *, cuCtxGetCurrent)

ALWAYS(SUCCESS, cuCtxPopCurrent_v2)
ALWAYS(SUCCESS, cuCtxPushCurrent_v2)
ALWAYS(SUCCESS, cuCtxSetCurrent)
ALWAYS(SUCCESS, cuDevicePrimaryCtxSetFlags_v2)
ALWAYS(SUCCESS, cuFuncSetAttribute)
ALWAYS(SUCCESS, cuMemAdvise)
ALWAYS(SUCCESS, cuMemPrefetchAsync)
ALWAYS(SUCCESS, cuModuleUnload)

ALWAYS(NOT_SUPPORTED, cuCtxEnablePeerAccess)
ALWAYS(NOT_SUPPORTED, cuMemAddressFree)
ALWAYS(NOT_SUPPORTED, cuMemAddressReserve)
ALWAYS(NOT_SUPPORTED, cuMemCreate)
ALWAYS(NOT_SUPPORTED, cuMemGetAllocationGranularity)
ALWAYS(NOT_SUPPORTED, cuMemMap)
ALWAYS(NOT_SUPPORTED, cuMemRelease)
ALWAYS(NOT_SUPPORTED, cuMemSetAccess)
ALWAYS(NOT_SUPPORTED, cuMemUnmap)
UNSUPPORTED(cuMemcpy2D_v2)
UNSUPPORTED(cuMemcpy2DUnaligned_v2)
UNSUPPORTED(cuMemcpy3D_v2)
UNSUPPORTED(cuMemcpyPeerAsync)
UNSUPPORTED(cuMemsetD2D16Async)
UNSUPPORTED(cuMemsetD2D32Async)
UNSUPPORTED(cuMemsetD2D8Async)
ALWAYS(NOT_SUPPORTED, cuModuleLoad)
ALWAYS(NOT_SUPPORTED, cuOccupancyMaxPotentialBlockSize)
ALWAYS(NOT_SUPPORTED, cuPointerGetAttribute)
