/* Follows the CUDA driver's allocations, modules and launches, for captures. It stands in front of device/cuda.h. */
#pragma once

#include <stdbool.h>

/* As the functions of that header, which these include. */
bool cuda_dispatch_wraps(const char *name);
void *cuda_dispatch_wrap(const char *name, void *function);
void cuda_dispatch_wrap_linked(const char *file_prefix);
