/* Stands between an offload runtime and the HSA runtime, to see each dispatch as its doorbell is rung. */
#pragma once

#include "protocol/hsa.h"

#include <stdbool.h>
#include <stddef.h>

/* Whether a function of this name is of interest, and then what the runtime should get in its place. */
bool hsa_wraps(const char *name);
void *hsa_wrap(const char *name, void *function);

/* Does the same for the objects of a name that are linked with the HSA runtime. */
void hsa_wrap_linked(const char *file_prefix);
