/* For each mapped range, the bytes that host and device last agreed on. The caller locks the table. */
#pragma once

#include "device/compare.h"

/* The device of a "declare target" variable that no construct has named yet. */
#define ANY_DEVICE (-1)

struct shadow {
  char *host;
  size_t bytes;
  enum runtime runtime;
  int device;
  bool global;
  bool sent;   /* It was mapped with a copy, and so is not scratch. */
  bool filled; /* One copy has covered all of it. */
  bool copied; /* Any copy has touched it. */
  uint64_t kernels_before;
  char copy[];
};

/* A copy of host memory as it is now, in no table. Null if it cannot be read, or past the limit on their total. */
struct shadow *shadow_take(enum runtime runtime, int device, char *host, size_t bytes);
void shadow_free(struct shadow *shadow);

/* The table takes the shadow over. Nothing in it may overlap. */
void shadows_add(struct shadow *shadow);
void shadows_drop(struct shadow *shadow);

/* The first on a device that overlaps the range from `from` to `to`, or null. */
struct shadow *shadows_first(int device, const char *from, const char *to);

/* Takes any one out of the table; null when it is empty. */
struct shadow *shadows_take_out(void);

/* For a forked child, where another thread may have left the table half changed. */
void shadows_abandon(void);

/* Moves the globals that overlap a range from ANY_DEVICE to a device. */
void shadows_claim_globals(enum runtime runtime, int device, const char *from, const char *to);
