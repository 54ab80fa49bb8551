#include "device/compare.h"

#include "common/records.h"
#include "device/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#define CHUNK ((size_t)256 << 10)
#define WORD sizeof(uint64_t)

static size_t chunk_at(size_t at, size_t end) {
  return end - at < CHUNK ? end - at : CHUNK;
}

bool compare_read_host(void *to, const void *host, size_t bytes) {
  static atomic_flag told = ATOMIC_FLAG_INIT;
  for (size_t at = 0; at < bytes; at += CHUNK) {
    size_t size = chunk_at(at, bytes);
    struct iovec local = {(char *)to + at, size}, remote = {(char *)host + at, size};
    ssize_t got = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
    if (got < 0 && errno != EFAULT && !atomic_flag_test_and_set(&told))
      record_notice("this system forbids process_vm_readv, so --contents compared nothing.");
    if (got != (ssize_t)size)
      return false;
  }
  return true;
}

/* The bytes of a side, in `buffer` unless they are the agent's own. Null if they cannot be read. */
static const char *fetch(struct side side, size_t at, size_t size, char *buffer) {
  switch (side.kind) {
  case SIDE_OWN:
    return side.start + at;
  case SIDE_HOST:
    return compare_read_host(buffer, side.start + at, size) ? buffer : NULL;
  case SIDE_DEVICE:
    return memory_read(side.runtime, side.device, side.start + at, buffer, size) ? buffer : NULL;
  default:
    return NULL;
  }
}

static uint64_t word_at(const char *bytes) {
  uint64_t word;
  memcpy(&word, bytes, WORD);
  return word;
}

/* Each step is a bijection, so a change of one word always changes the hash. */
static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93u;
  return hash ^ hash >> 29;
}

bool compare_hash_host(const void *host, size_t bytes, uint64_t *hash) {
  enum { LANES = 4, STRIDE = LANES * WORD };
  uint64_t lanes[LANES] = {0};
  char *buffer = malloc(chunk_at(0, bytes) + STRIDE);
  bool readable = buffer != NULL;
  for (size_t at = 0; readable && at < bytes; at += CHUNK) {
    size_t size = chunk_at(at, bytes);
    readable = compare_read_host(buffer, (const char *)host + at, size);
    memset(buffer + size, 0, STRIDE);
    for (size_t i = 0; readable && i < size; i += STRIDE)
      for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = mix(lanes[lane], word_at(buffer + i + lane * WORD));
  }
  free(buffer);
  *hash = 0;
  for (int lane = 0; lane < LANES; lane++)
    *hash = mix(*hash, lanes[lane]);
  return readable;
}

bool compare_equal(struct side one, struct side other, size_t bytes) {
  size_t room = chunk_at(0, bytes);
  char *buffer = malloc(2 * room);
  bool equal = buffer != NULL;
  for (size_t at = 0; equal && at < bytes; at += CHUNK) {
    size_t size = chunk_at(at, bytes);
    const char *first = fetch(one, at, size, buffer), *second = fetch(other, at, size, buffer + room);
    equal = first && second && memcmp(first, second, size) == 0;
  }
  free(buffer);
  return equal;
}

/* msync fails on an address where the process has no memory. */
static bool is_pointer(uint64_t value) {
  uintptr_t page = value & ~((uintptr_t)sysconf(_SC_PAGESIZE) - 1);
  return value >> 16 && !(value >> 48) && msync((void *)page, 1, MS_ASYNC) == 0;
}

struct chunk {
  const char *newer, *older, *third;
  uintptr_t host;
  size_t offset, size;
};

static void count_changes(const struct chunk *chunk, struct difference *sum) {
  for (size_t i = 0; i < chunk->size; i++) {
    if (chunk->newer[i] == chunk->older[i] || (chunk->third && chunk->newer[i] == chunk->third[i]))
      continue;
    /* Asking costs a system call, and after the first change of data only the count is at stake. */
    size_t into_word = (chunk->host + i) % WORD, word = i - into_word;
    bool whole_word = into_word <= i && word + WORD <= chunk->size;
    if (!sum->bytes && whole_word &&
        (is_pointer(word_at(chunk->newer + word)) || is_pointer(word_at(chunk->older + word))))
      i = word + WORD - 1;
    else if (sum->bytes++ == 0)
      sum->offset = chunk->offset + i;
  }
}

void compare_changes(struct side newer, struct side older, struct side third, const void *host, size_t from, size_t to,
                     struct difference *sum) {
  size_t room = chunk_at(from, to);
  char *buffer = malloc(3 * room);
  for (size_t at = from; buffer && at < to; at += CHUNK) {
    struct chunk chunk = {.host = (uintptr_t)host + at, .offset = at, .size = chunk_at(at, to)};
    chunk.newer = fetch(newer, at, chunk.size, buffer);
    chunk.older = fetch(older, at, chunk.size, buffer + room);
    if (!chunk.newer || !chunk.older)
      break;
    if (memcmp(chunk.newer, chunk.older, chunk.size) != 0) {
      chunk.third = fetch(third, at, chunk.size, buffer + 2 * room);
      count_changes(&chunk, sum);
    }
  }
  free(buffer);
}
