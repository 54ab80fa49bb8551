#include "device/shadows.h"

#include "common/records.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SHARE_OF_MEMORY 4

/* Sorted by device and address. */
static struct shadow **table;
static size_t count, room;
static _Atomic size_t total_bytes;

struct shadow *shadow_take(enum runtime runtime, int device, char *host, size_t bytes) {
  static atomic_flag told = ATOMIC_FLAG_INIT;
  static _Atomic size_t limit;
  if (!limit)
    limit = (size_t)sysconf(_SC_PHYS_PAGES) / SHARE_OF_MEMORY * (size_t)sysconf(_SC_PAGESIZE);
  struct shadow *shadow = bytes <= limit && total_bytes <= limit - bytes ? malloc(sizeof *shadow + bytes) : NULL;
  if (!shadow) {
    if (!atomic_flag_test_and_set(&told))
      record_notice("--contents keeps at most a quarter of the host's memory, so some buffers were not compared.");
    return NULL;
  }
  *shadow = (struct shadow){.host = host, .bytes = bytes, .runtime = runtime, .device = device};
  total_bytes += bytes;
  if (compare_read_host(shadow->copy, host, bytes))
    return shadow;
  shadow_free(shadow);
  return NULL;
}

void shadow_free(struct shadow *shadow) {
  if (shadow)
    total_bytes -= shadow->bytes;
  free(shadow);
}

/* The place of the first shadow that ends after an address of a device, or is of a later device. */
static size_t place_of(int device, const char *address) {
  size_t low = 0, high = count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    const struct shadow *at = table[middle];
    if (at->device < device || (at->device == device && at->host + at->bytes <= address))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void shadows_add(struct shadow *shadow) {
  if (count == room) {
    struct shadow **larger = realloc(table, (2 * room + 16) * sizeof *table);
    if (!larger) {
      shadow_free(shadow);
      return;
    }
    table = larger;
    room = 2 * room + 16;
  }
  size_t place = place_of(shadow->device, shadow->host);
  memmove(table + place + 1, table + place, (count++ - place) * sizeof *table);
  table[place] = shadow;
}

static void take_out(const struct shadow *shadow) {
  size_t place = place_of(shadow->device, shadow->host);
  memmove(table + place, table + place + 1, (--count - place) * sizeof *table);
}

void shadows_drop(struct shadow *shadow) {
  take_out(shadow);
  shadow_free(shadow);
}

struct shadow *shadows_first(int device, const char *from, const char *to) {
  size_t place = place_of(device, from);
  return from < to && place < count && table[place]->device == device && table[place]->host < to ? table[place] : NULL;
}

struct shadow *shadows_take_out(void) {
  return count ? table[--count] : NULL;
}

void shadows_abandon(void) {
  table = NULL;
  count = room = 0;
}

void shadows_claim_globals(enum runtime runtime, int device, const char *from, const char *to) {
  for (struct shadow *global; (global = shadows_first(ANY_DEVICE, from, to));) {
    take_out(global);
    global->runtime = runtime;
    global->device = device;
    if (shadows_first(device, global->host, global->host + global->bytes))
      shadow_free(global);
    else
      shadows_add(global);
  }
}
