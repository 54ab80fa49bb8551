/* What clang hands to libomptarget when it registers an executable or a library. */
#pragma once

#include <stdint.h>

struct llvm_image {
  const char *start, *end;
  const char *entries_begin, *entries_end;
};

struct llvm_descriptor {
  int32_t image_count;
  const struct llvm_image *images;
  const char *entries_begin, *entries_end;
};

/* Records a descriptor's images, kernels and globals. */
void llvm_add_descriptor(const struct llvm_descriptor *descriptor);

/* Takes all of its images for loaded, where the runtime does not tell which are. */
void llvm_inspect_images(const struct llvm_descriptor *descriptor);

/* How many constructors the runtime launches after it has loaded an image. */
int llvm_count_constructors(const struct llvm_image *image);
