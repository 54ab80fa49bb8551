#include "device/reach.h"

#include "recording/thread.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* If the program has no more than this on the device, all of it is taken. */
#define FEW_BYTES (16u << 20)
/* A larger block of the runtime's is its heap or its stacks, which are in use only below the highest pointer into them. */
#define ARENA_BYTES (16u << 20)
/* How far before a section the pointer in a struct may lie. */
#define BIAS_BYTES (64u << 10)
#define MOST_OFFSETS 32

static struct {
  lock busy;
  void *tree;
  size_t count;
  struct block *listed;
} live;

static THREAD_LOCAL int64_t *offsets; /* They end with a 0. */

static int by_address(const void *one, const void *other) {
  uint64_t a = ((const struct block *)one)->address, b = ((const struct block *)other)->address;
  return (a > b) - (a < b);
}

void reach_released(uint64_t address) {
  struct block key = {.address = address};
  if (!lock_take(&live.busy))
    return;
  struct block **found = tfind(&key, &live.tree, by_address), *block = found ? *found : NULL;
  live.count -= block && tdelete(&key, &live.tree, by_address);
  lock_release(&live.busy);
  free(block);
}

void reach_allocated(uint64_t address, uint64_t bytes) {
  reach_released(address); /* It may have gone with its context. */
  struct block *block = malloc(sizeof *block);
  if (!block || !lock_take(&live.busy)) {
    free(block);
    return;
  }
  *block = (struct block){address, bytes, .is_runtimes = thread_is_recorded() && self.operation.kind != OPERATION_ALLOCATE};
  live.count += tsearch(block, &live.tree, by_address) != NULL;
  lock_release(&live.busy);
}

RARE void reach_note_items(const struct item *items, size_t count) {
  size_t kept = 0;
  for (size_t i = 0; i < count && kept < MOST_OFFSETS; i++)
    if (items[i].base_offset && (offsets = offsets ?: calloc(MOST_OFFSETS + 1, sizeof *offsets)))
      offsets[kept++] = items[i].base_offset;
  if (offsets)
    offsets[kept] = 0;
}

static void list_block(const void *node, VISIT visit, int depth) {
  (void)depth;
  if (visit == postorder || visit == leaf)
    *live.listed++ = **(struct block *const *)node;
}

static void want(struct reach *reach, struct block *block, uint64_t pointer) {
  uint64_t below = pointer > block->address ? pointer - block->address : 0;
  uint64_t wanted = block->is_runtimes && block->bytes > ARENA_BYTES ? below : block->bytes;
  block->is_reached = true;
  block->wanted = wanted > block->wanted ? wanted : block->wanted;
  if (block->wanted > block->taken && !block->is_queued) {
    block->is_queued = true;
    reach->queue[reach->queued++] = block;
  }
}

static void follow(struct reach *reach, uint64_t pointer) {
  size_t above = 0;
  for (size_t end = reach->count; above < end;) {
    size_t middle = (above + end) / 2;
    if (reach->blocks[middle].address <= pointer)
      above = middle + 1;
    else
      end = middle;
  }
  if (above > 0 && pointer - reach->blocks[above - 1].address <= reach->blocks[above - 1].bytes)
    want(reach, &reach->blocks[above - 1], pointer);
  if (above < reach->count && reach->blocks[above].address - pointer <= BIAS_BYTES && !reach->blocks[above].is_runtimes)
    want(reach, &reach->blocks[above], pointer);
}

static void scan(struct reach *reach, const char *memory, size_t bytes, int64_t offset) {
  if (reach->count == 0)
    return;
  const struct block *last = &reach->blocks[reach->count - 1];
  uint64_t lowest = reach->blocks->address - BIAS_BYTES, span = last->address + last->bytes - lowest, word;
  for (size_t at = 0; at + sizeof word <= bytes; at += sizeof word) {
    memcpy(&word, memory + at, sizeof word);
    if (word + (uint64_t)offset - lowest <= span)
      follow(reach, word + (uint64_t)offset);
  }
}

void reach_scan(struct reach *reach, const void *memory, size_t bytes) {
  scan(reach, memory, bytes, 0);
}

bool reach_begin(struct reach *reach, const void *arguments, size_t bytes) {
  *reach = (struct reach){0};
  if (!lock_take(&live.busy))
    return false;
  live.listed = reach->blocks = calloc(live.count + 1, sizeof *reach->blocks);
  reach->queue = calloc(live.count + 1, sizeof *reach->queue);
  if (reach->blocks && reach->queue) {
    twalk(live.tree, list_block);
    reach->count = live.count;
  }
  lock_release(&live.busy);

  uint64_t programs = 0;
  for (struct block *block = reach->blocks; block < reach->blocks + reach->count; block++) {
    block->is_runtimes &= agent.layer != LAYER_SILENT;
    programs += block->is_runtimes ? 0 : block->bytes;
  }
  for (size_t i = 0; i < reach->count && programs <= FEW_BYTES; i++)
    if (!reach->blocks[i].is_runtimes)
      want(reach, &reach->blocks[i], 0);
  scan(reach, arguments, bytes, 0);
  for (const int64_t *offset = offsets; offset && *offset; offset++)
    scan(reach, arguments, bytes, *offset);
  return reach->blocks && reach->queue;
}

struct block *reach_next(struct reach *reach) {
  struct block *block = reach->queued ? reach->queue[--reach->queued] : NULL;
  if (block)
    block->is_queued = false;
  return block;
}

void reach_end(struct reach *reach) {
  free(reach->blocks);
  free(reach->queue);
}
