/* The blocks that the driver has given out, and which of them a launch can reach by pointers. */
#pragma once

#include "common/records.h"

void reach_allocated(uint64_t address, uint64_t bytes);
void reach_released(uint64_t address);

/* A kernel's pointer to a section lies as far before the section as it does on the host. */
void reach_note_items(const struct item *items, size_t count);

struct block {
  uint64_t address, bytes;
  bool is_runtimes; /* No mapping or omp_target_alloc asked for it. */
  bool is_reached, is_queued;
  uint64_t wanted, taken; /* How much of it, from its start. */
};

/* One search, among the blocks that were live when it began, in the order of their addresses. */
struct reach {
  struct block *blocks, **queue;
  size_t count, queued;
};

/* Returns false without memory. Either way reach_end must follow. */
bool reach_begin(struct reach *reach, const void *arguments, size_t bytes);

/* Takes each aligned word of some reached memory for a pointer. */
void reach_scan(struct reach *reach, const void *memory, size_t bytes);

/* A block of which more is wanted than was taken, or null. */
struct block *reach_next(struct reach *reach);

void reach_end(struct reach *reach);
