/* Gives each of a GCC construct's variables an allocation, and so bounds, of its own on the virtual device.
 *
 * libgomp packs them into one block, where running off one variable lands in the next. So each is first mapped by a
 * data region of its own around the construct, which by OpenMP's reference counts means the same. */
#pragma once

#include "runtimes/gcc.h"

/* Opens those regions, and returns how many. `kernel` is null for a data region. */
size_t gcc_bounds_open(int device, const void *kernel, const struct gcc_maps *maps);

void gcc_bounds_close(size_t regions);
