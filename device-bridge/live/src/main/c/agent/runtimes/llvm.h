/* The registration of LLVM's executables and libraries. */
#pragma once

#include "common/offload_entries.h"

/* Records a descriptor's images, kernels and globals. */
void llvm_add_descriptor(const struct llvm_descriptor *descriptor);

/* Takes all of its images for loaded, where the runtime does not tell which are. */
void llvm_inspect_images(const struct llvm_descriptor *descriptor);

/* How many constructors the runtime launches after it has loaded an image. */
int llvm_count_constructors(const struct llvm_image *image);
