/* What the agent and the relay both need to know of their process and its files. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define EXPORT __attribute__((visibility("default")))

/* A tiny launch runs so much of the runtime that each call and jump added to it misses the processor's caches. So a
 * function on the way of every launch takes in all that it calls, apart from what is marked as rare. */
#define EVERY_LAUNCH __attribute__((flatten))
#define RARE __attribute__((cold, noinline))

/* Prints "offscope: " and a line on the standard error, without touching stdio's state. */
RARE void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Reads decimal digits, or returns -1 if there are none. strtol would need a newer glibc. */
int64_t parse_decimal(const char **text);

/* A variable as the offload runtime reads it: decimal, with -1 for all bits, and otherwise 0. */
uint32_t mask_in_environment(const char *variable);

/* The MPI rank that the job launcher gave this process, or -1. */
int launcher_rank(void);

/* Fails with errno where growing a file to that size would kill the process with SIGXFSZ. */
bool fits_file_size_limit(uint64_t bytes);

/* 0 if the descriptor is not open. */
uint64_t inode_of(int descriptor);

/* Moves a descriptor out of the range that programs and shell scripts count on. */
int move_high(int descriptor, bool close_on_exec);

/* Opens a process's descriptor anew, with locks of its own. Pid 0 is this process. */
int reopen_descriptor(int pid, int descriptor);

/* The size of an ELF image, or else of a text: a driver gets either without its length. */
size_t image_bytes(const char *image);

/* For memory that is given up but never freed, as other threads may still read it. A program's leak checker must find a pointer to it. */
void retire(void *memory);

void sleep_micros(long micros);

uint64_t system_nanos(clockid_t clock);
