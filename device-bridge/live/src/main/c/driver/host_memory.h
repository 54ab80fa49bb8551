/* The device's use of this process's own memory: unified, managed or pinned. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* From now on kernels may use all of it. */
void host_memory_unify(void);
bool host_memory_is_unified(void);

/* How many of these bytes come before the first page that cannot be read. */
size_t host_memory_readable(const char *address, size_t bytes);

/* Stores the bytes that a kernel has changed, and no others. */
void host_memory_merge(char *address, const char *before, const char *after, size_t bytes);

/* Whether a kernel has written to a page that is read-only. */
bool host_memory_was_violated(void);
