/* Keeps the program alive when its mapped recording is cut short, which raises SIGBUS.
 *
 * MPI libraries and language runtimes set handlers of their own later. So the agent stands in front of the functions
 * that do that, keeps its handler in place, and passes every other SIGBUS on as the program asked. */
#pragma once

void sigbus_guard(void);
