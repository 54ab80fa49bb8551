/* The part of the CUDA driver's interface that Offscope answers: memory, modules and launches. */
#include "driver/connection.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#define PIECE_BYTES ((size_t)1 << 20)
#define MOST_PARAMETERS 1024
#define LIMIT_HEAP 2

struct function {
  uint64_t handle;
  int max_threads;
  size_t count;
  struct {
    uint32_t offset, bytes;
  } parameters[MOST_PARAMETERS];
};

/* GCC's PTX texts, each with its NUL. */
struct link {
  char *texts;
  size_t bytes;
};

/* A kernel's fault is told at the next synchronisation, and from then on. */
static _Atomic int fault;
static size_t limits[] = {1024, 1 << 20, 8 << 20};

EXPORT int cuCtxSynchronize(void) { return fault; }
SAME_AS(cuCtxSynchronize, cuStreamSynchronize)
SAME_AS(cuCtxSynchronize, cuStreamQuery)

EXPORT int cuCtxGetLimit(size_t *value, unsigned limit) {
  *value = limit <= LIMIT_HEAP ? limits[limit] : 0;
  return SUCCESS;
}

EXPORT int cuCtxSetLimit(unsigned limit, size_t value) {
  if (limit <= LIMIT_HEAP)
    limits[limit] = value;
  return limit == LIMIT_HEAP ? connection_call(&(struct call){.request = DRIVER_HEAP_LIMIT, .first = value}) : SUCCESS;
}

static int ask(struct call call, uint64_t *first, uint64_t *second) {
  int status = connection_call(&call);
  if (status == SUCCESS && first)
    *first = call.first;
  if (status == SUCCESS && second)
    *second = call.second;
  return status;
}

EXPORT int cuMemAlloc_v2(uint64_t *address, size_t bytes) {
  return ask((struct call){.request = DRIVER_ALLOCATE, .first = bytes}, address, NULL);
}
SAME_AS(cuMemAlloc_v2, cuMemAllocAsync)

EXPORT int cuMemFree_v2(uint64_t address) {
  return ask((struct call){.request = DRIVER_RELEASE, .first = address}, NULL, NULL);
}
SAME_AS(cuMemFree_v2, cuMemFreeAsync)

EXPORT int cuMemGetAddressRange_v2(uint64_t *start, uint64_t *bytes, uint64_t address) {
  return ask((struct call){.request = DRIVER_RANGE, .first = address}, start, bytes);
}

/* One of `source` and `target` is null. */
static int copy(uint64_t address, const char *source, char *target, size_t bytes) {
  int status = SUCCESS;
  for (size_t done = 0; done < bytes && status == SUCCESS; done += PIECE_BYTES) {
    size_t piece = bytes - done < PIECE_BYTES ? bytes - done : PIECE_BYTES;
    struct call call = source ? (struct call){DRIVER_WRITE, address + done, piece, source + done, piece, NULL, 0}
                              : (struct call){DRIVER_READ, address + done, piece, NULL, 0, target + done, piece};
    status = connection_call(&call);
  }
  return status;
}

EXPORT int cuMemcpyHtoDAsync_v2(uint64_t target, const void *source, size_t bytes) {
  return source || !bytes ? copy(target, source, NULL, bytes) : INVALID_VALUE;
}
SAME_AS(cuMemcpyHtoDAsync_v2, cuMemcpyHtoD_v2)

/* What a failed kernel left half done is not copied back. */
EXPORT int cuMemcpyDtoHAsync_v2(void *target, uint64_t source, size_t bytes) {
  return fault ? SUCCESS : copy(source, NULL, target, bytes);
}

EXPORT int cuMemcpyDtoH_v2(void *target, uint64_t source, size_t bytes) {
  return fault ? fault : copy(source, NULL, target, bytes);
}

EXPORT int cuMemcpyDtoDAsync_v2(uint64_t target, uint64_t source, size_t bytes) {
  char *between = malloc(bytes + 1);
  int status = between ? copy(source, NULL, between, bytes) : OUT_OF_MEMORY;
  if (status == SUCCESS)
    status = copy(target, between, NULL, bytes);
  free(between);
  return status;
}

/* An image comes without its length, so the texts of a link are known by their address. */
static const struct link *_Atomic completed_link;

static size_t image_bytes(const char *image) {
  const struct link *link = completed_link;
  if (link && image == link->texts)
    return link->bytes;
  if (strncmp(image, ELFMAG, SELFMAG) != 0)
    return strlen(image);
  Elf64_Ehdr header;
  memcpy(&header, image, sizeof header);
  size_t sections_end = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
  size_t segments_end = header.e_phoff + (size_t)header.e_phnum * header.e_phentsize;
  return sections_end > segments_end ? sections_end : segments_end;
}

EXPORT int cuModuleLoadData(uint64_t *module, const void *image) {
  return ask((struct call){.request = DRIVER_LOAD, .sent = image, .sent_bytes = image_bytes(image)}, module, NULL);
}
SAME_AS(cuModuleLoadData, cuModuleLoadDataEx)

EXPORT int cuLinkCreate_v2(unsigned count, const int *options, void **values, struct link **link) {
  enum { INFO_LOG = 3, ERROR_LOG = 5 };
  for (unsigned i = 0; i < count; i++)
    if (options[i] == INFO_LOG || options[i] == ERROR_LOG)
      *(char *)values[i] = '\0';
  *link = calloc(1, sizeof **link);
  return *link ? SUCCESS : OUT_OF_MEMORY;
}
SAME_AS(cuLinkCreate_v2, cuLinkCreate)

EXPORT int cuLinkAddData_v2(struct link *link, int kind, const char *text, size_t bytes) {
  (void)kind;
  size_t length = strnlen(text, bytes);
  char *texts = realloc(link->texts, link->bytes + length + 1);
  if (!texts)
    return OUT_OF_MEMORY;
  memcpy(texts + link->bytes, text, length);
  texts[link->bytes + length] = '\0';
  *link = (struct link){texts, link->bytes + length + 1};
  return SUCCESS;
}
SAME_AS(cuLinkAddData_v2, cuLinkAddData)

EXPORT int cuLinkComplete(struct link *link, void **image, size_t *bytes) {
  completed_link = link;
  *image = link->texts;
  if (bytes)
    *bytes = link->bytes;
  return SUCCESS;
}

EXPORT int cuLinkDestroy(struct link *link) {
  completed_link = NULL;
  free(link->texts);
  free(link);
  return SUCCESS;
}

EXPORT int cuModuleGetGlobal_v2(uint64_t *address, uint64_t *bytes, uint64_t module, const char *name) {
  return ask((struct call){DRIVER_VARIABLE, module, 0, name, strlen(name), NULL, 0}, address, bytes);
}

EXPORT int cuModuleGetFunction(struct function **found, uint64_t module, const char *name) {
  struct function *function = malloc(sizeof *function);
  if (!function)
    return OUT_OF_MEMORY;
  struct call call = {DRIVER_FUNCTION, module, 0, name, strlen(name), function->parameters, sizeof function->parameters};
  int status = connection_call(&call);
  if (status != SUCCESS) {
    free(function);
    return status;
  }
  function->handle = call.first;
  function->max_threads = (int)call.second;
  function->count = call.received_bytes / sizeof *function->parameters;
  *found = function;
  return SUCCESS;
}

EXPORT int cuFuncGetAttribute(int *value, int attribute, const struct function *function) {
  enum { MAX_THREADS = 0, REGISTERS = 4 };
  /* libgomp divides by the number of registers, which PTX does not have. */
  *value = attribute == MAX_THREADS ? function->max_threads : attribute == REGISTERS ? 32 : 0;
  return SUCCESS;
}

EXPORT int cuFuncGetParamInfo(const struct function *function, size_t index, size_t *offset, size_t *bytes) {
  if (index >= function->count)
    return INVALID_VALUE;
  *offset = function->parameters[index].offset;
  *bytes = function->parameters[index].bytes;
  return SUCCESS;
}

/* Arguments come one by one, or as one buffer among the extras. */
static void gather(char *arguments, size_t room, const struct function *function, void **each, void **extras) {
  enum { BUFFER = 1, BUFFER_SIZE = 2 };
  const void *buffer = NULL;
  size_t bytes = 0;
  for (size_t i = 0; each && i < function->count; i++)
    memcpy(arguments + function->parameters[i].offset, each[i], function->parameters[i].bytes);
  for (; extras && extras[0]; extras += 2) {
    if ((uintptr_t)extras[0] == BUFFER)
      buffer = extras[1];
    else if ((uintptr_t)extras[0] == BUFFER_SIZE)
      bytes = *(const size_t *)extras[1];
  }
  if (buffer)
    memcpy(arguments, buffer, bytes < room ? bytes : room);
}

EXPORT int cuLaunchKernel(const struct function *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream,
                          void **each, void **extras) {
  (void)stream;
  if (fault)
    return fault;
  const uint32_t shape[] = {grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes};
  size_t count = function->count;
  size_t room = count ? function->parameters[count - 1].offset + function->parameters[count - 1].bytes : 0;
  char *message = calloc(1, sizeof shape + room);
  if (!message)
    return OUT_OF_MEMORY;
  memcpy(message, shape, sizeof shape);
  gather(message + sizeof shape, room, function, each, extras);
  uint64_t outcome = SUCCESS;
  int status = ask((struct call){DRIVER_LAUNCH, function->handle, 0, message, sizeof shape + room, NULL, 0}, &outcome, NULL);
  free(message);
  if (outcome != SUCCESS)
    fault = (int)outcome;
  return status;
}
