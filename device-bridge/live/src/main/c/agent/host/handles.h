/* What the agent knows of a driver's handles. Nothing is forgotten; a handle that is given out again has its newest value. */
#pragma once

#include <stdint.h>

struct handles {
  struct handle *_Atomic buckets[1024];
};

void handles_put(struct handles *table, uint64_t key, void *value);

/* Null if there is none. */
void *handles_get(struct handles *table, uint64_t key);
