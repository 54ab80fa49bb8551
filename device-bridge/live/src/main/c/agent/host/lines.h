/* Source locations for GCC, which passes none to its runtime, from the line table of the program's own file.
 *
 * They are looked up once for each construct and written into the recording, which outlives that file. */
#pragma once

#include <limits.h>
#include <stdbool.h>

#define LOCATION_BYTES (PATH_MAX + 64)

/* Writes and returns ";file;;line;column;;", or "" if the line is unknown. `code` is a function, or else the address
 * that a call returns to. */
const char *lines_locate(const void *code, bool is_function, char location[LOCATION_BYTES]);

/* A library is going away. */
void lines_forget(void);

void lines_after_fork(void);
