/* The recording's clock: steady, but counted from the epoch so that the ranks of a job line up. */
#pragma once

#include <stdint.h>

void clock_start(void);

uint64_t clock_nanos(void);

/* It stands still during a hold, so that durations stay the program's own. */
void clock_stop(void);

/* Does nothing unless it is stopped. */
void clock_restart(void);
