/* The bounds of the host's heap blocks and static variables, which mapped sections must stay within. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct host_block {
  uintptr_t start; /* 0 if none is known. */
  size_t bytes;
  bool is_variable;
};

/* Notes what the loaded objects allocate from now on, if they use the C library's allocator. */
void host_blocks_follow(void);

/* The block that a section begins in or, failing that, the one that it reaches into and `base` points to. */
struct host_block host_blocks_find(uintptr_t start, uintptr_t end, uintptr_t base);

/* A library is going away. */
void host_blocks_forget_variables(void);

void host_blocks_after_fork(void);
