/* Keeps the program's output, which the relay records, in order with the agent's records. */
#pragma once

#include "common/system.h"
#include "protocol/control.h"

#include <stdbool.h>

void output_start(const struct control *control);

/* Whether a launch at this time can afford output_catch_up at its start and its end. */
bool output_can_keep_step(uint64_t nanos);

/* Returns once everything printed so far is in the recording and has been passed on. */
RARE void output_catch_up(void);
