/* What clang hands to libomptarget when it registers an executable or a library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ENTRY_CONSTRUCTOR 0x2
#define ENTRY_DESTRUCTOR 0x4
#define ENTRY_REQUIRES 0x10
#define KIND_OPENMP 1
#define REQUIRES_UNIFIED_MEMORY 0x8

struct llvm_image {
  const char *start, *end;
  const char *entries_begin, *entries_end;
};

struct llvm_descriptor {
  int32_t image_count;
  const struct llvm_image *images;
  const char *entries_begin, *entries_end;
};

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
static inline bool has_long_entries(const char *begin, const char *end) {
  const struct long_entry *first = (const void *)begin;
  return end > begin && (size_t)(end - begin) % sizeof *first == 0 && first->zero == 0 && first->version == 1 &&
         first->kind < 0x100;
}

/* Visits OpenMP's entries, in the short form. */
static inline void for_each_entry(const struct llvm_descriptor *descriptor, void (*visit)(struct short_entry)) {
  const char *begin = descriptor->entries_begin, *end = descriptor->entries_end;
  if (has_long_entries(begin, end)) {
    for (const struct long_entry *entry = (const void *)begin; (const char *)(entry + 1) <= end; entry++)
      if (entry->kind == KIND_OPENMP)
        visit((struct short_entry){entry->address, entry->name, entry->size, entry->flags, (uint32_t)entry->data});
  } else if (begin) {
    for (const struct short_entry *entry = (const void *)begin; (const char *)(entry + 1) <= end; entry++)
      visit(*entry);
  }
}

static inline bool requires_unified_memory(struct short_entry entry) {
  return !entry.address && entry.flags & ENTRY_REQUIRES && entry.data & REQUIRES_UNIFIED_MEMORY;
}
