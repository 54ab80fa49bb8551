/* Records the program's stdout and stderr, and passes them on to where they would have gone. */
#pragma once

#include "protocol/control.h"

#include <poll.h>
#include <stdbool.h>

enum { STREAMS = 2 };

/* Makes the pipes, before the program's process is forked. Fails with errno. */
bool streams_open(struct control *control);

/* Gives that process the writing ends. */
void streams_enter_program(void);

/* Leaves the relay with the reading ends. */
void streams_enter_relay(void);

/* Fills in what to poll for. Returns whether anything can still come. */
bool streams_watch(struct pollfd watched[STREAMS]);

/* Takes all that the pipes hold. */
void streams_relay_round(void);

/* Whether a write has failed that the program, writing to a pipe, took for a success. */
bool streams_lost_output(void);
