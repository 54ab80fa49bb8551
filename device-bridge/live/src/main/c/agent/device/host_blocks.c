#include "device/host_blocks.h"

#include "common/lock.h"
#include "device/compare.h"
#include "host/got.h"
#include "host/loader.h"
#include "host/symbols.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The bit of glibc's header that tells of the block before. */
#define PREVIOUS_IN_USE 1

/* A heap block, a variable, or a stretch of an object that has no symbol. */
struct extent {
  uintptr_t start, end;
  size_t header; /* Of a heap block. Code that is not followed may free it, which changes this or leaves it unused. */
  bool is_variable;
};

static lock taken;
static void *heap, *objects;

static int compare(const void *one, const void *other) {
  const struct extent *a = one, *b = other;
  return a->end <= b->start ? -1 : a->start >= b->end;
}

static struct extent *find(void *const *tree, uintptr_t start, uintptr_t end) {
  struct extent **node = tfind(&(struct extent){.start = start, .end = end}, tree, compare);
  return node ? *node : NULL;
}

static void erase(void **tree, uintptr_t start, uintptr_t end) {
  for (struct extent *old; (old = find(tree, start, end)); free(old))
    tdelete(old, tree, compare);
}

static struct extent *insert(void **tree, struct extent wanted) {
  erase(tree, wanted.start, wanted.end);
  struct extent *entry = malloc(sizeof *entry);
  if (entry && (*entry = wanted, !tsearch(entry, tree, compare))) {
    free(entry);
    return NULL;
  }
  return entry;
}

static size_t header_of(uintptr_t block) {
  return ((const size_t *)block)[-1] & ~(size_t)PREVIOUS_IN_USE;
}

/* The tree's own nodes come here too, and find the lock taken. */
static void *noted(void *block, size_t bytes) {
  if (block && bytes && lock_take(&taken)) {
    int program_errno = errno;
    insert(&heap, (struct extent){(uintptr_t)block, (uintptr_t)block + bytes, header_of((uintptr_t)block), false});
    lock_release(&taken);
    errno = program_errno;
  }
  return block;
}

static void *forgotten(void *block) {
  if (block && lock_take(&taken)) {
    erase(&heap, (uintptr_t)block, (uintptr_t)block + 1);
    lock_release(&taken);
  }
  return block;
}

static void *follow_malloc(size_t bytes) {
  return noted(malloc(bytes), bytes);
}

static void *follow_calloc(size_t count, size_t bytes) {
  return noted(calloc(count, bytes), count * bytes);
}

static void *follow_realloc(void *block, size_t bytes) {
  return noted(realloc(forgotten(block), bytes), bytes);
}

static void *follow_memalign(size_t alignment, size_t bytes) {
  return noted(memalign(alignment, bytes), bytes);
}

static void *follow_aligned_alloc(size_t alignment, size_t bytes) {
  return noted(aligned_alloc(alignment, bytes), bytes);
}

static int follow_posix_memalign(void **block, size_t alignment, size_t bytes) {
  int error = posix_memalign(block, alignment, bytes);
  noted(error ? NULL : *block, bytes);
  return error;
}

static void follow_free(void *block) {
  free(forgotten(block));
}

static void *replacement(const char *name) {
#define FOLLOW(function) strcmp(name, #function) == 0 ? (void *)follow_##function:
  return FOLLOW(malloc) FOLLOW(calloc) FOLLOW(realloc) FOLLOW(memalign) FOLLOW(aligned_alloc) FOLLOW(posix_memalign)
      FOLLOW(free) NULL;
}

void host_blocks_follow(void) {
  if (loader_dlsym()(RTLD_DEFAULT, "malloc") == loader_find_in("libc.so", "malloc"))
    got_replace("", replacement);
}

static const struct extent *heap_block_at(uintptr_t address) {
  struct extent *block = find(&heap, address, address + 1);
  size_t header;
  bool is_current = block && compare_read_host(&header, (size_t *)block->start - 1, sizeof header) &&
                    (header & ~(size_t)PREVIOUS_IN_USE) == block->header;
  return is_current ? block : NULL;
}

/* The loader's lock is needed here, and whoever has that may be waiting to allocate. So ours is given up meanwhile. */
static const struct extent *variable_at(uintptr_t address) {
  const struct extent *known = find(&objects, address, address + 1);
  if (!known) {
    struct dl_phdr_info object;
    struct symbol symbol;
    lock_release(&taken);
    bool is_static = loader_object_at((void *)address, &object);
    if (is_static)
      symbols_find((void *)address, &symbol);
    lock_take(&taken);
    if (is_static)
      known = insert(&objects, *symbol.name ? (struct extent){symbol.start, symbol.end, 0, true}
                                            : (struct extent){address, address + 1, 0, false});
  }
  return known && known->is_variable ? known : NULL;
}

struct host_block host_blocks_find(uintptr_t start, uintptr_t end, uintptr_t base) {
  if (!lock_take(&taken))
    return (struct host_block){0};
  /* No block begins where another ends, as a header lies between. */
  const struct extent *found = heap_block_at(start) ?: heap_block_at(start - 1) ?: variable_at(start);
  if (!found && base > start && base < end)
    found = heap_block_at(base);
  struct host_block block = {0};
  if (found)
    block = (struct host_block){found->start, found->end - found->start, found->is_variable};
  lock_release(&taken);
  return block;
}

void host_blocks_forget_variables(void) {
  if (objects && lock_take(&taken)) {
    erase(&objects, 0, UINTPTR_MAX);
    lock_release(&taken);
  }
}

void host_blocks_after_fork(void) {
  heap = objects = NULL;
  lock_release(&taken);
}
