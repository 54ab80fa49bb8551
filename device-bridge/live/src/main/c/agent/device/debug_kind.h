/* Gets the DebugKind that was asked for to the device, and notes what the runtime really wrote there. */
#pragma once

#include "common/records.h"

#include <stdbool.h>

/* Sets the runtime's variable and records its value. Must precede the first __tgt_register_lib. */
void debug_kind_before_load(void);

/* This thread has loaded an image, whose device environment the runtime may write next. */
void debug_kind_image_loaded(const void *image, size_t bytes);

/* Whether an operation is that write, and so none of the program's own. */
bool debug_kind_intercept(const struct operation *operation);

/* Writes a value asked for since the last call to every environment seen so far. Only at a launch. */
void debug_kind_apply(void);

/* An image is being unloaded, and which of the environments go with it is not known. */
void debug_kind_forget(void);
