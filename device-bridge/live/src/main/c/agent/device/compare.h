/* Hashes and compares the copies of mapped memory. Host memory is read so that a bad address is no crash. */
#pragma once

#include "host/loader.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct side {
  enum { SIDE_NONE, SIDE_OWN, SIDE_HOST, SIDE_DEVICE } kind;
  char *start;
  enum runtime runtime;
  int device;
};

struct difference {
  uint64_t bytes, offset;
};

bool compare_read_host(void *to, const void *host, size_t bytes);

/* The hash is 0 if every byte is. */
bool compare_hash_host(const void *host, size_t bytes, uint64_t *hash);

/* False also if a side cannot be read. */
bool compare_equal(struct side one, struct side other, size_t bytes);

/* Adds up the bytes from `from` to `to` in which `newer` differs from both others. A `third` that is absent or cannot
 * be read is left out. So are pointers, which the runtime translates for the device; `host` gives their alignment. */
void compare_changes(struct side newer, struct side older, struct side third, const void *host, size_t from, size_t to,
                     struct difference *sum);
