/* Learns each launch's real grid and mode, which LLVM tells only in its "Launching kernel" log line.
 *
 * The agent switches that line on and stands in for the runtime's fprintf. It takes the numbers unformatted, and lets
 * the line through only if the user asked for it. */
#pragma once

#include <stdbool.h>

/* After the runtime has loaded its plugins. Returns whether the lines are on. */
bool grid_start(void);
