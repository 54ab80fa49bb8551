/* Registration: the images, kernels and globals of each executable and library. */
#include "device/contents.h"
#include "device/cuda.h"
#include "device/debug_kind.h"
#include "device/holds.h"
#include "events/events.h"
#include "events/start.h"
#include "runtimes/grid.h"
#include "runtimes/llvm.h"
#include "runtimes/virtual_device.h"

#include <string.h>

#define ENTRY_CONSTRUCTOR 0x2
#define ENTRY_DESTRUCTOR 0x4
#define ENTRY_REQUIRES 0x10
#define KIND_OPENMP 1
#define REQUIRES_UNIFIED_MEMORY 0x8

/* Up to LLVM 19. */
struct short_entry {
  const void *address;
  const char *name;
  uint64_t size;
  uint32_t flags, data;
};

struct long_entry {
  uint64_t zero;
  uint16_t version, kind;
  uint32_t flags;
  const void *address;
  const char *name;
  uint64_t size, data;
  const void *auxiliary;
};

/* A short entry can start with a null address too, for "omp requires"; its name then stands where the version would. */
static bool has_long_entries(const char *begin, const char *end) {
  const struct long_entry *first = (const void *)begin;
  return end > begin && (size_t)(end - begin) % sizeof *first == 0 && first->zero == 0 && first->version == 1 &&
         first->kind < 0x100;
}

static void note_requirements(uint64_t requirements) {
  if (requirements & REQUIRES_UNIFIED_MEMORY)
    agent.unified_memory = true;
}

static void add_entry(const void *address, const char *name, uint64_t size, uint32_t flags, uint64_t data) {
  if (!address && flags & ENTRY_REQUIRES) {
    note_requirements(data);
  } else if (address && size > 0) {
    record_global(agent_process(), name, address, size, false);
    contents_add_global(address, size);
  } else if (address && !(flags & (ENTRY_CONSTRUCTOR | ENTRY_DESTRUCTOR))) {
    registry_add_kernel(address, name);
  }
}

static void add_entries(const char *begin, const char *end) {
  if (has_long_entries(begin, end)) {
    for (const struct long_entry *entry = (const void *)begin; (const char *)(entry + 1) <= end; entry++)
      if (entry->kind == KIND_OPENMP)
        add_entry(entry->address, entry->name, entry->size, entry->flags, entry->data);
  } else if (begin) {
    for (const struct short_entry *entry = (const void *)begin; (const char *)(entry + 1) <= end; entry++)
      add_entry(entry->address, entry->name, entry->size, entry->flags, entry->data);
  }
}

int llvm_count_constructors(const struct llvm_image *image) {
  int count = 0;
  const struct short_entry *entry = (const void *)image->entries_begin;
  for (; entry && (const char *)(entry + 1) <= image->entries_end; entry++)
    count += entry->size == 0 && entry->flags & ENTRY_CONSTRUCTOR;
  return count;
}

void llvm_add_descriptor(const struct llvm_descriptor *descriptor) {
  agent_process();
  for (int i = 0; i < descriptor->image_count; i++) {
    const struct llvm_image *image = &descriptor->images[i];
    record_image(loader_owner_of(image->start), image->start, (size_t)(image->end - image->start));
  }
  add_entries(descriptor->entries_begin, descriptor->entries_end);
}

void llvm_inspect_images(const struct llvm_descriptor *descriptor) {
  for (int i = 0; i < descriptor->image_count; i++) {
    const struct llvm_image *image = &descriptor->images[i];
    /* LLVM 15 and 16 wrap the file in a container. */
    const char *elf = memmem(image->start, (size_t)(image->end - image->start), ELFMAG, SELFMAG) ?: image->start;
    events_inspect_image(elf, (size_t)(image->end - elf));
  }
}

/* Up to LLVM 18; later ones have an entry for it. */
EXPORT void __tgt_register_requires(int64_t requirements) {
  ORIGINAL(RUNTIME_LLVM, __tgt_register_requires);
  note_requirements((uint64_t)requirements);
  original(requirements);
}

EXPORT void __tgt_register_lib(struct llvm_descriptor *descriptor) {
  static atomic_flag registered = ATOMIC_FLAG_INIT;
  ORIGINAL(RUNTIME_LLVM, __tgt_register_lib);
  bool recording = start_recording();
  bool first = recording && !atomic_flag_test_and_set(&registered);
  if (recording)
    llvm_add_descriptor(descriptor);
  if (first) {
    holds_before_load();
    debug_kind_before_load();
  }
  virtual_device_prepare(descriptor);
  original(descriptor);
  if (first) {
    grid_start();
    cuda_wrap_linked("libomptarget");
  }
  if (recording && agent.layer == LAYER_SILENT)
    llvm_inspect_images(descriptor);
}

EXPORT void __tgt_unregister_lib(struct llvm_descriptor *descriptor) {
  ORIGINAL(RUNTIME_LLVM, __tgt_unregister_lib);
  if (agent.control) {
    registry_forget_sites();
    debug_kind_forget();
    contents_forget();
  }
  original(descriptor);
}
