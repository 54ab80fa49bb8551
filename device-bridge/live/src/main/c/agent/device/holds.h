/* Holds a thread for the debugger and serves its requests. Every hold ends when the debugger goes away. */
#pragma once

#include "recording/thread.h"

/* Before the runtime first hears of an image, which is the last moment at which DebugKind can be set everywhere. */
void holds_before_load(void);

/* Holds if the debugger wants to know of this launch. */
void holds_at_launch(struct launch *launch);
/* On AMD, the hold at a launch waits for this, when the runtime has written the kernel's arguments. */
void holds_at_dispatch(struct launch *launch);

/* Waits for the device first, as far as there is a way. */
void holds_after_kernel(struct launch *launch);
