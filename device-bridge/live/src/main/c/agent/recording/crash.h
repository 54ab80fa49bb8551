/* Tells a kernel's crash from the host's, where both run on the host's processor. */
#pragma once

/* Records that this thread is about to die of a fault. `context` is the signal handler's. */
void crash_record(const void *context);
