/* Starts the program with the agent preloaded. */
#pragma once

#include "protocol/control.h"

#include <stdbool.h>
#include <sys/types.h>

struct launch_request {
  const char *agent, *directory;
  char **environment; /* NAME=VALUE, up to a null. */
  char **command;
};

/* Closes what the JVM left open, keeping what a job launcher passed down if the program shares Offscope's streams. */
void program_close_leaked_descriptors(const struct control *control);

/* Returns the pid, or -1 with the reason in the control block. */
pid_t program_start(const struct launch_request *request, struct control *control, int control_descriptor,
                    const char *recording_pattern);

/* Tells Offscope, in one sentence, why there is no program. */
void program_refuse(struct control *control, const char *format, ...) __attribute__((format(printf, 2, 3)));
