#include "host/handles.h"

#include <stdatomic.h>
#include <stdlib.h>

struct handle {
  struct handle *next;
  uint64_t key;
  void *value;
};

static struct handle *_Atomic *bucket_of(struct handles *table, uint64_t key) {
  return &table->buckets[key * 0x9e3779b97f4a7c15u >> 54];
}

void handles_put(struct handles *table, uint64_t key, void *value) {
  struct handle *added = malloc(sizeof *added);
  if (!added)
    return;
  *added = (struct handle){*bucket_of(table, key), key, value};
  while (!atomic_compare_exchange_weak(bucket_of(table, key), &added->next, added)) {
  }
}

void *handles_get(struct handles *table, uint64_t key) {
  struct handle *each = *bucket_of(table, key);
  while (each && each->key != key)
    each = each->next;
  return each ? each->value : NULL;
}
