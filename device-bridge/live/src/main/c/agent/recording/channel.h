/* Opens the recording and the control block, whether Offscope started the program or not. */
#pragma once

#include "protocol/control.h"

#include <stdbool.h>

/* Joins the session that SESSION_VARIABLE names. */
struct control *channel_join(const char *session);

/* Begins a recording, or joins the one that a process of the same run began, with a control block of its own for a
 * debugger to find. A null pattern records into a file without a name. Fails with errno. */
struct control *channel_create(const char *pattern);

/* Whether a debugger is there to answer a hold. */
bool channel_has_debugger(void);

/* Copies between this process's memory and the control block's data. A bad address fails and does not fault. */
bool channel_copy(void *address, size_t bytes, bool to_address);
