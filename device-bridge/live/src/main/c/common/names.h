/* Gives a recording its name, without taking it from another rank or from a run that is still writing. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* Makes an absolute name from one with %r, %p and %%. Fails, with errno, unless a regular file could have it. */
bool names_expand(const char *pattern, int pid, char name[PATH_MAX]);

/* Notes this process's rank in a recording that has only its header. */
bool names_note_rank(int descriptor);

/* Moves the recording at `staged` to `name`, or beside it with a message, and leaves in `name` where it went. If a
 * recording of the same run is there already, `staged` is removed instead. Returns a descriptor with a writer's lock,
 * or -1 with errno, which is ENOENT if another process has moved `staged`. */
int names_claim(const char *staged, char name[PATH_MAX]);
