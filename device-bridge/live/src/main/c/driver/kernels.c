/* The CUDA driver's modules, limits and launches. */
#include "driver/connection.h"
#include "driver/host_memory.h"
#include "driver/queue.h"

#include <stdlib.h>
#include <string.h>

#define MOST_PARAMETERS 1024
#define LIMIT_STACK 0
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

static size_t limits[] = {1024, 1 << 20, 8 << 20};

EXPORT int cuCtxGetLimit(size_t *value, unsigned limit) {
  *value = limit <= LIMIT_HEAP ? limits[limit] : 0;
  return SUCCESS;
}

EXPORT int cuCtxSetLimit(unsigned limit, size_t value) {
  if (limit <= LIMIT_HEAP)
    limits[limit] = value;
  if (limit != LIMIT_HEAP && limit != LIMIT_STACK)
    return SUCCESS;
  queue_await(queue_ticket(NULL));
  return connection_call(&(struct call){.request = limit == LIMIT_HEAP ? DRIVER_HEAP_LIMIT : DRIVER_STACK_LIMIT, .first = value});
}

/* An image comes without its length, so the texts of a link are known by their address. */
static const struct link *_Atomic completed_link;

EXPORT int cuModuleLoadData(uint64_t *module, const void *image) {
  const struct link *link = completed_link;
  size_t bytes = link && image == link->texts ? link->bytes : image_bytes(image);
  struct call call = {.request = DRIVER_LOAD, .sent = image, .sent_bytes = bytes};
  return connection_ask(call, module, NULL);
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
  return connection_ask((struct call){DRIVER_VARIABLE, module, 0, name, strlen(name), NULL, 0}, address, bytes);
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
  function->max_threads = (int)(uint32_t)call.second;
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

struct launch {
  struct work work;
  uint64_t function, caller;
  size_t argument_bytes;
  /* From here on it is what the device gets. */
  uint32_t grid[3], block[3], shared_bytes;
  char arguments[];
};

static int perform_launch(struct work *work) {
  struct launch *launch = (struct launch *)work;
  size_t bytes = offsetof(struct launch, arguments) - offsetof(struct launch, grid) + launch->argument_bytes;
  struct call call = {DRIVER_LAUNCH, launch->function, launch->caller, launch->grid, bytes, NULL, 0};
  return queue_fault() ?: connection_call(&call) ?: host_memory_was_violated() ? ILLEGAL_ADDRESS : SUCCESS;
}

static bool is_within(const uint32_t extent[3], uint32_t most_x, uint32_t most_y, uint32_t most_z) {
  return extent[0] - 1 < most_x && extent[1] - 1 < most_y && extent[2] - 1 < most_z;
}

/* A launch that no GPU would start is refused at once. */
static bool is_valid(const struct launch *launch) {
  return is_within(launch->grid, INT32_MAX, 65535, 65535) && is_within(launch->block, 1024, 1024, 64) &&
         launch->block[0] * launch->block[1] * launch->block[2] <= 1024 && launch->shared_bytes <= 163 << 10;
}

EXPORT int cuLaunchKernel(const struct function *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                          struct stream *stream, void **each, void **extras) {
  size_t count = function->count;
  size_t room = count ? function->parameters[count - 1].offset + function->parameters[count - 1].bytes : 0;
  struct launch wanted = {{.perform = perform_launch}, function->handle,          connection_describe_caller(), room,
                          {grid_x, grid_y, grid_z},    {block_x, block_y, block_z}, shared_bytes};
  if (queue_known_fault() || !is_valid(&wanted))
    return queue_known_fault() ?: INVALID_VALUE;
  struct launch *launch = calloc(1, sizeof *launch + room);
  if (!launch)
    return OUT_OF_MEMORY;
  memcpy(launch, &wanted, offsetof(struct launch, arguments));
  gather(launch->arguments, room, function, each, extras);
  if (!(launch->caller & CALLER_IS_RECORDED))
    return queue_add(stream, &launch->work);
  queue_await(queue_ticket(NULL));
  queue_fail(perform_launch(&launch->work));
  free(launch);
  return SUCCESS;
}
