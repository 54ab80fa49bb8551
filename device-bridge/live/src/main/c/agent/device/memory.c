#include "device/memory.h"

#include "host/map_types.h"
#include "recording/thread.h"

typedef void llvm_data_function(void *, int64_t, int32_t, void **, void **, int64_t *, int64_t *, void **, void **);

struct functions {
  _Atomic bool found;
  int (*device_count)(void);
  int (*default_device)(void);
  int (*initial_device)(void);
  int (*is_present)(const void *, int);
  void *(*mapped_pointer)(const void *, int);
  int (*copy)(void *, const void *, size_t, size_t, size_t, int, int);
  void *data_begin, *data_end;
};

RARE static void find_functions(struct functions *of, enum runtime runtime) {
  bool is_gcc = runtime == RUNTIME_GCC;
  of->device_count = loader_find(runtime, "omp_get_num_devices");
  of->default_device = loader_find(runtime, "omp_get_default_device");
  of->initial_device = loader_find(runtime, "omp_get_initial_device");
  of->is_present = loader_find(runtime, "omp_target_is_present");
  of->mapped_pointer = loader_find(runtime, "omp_get_mapped_ptr");
  of->copy = loader_find(runtime, "omp_target_memcpy");
  of->data_begin = loader_find(runtime, is_gcc ? "GOMP_target_data_ext" : "__tgt_target_data_begin_mapper");
  of->data_end = loader_find(runtime, is_gcc ? "GOMP_target_end_data" : "__tgt_target_data_end_mapper");
  of->found = true;
}

static const struct functions *functions_of(enum runtime runtime) {
  static struct functions all[2];
  if (!all[runtime].found)
    find_functions(&all[runtime], runtime);
  return &all[runtime];
}

int memory_device_count(enum runtime runtime) {
  const struct functions *call = functions_of(runtime);
  return call->device_count ? call->device_count() : 0;
}

int memory_default_device(enum runtime runtime) {
  const struct functions *call = functions_of(runtime);
  return call->default_device ? call->default_device() : -1;
}

/* Before omp_get_mapped_ptr, the way to an address is a data region with use_device_ptr. */
static void *use_device_pointer(const struct functions *call, enum runtime runtime, int device, void *host) {
  void *result = host;
  if (runtime == RUNTIME_GCC) {
    void (*begin)(int, size_t, void **, size_t *, uint16_t *) = call->data_begin;
    void (*end)(void) = call->data_end;
    begin(device, 1, &result, &(size_t){0}, &(uint16_t){GCC_MAP_USE_DEVICE_POINTER});
    end();
  } else {
    llvm_data_function *begin = call->data_begin, *end = call->data_end;
    int64_t size = 0, type = LLVM_MAP_RETURN_ADDRESS;
    begin(NULL, device, 1, &result, &host, &size, &type, NULL, NULL);
    end(NULL, device, 1, &host, &host, &size, &type, NULL, NULL);
  }
  return result;
}

void *memory_look_up(enum runtime runtime, int device, void *host) {
  const struct functions *call = functions_of(runtime);
  if (!host || device < 0 || device >= memory_device_count(runtime))
    return NULL;
  void *result = NULL;
  self.masked++;
  if (call->mapped_pointer)
    result = call->mapped_pointer(host, device);
  else if (call->is_present && call->data_begin && call->data_end && call->is_present(host, device))
    result = use_device_pointer(call, runtime, device, host);
  self.masked--;
  return result;
}

static bool copy(enum runtime runtime, int device, void *on_device, void *buffer, size_t bytes, bool to_device) {
  const struct functions *call = functions_of(runtime);
  if (!call->copy || !call->initial_device)
    return false;
  self.masked++;
  int host = call->initial_device();
  int error = to_device ? call->copy(on_device, buffer, bytes, 0, 0, device, host)
                        : call->copy(buffer, on_device, bytes, 0, 0, host, device);
  self.masked--;
  return error == 0;
}

bool memory_read(enum runtime runtime, int device, void *on_device, void *buffer, size_t bytes) {
  return copy(runtime, device, on_device, buffer, bytes, false);
}

bool memory_write(enum runtime runtime, int device, void *on_device, void *buffer, size_t bytes) {
  return copy(runtime, device, on_device, buffer, bytes, true);
}
