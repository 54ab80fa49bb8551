/* The agent's state in one process. */
#pragma once

#include "common/lock.h"
#include "common/records.h"
#include "protocol/control.h"

/* Where to record without Offscope. */
#define RECORDING_VARIABLE "OFFSCOPE_RECORDING"

/* How long to wait for a kernel that may itself be waiting for this thread; see has_remote_calls. */
#define REMOTE_CALL_PATIENCE_NANOS 3000000000u

struct agent {
  /* Null until recording has started. */
  struct control *_Atomic control;
  /* The best source of real launches and copies that has shown itself. */
  _Atomic enum layer layer;
  /* An image for a GPU was loaded, so the runtime may only queue its work. */
  _Atomic bool asynchronous;
  /* The program requires unified shared memory, so its kernels use host addresses. */
  _Atomic bool unified_memory;
  /* How many images were loaded, and how many of them through a driver whose dispatches the agent sees. */
  _Atomic unsigned images, followed_images;
  /* An image's kernels can call the C library, which the runtime serves only in its own waits. */
  _Atomic bool has_remote_calls;
  bool attached_late;
  bool compares_contents;
  bool captures_fault;
};

extern struct agent agent;

/* Whether the environment asks for a recording. Cheap and safe before any constructor has run. */
bool agent_is_wanted(void);

/* Whether Offscope started this program for the virtual device. */
bool agent_has_virtual_device(void);

/* The id of this process in the recording, where it is described at the first call. */
uint32_t agent_process(void);

/* Whether that call has been made. */
bool agent_is_described(void);

/* Writes down what the runtime reports, once per kind and process. */
void agent_announce_layer(enum layer layer);

void agent_after_fork(void);
