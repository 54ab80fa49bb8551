/* The signals of faults. A SIGBUS from a recording that was cut short must not kill the program, and any fault that does
 * kill it is recorded first.
 *
 * MPI libraries and language runtimes set handlers of their own later. So the agent stands in front of the functions
 * that do that, hides its handler from the program, and passes each signal on as the program asked. */
#pragma once

void faults_guard(void);
