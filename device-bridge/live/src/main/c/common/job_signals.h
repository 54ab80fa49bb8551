/* The signals with which users and schedulers end a job, or warn it of its time limit. */
#pragma once

#include <signal.h>

static const int JOB_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGTERM, SIGURG, SIGXCPU};

#define JOB_SIGNAL_COUNT (sizeof JOB_SIGNALS / sizeof *JOB_SIGNALS)
