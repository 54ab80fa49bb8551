/* Source lines for GCC and Flang, which pass none to their runtime.
 *
 * The agent copies the part of the program's line table that covers a construct into the recording, which outlives the
 * program's file. Offscope reads it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Records where the kernel or site `owner` is, before that is defined. `code` is a function, or else the address that a
 * call returns to. */
void lines_record(uint32_t owner, const void *code, bool is_function);

/* A library is going away. */
void lines_forget(void);

void lines_after_fork(void);
