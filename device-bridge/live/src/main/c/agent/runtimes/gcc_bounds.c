#include "runtimes/gcc_bounds.h"

#include "host/map_types.h"
#include "recording/thread.h"

static bool is_plain(const struct gcc_maps *maps, size_t item) {
  return maps->addresses[item] && maps->sizes[item] && map_meaning_of_gcc(maps->kinds[item]).maps;
}

/* Items that share memory share a mapping, and all of them decide what is copied. */
static bool stands_alone(const struct gcc_maps *maps, size_t item) {
  const char *start = maps->addresses[item], *end = start + maps->sizes[item];
  for (size_t i = 0; i < maps->count; i++) {
    const char *other = maps->addresses[i];
    if (i != item && is_plain(maps, i) && other < end && start < other + maps->sizes[i])
      return false;
  }
  return true;
}

static void open_region(int device, size_t count, void *address, size_t size, uint16_t kind) {
  void (*begin)(int, size_t, void **, size_t *, uint16_t *) = loader_original(RUNTIME_GCC, "GOMP_target_data_ext");
  self.allocating_for = (struct item){(uintptr_t)address, size, 0};
  begin(device, count, &address, &size, &kind);
  self.allocating_for = (struct item){0};
}

/* A region without code for the device runs on the host, and copying back would then undo its work. */
static bool has_device_code(const void *kernel) {
  const struct kernel *known = registry_kernel(kernel);
  return known && known->loaded;
}

size_t gcc_bounds_open(int device, const void *kernel, const struct gcc_maps *maps) {
  open_region(device, 0, NULL, 0, 0); /* Makes libgomp load its images, and allocate what it needs for that. */
  gcc_bounds_close(1);
  if (kernel && !has_device_code(kernel))
    return 0;
  size_t regions = 0;
  for (size_t i = 0; i < maps->count; i++) {
    uint16_t kind = maps->kinds[i];
    if (map_is_gcc_struct(kind)) {
      i += maps->sizes[i]; /* Its members must keep their distances. */
    } else if (is_plain(maps, i) && stands_alone(maps, i)) {
      bool construct_copies = map_meaning_of_gcc(kind).always;
      open_region(device, 1, maps->addresses[i], maps->sizes[i], construct_copies ? GCC_MAP_ALLOC : kind);
      regions++;
    }
  }
  return regions;
}

void gcc_bounds_close(size_t regions) {
  while (regions-- > 0) {
    void (*end)(void) = loader_original(RUNTIME_GCC, "GOMP_target_end_data");
    end();
  }
}
