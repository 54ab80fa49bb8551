/* The CUDA driver's allocations and copies. Managed and pinned memory is the host's own, which the device reaches. */
#include "driver/memory.h"

#include "driver/connection.h"
#include "driver/host_memory.h"
#include "driver/queue.h"

#include <stdlib.h>
#include <string.h>

#define PIECE_BYTES ((size_t)1 << 20)
#define ALIGNMENT 256

/* Whether kernels may change some of the host's memory. */
static _Atomic bool shares_blocks;

static char *on_host(uint64_t address) {
  return (char *)(uintptr_t)address;
}

EXPORT int cuMemAlloc_v2(uint64_t *address, size_t bytes) {
  return connection_ask((struct call){.request = DRIVER_ALLOCATE, .first = bytes}, address, NULL);
}
SAME_AS(cuMemAlloc_v2, cuMemAllocAsync)

EXPORT int cuMemHostRegister_v2(void *address, size_t bytes) {
  shares_blocks = true;
  struct call call = {.request = DRIVER_HOST_MEMORY, .first = (uintptr_t)address, .second = bytes};
  return bytes ? connection_call(&call) : INVALID_VALUE;
}

EXPORT int cuMemHostUnregister(void *address) {
  queue_await(queue_ticket(NULL));
  return connection_call(&(struct call){.request = DRIVER_HOST_MEMORY, .first = (uintptr_t)address});
}

int memory_allocate_shared(void **address, size_t bytes) {
  void *block;
  if (posix_memalign(&block, ALIGNMENT, bytes) != 0)
    return OUT_OF_MEMORY;
  int status = cuMemHostRegister_v2(memset(block, 0, bytes), bytes);
  if (status == SUCCESS)
    *address = block;
  else
    free(block);
  return status;
}
SAME_AS(memory_allocate_shared, cuMemAllocHost_v2)
SAME_AS(cuMemAllocHost_v2, cuMemAllocHost)
SAME_AS(cuMemAllocHost_v2, cuMemHostAlloc)
SAME_AS(cuMemAllocHost_v2, cuMemAllocManaged)

EXPORT int cuMemHostGetDevicePointer_v2(uint64_t *on_device, void *address) {
  *on_device = (uintptr_t)address;
  return SUCCESS;
}

EXPORT int cuMemFreeHost(void *address) {
  int status = address ? cuMemHostUnregister(address) : SUCCESS;
  if (status == SUCCESS)
    free(address);
  return status;
}

int memory_release(uint64_t address) {
  if (!is_on_device(address))
    return cuMemFreeHost(on_host(address));
  queue_await(queue_ticket(NULL));
  return connection_call(&(struct call){.request = DRIVER_RELEASE, .first = address});
}
SAME_AS(memory_release, cuMemFree_v2)
SAME_AS(cuMemFree_v2, cuMemFreeAsync)

EXPORT int cuMemGetAddressRange_v2(uint64_t *start, uint64_t *bytes, uint64_t address) {
  return connection_ask((struct call){.request = DRIVER_RANGE, .first = address}, start, bytes);
}

/* `mapped` is the host's side of a construct's copy, which is not the source if that was staged. Otherwise it is 0. */
static int copy_piece(uint64_t to, uint64_t from, size_t bytes, uint64_t mapped) {
  if (is_on_device(to) && is_on_device(from)) {
    char *between = malloc(bytes);
    int status = between ? copy_piece((uintptr_t)between, from, bytes, 0) : OUT_OF_MEMORY;
    status = status ?: copy_piece(to, (uintptr_t)between, bytes, 0);
    free(between);
    return status;
  }
  if (is_on_device(to))
    return connection_call(&(struct call){DRIVER_WRITE, to, mapped, on_host(from), bytes, NULL, 0});
  if (is_on_device(from))
    return connection_call(&(struct call){DRIVER_READ, from, bytes, &mapped, sizeof mapped, on_host(to), bytes});
  memmove(on_host(to), on_host(from), bytes);
  return SUCCESS;
}

static uint64_t mapped_side(uint64_t to, uint64_t from) {
  bool in_construct = connection_describe_caller() & CALLER_IN_CONSTRUCT;
  return !in_construct || is_on_device(to) == is_on_device(from) ? 0 : is_on_device(to) ? from : to;
}

/* With `repeated`, the source is one piece long. */
static int copy(uint64_t to, uint64_t from, size_t bytes, bool repeated, uint64_t mapped) {
  int status = bytes && !(to && from) ? INVALID_VALUE : SUCCESS;
  /* What a failed kernel left half done is not copied back. */
  for (size_t done = 0; done < bytes && status == SUCCESS && !queue_fault(); done += PIECE_BYTES)
    status = copy_piece(to + done, repeated ? from : from + done, bytes - done < PIECE_BYTES ? bytes - done : PIECE_BYTES,
                        mapped ? mapped + done : 0);
  return status;
}

int memory_copy(uint64_t to, uint64_t from, size_t bytes, uint64_t mapped) {
  return copy(to, from, bytes, false, mapped);
}

struct transfer {
  struct work work;
  uint64_t to, from;
  size_t bytes;
  bool repeated;
  uint64_t mapped;
  char staged[];
};

static int perform_transfer(struct work *work) {
  struct transfer *transfer = (struct transfer *)work;
  return copy(transfer->to, transfer->from, transfer->bytes, transfer->repeated, transfer->mapped);
}

static struct transfer *new_transfer(uint64_t to, size_t bytes, size_t staged_bytes) {
  struct transfer *transfer = malloc(sizeof *transfer + staged_bytes);
  if (transfer)
    *transfer = (struct transfer){{.perform = perform_transfer}, to, (uintptr_t)transfer->staged, bytes, false, 0};
  return transfer;
}

/* The host's bytes are read or written before the call returns, as they are for pageable memory. */
EXPORT int cuMemcpyAsync(uint64_t to, uint64_t from, size_t bytes, struct stream *stream) {
  bool stages = from && !is_on_device(from) && bytes <= PIECE_BYTES && !shares_blocks && !host_memory_is_unified();
  if (queue_is_done(queue_ticket(NULL)) || !is_on_device(to) || !(stages || is_on_device(from))) {
    queue_await(queue_ticket(NULL));
    return copy(to, from, bytes, false, mapped_side(to, from));
  }
  struct transfer *transfer = new_transfer(to, bytes, stages ? bytes : 0);
  if (transfer && stages)
    memcpy(transfer->staged, on_host(from), bytes);
  else if (transfer)
    transfer->from = from;
  if (transfer)
    transfer->mapped = mapped_side(to, from);
  return queue_add(stream, (struct work *)transfer);
}
SAME_AS(cuMemcpyAsync, cuMemcpyHtoDAsync_v2)
SAME_AS(cuMemcpyAsync, cuMemcpyDtoHAsync_v2)
SAME_AS(cuMemcpyAsync, cuMemcpyDtoDAsync_v2)

EXPORT int cuMemcpy(uint64_t to, uint64_t from, size_t bytes) {
  return queue_synchronize(queue_ticket(NULL)) ?: copy(to, from, bytes, false, mapped_side(to, from));
}
SAME_AS(cuMemcpy, cuMemcpyHtoD_v2)
SAME_AS(cuMemcpy, cuMemcpyDtoH_v2)
SAME_AS(cuMemcpy, cuMemcpyDtoD_v2)

static int fill(uint64_t to, const void *value, size_t size, size_t count, struct stream *stream) {
  size_t staged_bytes = size * count < PIECE_BYTES ? size * count : PIECE_BYTES;
  struct transfer *transfer = new_transfer(to, size * count, staged_bytes);
  for (size_t at = 0; transfer && at < staged_bytes; at += size)
    memcpy(transfer->staged + at, value, size);
  if (transfer)
    transfer->repeated = true;
  return queue_add(stream, (struct work *)transfer);
}

int memory_fill(uint64_t to, const void *value, size_t size, size_t count) {
  return fill(to, value, size, count, NULL) ?: queue_synchronize(queue_ticket(NULL));
}

#define FILLS(bits)                                                                                                    \
  EXPORT int cuMemsetD##bits##Async(uint64_t to, uint##bits##_t value, size_t count, struct stream *stream) {          \
    return fill(to, &value, sizeof value, count, stream);                                                              \
  }                                                                                                                    \
  EXPORT int cuMemsetD##bits##_v2(uint64_t to, uint##bits##_t value, size_t count) {                                   \
    return memory_fill(to, &value, sizeof value, count);                       \
  }

FILLS(8)
FILLS(16)
FILLS(32)
