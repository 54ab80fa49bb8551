/* What an agent that is loaded into a running program does to catch up. Trampoline.java brings it there. */
#pragma once

#include "host/loader.h"

/* Records the images, kernels and globals that were registered before the agent came. */
void late_find_images(void);

/* Stands in front of the plugin functions that a runtime has already fetched. Returns whether it found any. */
bool late_wrap_plugins(enum runtime runtime);
