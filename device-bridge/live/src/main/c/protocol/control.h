/* The memory that Offscope, the relay and every process under the agent share. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define CONTROL_VERSION 0x4f430002u
/* The name under which /proc/PID/fd lists the block. */
#define CONTROL_LABEL "offscope-control"
/* "RELAY_PID:DESCRIPTOR" of the control block, in a program that Offscope started. */
#define SESSION_VARIABLE "OFFSCOPE_SESSION"
#define CONTENTS_VARIABLE "OFFSCOPE_CONTENTS"
#define CAPTURE_CHOICE_VARIABLE "OFFSCOPE_CAPTURE"
#define CAPTURE_LIMIT_VARIABLE "OFFSCOPE_CAPTURE_LIMIT"
#define CAPTURE_RESULT_VARIABLE "OFFSCOPE_CAPTURE_RESULT"
/* The choice under which only a debugger captures. */
#define CAPTURE_NONE "none"
#define DEBUG_KIND_VARIABLE "LIBOMPTARGET_DEVICE_RTL_DEBUG"

/* "ulimit -f" limits a memory file too. Where the whole block does not fit, its data is cut to this. */
#define SMALLEST_DATA_BYTES 4096

enum { START_PENDING, START_DONE, START_FAILED };

enum hold_reason { HOLD_BEFORE_LOAD = 1, HOLD_AT_LAUNCH, HOLD_AFTER_KERNEL };

enum { HOLD_MAY_BE_IN_FLIGHT = 1, HOLD_AT_ENTRY_POINT = 2, HOLD_UNIFIED_MEMORY = 4 };

enum { HOST_STACK_CALLS = 256 };

/* The values of shares_streams, beside 0. */
enum { SHARES_ALL = 1, SHARES_OUTPUT };

enum request {
  REQUEST_RESUME,  /* first: this kernel's next launch to hold; second: as of which generation; third: hold after it */
  REQUEST_LOOK_UP, /* data: third bytes of (device, host address) pairs, whose addresses become the device's or 0 */
  /* The rest move third bytes between data and the address second, on device first. */
  REQUEST_READ_HOST,
  REQUEST_WRITE_HOST,
  REQUEST_READ_DEVICE,
  REQUEST_WRITE_DEVICE,
  REQUEST_HOST_STACK, /* data: zeros, the first of which become the return addresses of the held thread */
  REQUEST_CAPTURE,    /* data: zeros, which become the reason if the launch is not captured */
};

struct control {
  _Atomic uint32_t layout_version;
  _Atomic uint32_t private_recording; /* Nobody will see the recording once the debugger has gone. */
  _Atomic uint32_t shares_streams;
  _Atomic uint32_t unrecorded; /* The program gets no agent, and keeps its streams. */
  _Atomic uint32_t start;
  _Atomic uint32_t program_pid;
  _Atomic uint32_t exited;      /* The relay has written the program's last output and its end. */
  _Atomic uint32_t exit_status; /* Plus one, so that 0 means unknown. */
  _Atomic uint32_t offloaded;
  _Atomic uint32_t silent;
  _Atomic uint32_t kept_old_recording;
  _Atomic uint32_t recording_lost; /* Something else has emptied or overwritten the file. */
  _Atomic uint32_t paused;

  /* What the debugger wants. It is there for as long as it holds an flock on this file. */
  _Atomic uint32_t hold_before_load;
  _Atomic uint32_t generation; /* Rises when the breakpoints change. */
  _Atomic uint32_t step;
  _Atomic uint32_t debug_kind;
  _Atomic uint32_t debug_kind_version; /* 0 until one is asked for. */
  _Atomic uint32_t debug_kind_writable;

  /* One thread of one process is held at a time. */
  _Atomic uint32_t holder;      /* Its pid. */
  _Atomic uint32_t hold_serial; /* Set last; 0 while nothing is announced. */
  _Atomic uint32_t hold_reason;
  _Atomic uint32_t hold_thread;
  _Atomic uint32_t hold_flags;
  _Atomic uint32_t request_serial;
  _Atomic uint32_t reply_serial;
  _Atomic uint32_t request;
  _Atomic uint32_t failed;
  _Atomic uint32_t holds;
  _Atomic uint64_t hold_launch;
  _Atomic uint64_t first;
  _Atomic uint64_t second;
  _Atomic uint64_t third;

  _Atomic uint32_t relay_pid;
  _Atomic uint32_t relay_busy; /* It has taken output from a pipe and not yet recorded it and passed it on. */
  _Atomic uint32_t relay_rounds;
  _Atomic uint32_t recording_descriptor;
  uint64_t recording_inode;
  uint64_t pipe_inodes[2];
  _Atomic uint64_t relay_signalled_nanos[32]; /* When the relay last got each signal. */

  /* What Offscope was started with, before the JVM changed it. Unknown while open_files is 0. */
  uint64_t open_files;
  uint64_t ignored_signals; /* Bit 0 is signal 1. */

  char recording_handle[4096]; /* A path that opens the recording whatever became of its name. */
  char staged_recording[4096];
  char recording[4096]; /* Its name with the patterns filled in; after START_FAILED, the reason. */
  uint64_t data[131072];
};
