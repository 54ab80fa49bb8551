/* Reaches device memory through the program's own runtime, unseen by the recording. Never from a data operation's
 * callback, where the runtime holds its locks. */
#pragma once

#include "host/loader.h"

#include <stddef.h>

/* The device address of mapped host memory, or null. */
void *memory_look_up(enum runtime runtime, int device, void *host);

bool memory_read(enum runtime runtime, int device, void *on_device, void *buffer, size_t bytes);
bool memory_write(enum runtime runtime, int device, void *on_device, void *buffer, size_t bytes);

/* omp_get_num_devices and omp_get_default_device of a runtime; 0 and -1 if it lacks them. */
int memory_device_count(enum runtime runtime);
int memory_default_device(enum runtime runtime);
