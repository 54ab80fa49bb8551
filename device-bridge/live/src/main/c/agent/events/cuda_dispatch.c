#include "events/cuda_dispatch.h"

#include "device/capture.h"
#include "device/choice.h"
#include "device/cuda.h"
#include "events/events.h"
#include "host/got.h"
#include "host/handles.h"
#include "protocol/driver.h"

#include <stdlib.h>
#include <string.h>

#define LIBRARY "libcuda.so"
#define NO_PTX "has no PTX, which a replay needs; compile and link with -g or -gline-tables-only, which keeps it"

typedef uintptr_t word;

struct function {
  word module;
  _Atomic int parameters; /* Plus one, once they are counted. */
  char name[];
};

struct cuda_dispatch {
  struct dispatch common;
  struct function *function;
  void *stream, **each, **extras;
  uint64_t *gathered;
};

static struct handles modules, functions;

/* The PTX texts of the link that this thread is making. A linked image no longer has them. */
static THREAD_LOCAL struct {
  char *texts;
  size_t bytes;
} linking;

#define DRIVER(function, ...)                                                                                          \
  static int (*_Atomic function)(__VA_ARGS__);                                                                         \
  if (!function)                                                                                                       \
  function = loader_find_in(LIBRARY, #function)

/* Arguments come as one buffer among the extras, or one by one. Each of an OpenMP kernel's has 8 bytes. */
static const char *describe(struct dispatch *common) {
  enum { BUFFER = 1, BUFFER_SIZE = 2, LIMIT_STACK = 0, LIMIT_HEAP = 2 };
  struct cuda_dispatch *dispatch = (struct cuda_dispatch *)common;
  struct function *function = dispatch->function;
  if (!(common->module = handles_get(&modules, function->module)))
    return "its image was not seen to be loaded";
  if (!function->parameters)
    function->parameters = modules_count_parameters(common->module, function->name) + 1;
  if (!function->parameters)
    return "its image " NO_PTX;
  common->arguments = "";
  for (void **extra = dispatch->extras; extra && *extra; extra += 2) {
    if ((word)*extra == BUFFER)
      common->arguments = extra[1];
    else if ((word)*extra == BUFFER_SIZE)
      common->argument_bytes = *(const size_t *)extra[1];
  }
  if (dispatch->each) {
    if (!(dispatch->gathered = dispatch->gathered ?: calloc((size_t)function->parameters, sizeof(uint64_t))))
      return "there is no memory for it";
    for (int i = 0; i < function->parameters - 1; i++)
      memcpy(&dispatch->gathered[i], dispatch->each[i], sizeof(uint64_t));
    common->arguments = dispatch->gathered;
    common->argument_bytes = (size_t)(function->parameters - 1) * sizeof(uint64_t);
  }
  DRIVER(cuCtxGetLimit, uint64_t *, int);
  if (cuCtxGetLimit) {
    cuCtxGetLimit(&common->stack_bytes, LIMIT_STACK);
    cuCtxGetLimit(&common->heap_bytes, LIMIT_HEAP);
  }
  return NULL;
}

static enum progress poll_stream(const struct dispatch *dispatch, bool own) {
  (void)own;
  DRIVER(cuStreamQuery, void *);
  int status = cuStreamQuery ? cuStreamQuery(((const struct cuda_dispatch *)dispatch)->stream) : INVALID_VALUE;
  return status == SUCCESS ? PROGRESS_DONE : status == NOT_READY ? PROGRESS_BUSY : PROGRESS_FAILED;
}

static uint64_t find_variable(const struct dispatch *dispatch, struct variable *variable) {
  DRIVER(cuModuleGetGlobal_v2, uint64_t *, uint64_t *, word, const char *);
  word module = ((const struct cuda_dispatch *)dispatch)->function->module;
  uint64_t address;
  return cuModuleGetGlobal_v2 && cuModuleGetGlobal_v2(&address, &variable->bytes, module, variable->name) == SUCCESS ? address : 0;
}

static bool read_device(void *to, uint64_t from, size_t bytes) {
  DRIVER(cuMemcpyDtoH_v2, void *, uint64_t, size_t);
  return cuMemcpyDtoH_v2 && cuMemcpyDtoH_v2(to, from, bytes) == SUCCESS;
}

static const struct driver cuda = {describe, poll_stream, find_variable, read_device};

/* Returns whether after_launch must follow. An image's constructor may run within the launch of its first kernel. */
static bool before_launch(struct cuda_dispatch *dispatch, word kernel) {
  dispatch->function = self.launch.kernel && !self.masked ? handles_get(&functions, kernel) : NULL;
  if (!dispatch->function || starts_with(dispatch->function->name, "nvptx$device$"))
    return false;
  dispatch->common.symbol = dispatch->function->name;
  launch_dispatch(&dispatch->common);
  return true;
}

static int after_launch(struct cuda_dispatch *dispatch, bool is_followed, int status) {
  if (is_followed)
    capture_after(&dispatch->common);
  free(dispatch->gathered);
  return status;
}

static int (*real_cuLaunchKernel)(word, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **, void **);
static int wrap_cuLaunchKernel(word kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                               unsigned shared, void *stream, void **each, void **extras) {
  struct cuda_dispatch dispatch = {{&cuda, .shape = {{gx, gy, gz}, {bx, by, bz}, shared}}, NULL, stream, each, extras, NULL};
  bool is_followed = before_launch(&dispatch, kernel);
  return after_launch(&dispatch, is_followed, real_cuLaunchKernel(kernel, gx, gy, gz, bx, by, bz, shared, stream, each, extras));
}

static int (*real_cuLaunchKernelEx)(const struct launch_configuration *, word, void **, void **);
static int wrap_cuLaunchKernelEx(const struct launch_configuration *how, word kernel, void **each, void **extras) {
  struct cuda_dispatch dispatch = {{.driver = &cuda}, NULL, how->stream, each, extras, NULL};
  memcpy(&dispatch.common.shape, how, sizeof dispatch.common.shape);
  bool is_followed = before_launch(&dispatch, kernel);
  return after_launch(&dispatch, is_followed, real_cuLaunchKernelEx(how, kernel, each, extras));
}

/* These pass on more words than some of the functions take, which does no harm. */
#define WRAP_ALLOCATE(function)                                                                                        \
  static int (*real_##function)(uint64_t *, size_t, word);                                                             \
  static int wrap_##function(uint64_t *address, size_t bytes, word stream) {                                           \
    int status = real_##function(address, bytes, stream);                                                              \
    if (status == SUCCESS)                                                                                             \
      reach_allocated(*address, bytes);                                                                                \
    return status;                                                                                                     \
  }
#define WRAP_RELEASE(function)                                                                                         \
  static int (*real_##function)(uint64_t, word);                                                                       \
  static int wrap_##function(uint64_t address, word stream) {                                                          \
    reach_released(address);                                                                                           \
    return real_##function(address, stream);                                                                           \
  }
#define WRAP_LOAD(function)                                                                                            \
  static int (*real_##function)(word *, const char *, word, word, word);                                               \
  static int wrap_##function(word *module, const char *image, word count, word options, word values) {                 \
    return after_load(module, image, real_##function(module, image, count, options, values));                          \
  }
#define WRAP_LINK(function)                                                                                            \
  static int (*real_##function)(word, word, const char *, size_t, word, word, word, word);                             \
  static int wrap_##function(word link, word kind, const char *text, size_t bytes, word a, word b, word c, word d) {   \
    add_text(text, strnlen(text, bytes));                                                                              \
    return real_##function(link, kind, text, bytes, a, b, c, d);                                                       \
  }

static void add_text(const char *text, size_t length) {
  char *texts = realloc(linking.texts, linking.bytes + length + 1);
  if (!texts)
    return;
  *(char *)mempcpy(texts + linking.bytes, text, length) = '\0';
  linking.texts = texts;
  linking.bytes += length + 1;
}

static int after_load(const word *module, const char *image, int status) {
  /* A job should not learn it in its third hour. */
  if ((choice_of_launches() || agent.captures_fault) && !linking.texts && !memmem(image, image_bytes(image), ".entry ", strlen(".entry ")))
    complain("no launch of an NVIDIA image can be captured, as it " NO_PTX ".");
  if (status == SUCCESS) {
    handles_put(&modules, *module, linking.texts ? modules_add(linking.texts, linking.bytes) : modules_add(image, image_bytes(image)));
    agent.followed_images++;
  }
  free(linking.texts);
  memset(&linking, 0, sizeof linking);
  return status;
}

WRAP_ALLOCATE(cuMemAlloc_v2)
WRAP_ALLOCATE(cuMemAllocAsync)
WRAP_RELEASE(cuMemFree_v2)
WRAP_RELEASE(cuMemFreeAsync)
WRAP_LOAD(cuModuleLoadData)
WRAP_LOAD(cuModuleLoadDataEx)
WRAP_LINK(cuLinkAddData)
WRAP_LINK(cuLinkAddData_v2)

static int (*real_cuModuleGetFunction)(word *, word, const char *);
static int wrap_cuModuleGetFunction(word *found, word module, const char *name) {
  int status = real_cuModuleGetFunction(found, module, name);
  struct function *function = status == SUCCESS ? calloc(1, sizeof *function + strlen(name) + 1) : NULL;
  if (function) {
    function->module = module;
    strcpy(function->name, name);
    handles_put(&functions, *found, function);
  }
  return status;
}

#define ENTRY(function) {#function, wrap_##function, (void **)&real_##function}

static const struct wrapped wrapped[] = {
    ENTRY(cuLaunchKernel), ENTRY(cuLaunchKernelEx), ENTRY(cuMemAlloc_v2),       ENTRY(cuMemAllocAsync),
    ENTRY(cuMemFree_v2),   ENTRY(cuMemFreeAsync),   ENTRY(cuModuleLoadData),    ENTRY(cuModuleLoadDataEx),
    ENTRY(cuLinkAddData),  ENTRY(cuLinkAddData_v2), ENTRY(cuModuleGetFunction), {0}};

bool cuda_dispatch_wraps(const char *name) {
  return cuda_wraps(name) || (choice_is_made() && wrapped_named(wrapped, name)->name);
}

void *cuda_dispatch_wrap(const char *name, void *function) {
  void *inner = cuda_wraps(name) ? cuda_wrap(name, function) : function;
  return choice_is_made() ? wrapped_adopt(wrapped, name, inner) : inner;
}

static void *replacement(const char *name) {
  return wrapped_replacement(wrapped, name);
}

void cuda_dispatch_wrap_linked(const char *file_prefix) {
  cuda_wrap_linked(file_prefix);
  if (!choice_is_made() || !loader_path_of(LIBRARY))
    return;
  for (const struct wrapped *entry = wrapped; entry->name; entry++)
    cuda_dispatch_wrap(entry->name, loader_find_in(LIBRARY, entry->name));
  got_replace(file_prefix, replacement);
}
