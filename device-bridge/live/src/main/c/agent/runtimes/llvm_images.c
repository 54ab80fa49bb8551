/* Registration: the images, kernels and globals of each executable and library. */
#include "device/contents.h"
#include "device/debug_kind.h"
#include "device/holds.h"
#include "events/cuda_dispatch.h"
#include "events/events.h"
#include "events/hsa.h"
#include "events/start.h"
#include "runtimes/grid.h"
#include "runtimes/llvm.h"

#include <string.h>

static void add_entry(struct short_entry entry) {
  if (requires_unified_memory(entry)) {
    agent.unified_memory = true;
  } else if (entry.address && entry.size > 0) {
    record_global(agent_process(), entry.name, entry.address, entry.size, false);
    contents_add_global(entry.address, entry.size);
  } else if (entry.address && !(entry.flags & (ENTRY_CONSTRUCTOR | ENTRY_DESTRUCTOR))) {
    registry_add_kernel(entry.address, entry.name);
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
  for_each_entry(descriptor, add_entry);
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
  if (requirements & REQUIRES_UNIFIED_MEMORY)
    agent.unified_memory = true;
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
  original(descriptor);
  if (recording)
    contents_follow_libraries();
  if (first) {
    grid_start();
    cuda_dispatch_wrap_linked("libomptarget");
    hsa_wrap_linked("libomptarget");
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
