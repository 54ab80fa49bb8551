/* What an agent that is loaded into a running program does to catch up. Trampoline.java brings it there. */
#pragma once

#include "loader.h"

/* Records the images, kernels and globals that were registered before the agent came. */
void late_find_images(void);

/* Stands in front of the plugin functions that a runtime has already fetched. Returns whether it found any. */
bool late_wrap_plugins(enum runtime runtime);

/* For LLVM 19 and later, whose plugins are linked in and whose OMPT takes no tool after start-up. */
void late_watch_launches(void);

/* Whether late_launch_line will be called for each launch. */
bool late_sees_launches(void);

/* The runtime has mapped this thread's region and is about to start a kernel. */
RARE void late_launch_line(const char *kernel);
