/* Copies between any two of the host's and the device's addresses, for all the stand-in runtimes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* No host pointer has the upper bits that the device's addresses have. */
static inline bool is_on_device(uint64_t address) {
  return address >> 48 != 0;
}

/* `mapped` is the host's side of a construct's copy, or 0. */
int memory_copy(uint64_t to, uint64_t from, size_t bytes, uint64_t mapped);

/* With `count` copies of a value. It is done when it returns. */
int memory_fill(uint64_t to, const void *value, size_t size, size_t count);

/* Zeros of the host's own that kernels can reach, and their release. */
int memory_allocate_shared(void **address, size_t bytes);
int memory_release(uint64_t address);
