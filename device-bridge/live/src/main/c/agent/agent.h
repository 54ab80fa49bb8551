/* The agent's state in one process, and how it starts. */
#pragma once

#include "../common/control.h"
#include "../common/lock.h"
#include "../common/records.h"

#define EXPORT __attribute__((visibility("default")))

struct agent {
  /* Null until recording has started. */
  struct control *_Atomic control;
  /* The best source of real launches and copies that has shown itself. */
  _Atomic enum layer layer;
  /* An image for a GPU was loaded, so the runtime's operations only enqueue work. */
  _Atomic bool asynchronous;
};

extern struct agent agent;

/* Whether the environment asks for a recording. Cheap and safe before any constructor has run. */
bool agent_is_wanted(void);

/* Starts recording at the first call, if it is wanted. Returns whether this process records. */
RARE bool agent_start_once(void);

static inline bool agent_ready(void) {
  return atomic_load_explicit(&agent.control, memory_order_acquire) || agent_start_once();
}

/* For a copy that was loaded into a running program. A null path records privately. Returns 0 or an errno. */
int agent_start_late(const char *recording_path);

/* The id of this process in the recording, where it is described at the first call. */
uint32_t agent_process(void);

/* Writes down what the runtime reports, once per kind and process. */
void agent_announce_layer(enum layer layer);
