/* What GCC hands to libgomp for a construct, and when it registers an executable or a library. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The items of a construct's clauses. */
struct gcc_maps {
  size_t count;
  void *const *addresses;
  const size_t *sizes;
  const uint16_t *kinds;
};

/* One function or variable on the device, as a plugin lists them after loading an image. */
struct gcc_range {
  uintptr_t start, end;
};

struct gcc_variable {
  const void *address;
  uint64_t size;
};

struct gcc_host_table {
  void *const *functions, *const *functions_end;
  const struct gcc_variable *variables, *variables_end;
};

/* Records the kernels and globals of a table, unless they are known. */
void gcc_add_host_table(const struct gcc_host_table *table);

/* Learns the device addresses of an image's kernels, by which a deferred launch names them. */
void gcc_image_loaded(const void *image, const struct gcc_range *ranges, int count);
