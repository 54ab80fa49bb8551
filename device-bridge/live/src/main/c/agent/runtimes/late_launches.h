/* Launches after a late attach to LLVM 19 and later, whose plugins are linked in and whose OMPT takes no tool after
 * start-up. */
#pragma once

#include "common/system.h"

void late_watch_launches(void);

/* Whether late_launch_line will be called for each launch. */
bool late_sees_launches(void);

/* The runtime has mapped this thread's region and is about to start a kernel. */
RARE void late_launch_line(const char *kernel);
