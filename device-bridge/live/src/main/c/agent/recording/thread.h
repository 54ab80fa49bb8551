/* What each thread is in the middle of, and the stamps of its records. */
#pragma once

#include "host/loader.h"
#include "recording/agent.h"
#include "recording/registry.h"

/* One call of an entry point; it lives on that call's stack. */
struct region {
  struct region *outer;
  const struct site *site; /* Null if the region is not recorded. */
  const void *identity;    /* Equal for a runtime's own inner call of another entry point. */
  int device;
  bool launched, presumed;
  struct watch *watch; /* With --contents. */
};

/* Where a plugin of LLVM 13 to 18 puts a region's work. */
struct plugin_queue {
  int (*synchronize)(int device, void **queue); /* Null if it is not known. */
  int device;
  void **queue; /* Points to null while nothing is queued. */
};

struct launch {
  struct kernel *kernel; /* Null between launches. */
  uint64_t number;
  enum runtime runtime;
  unsigned flags;
  bool hold_after;
  bool queued; /* The call may return before the device has done this or earlier work. */
  struct plugin_queue plugin;
  /* It is to be held once its arguments are written, and whether earlier work may be running then. */
  bool hold_at_dispatch, in_flight;
  struct dispatch *dispatch; /* While it is held there, if it can be captured. */
};

struct thread {
  uint32_t id;
  uint32_t regions;
  uint64_t last_nanos;
  struct region *region;
  struct launch launch;
  bool copying;
  struct operation operation; /* The open one, or else of kind 0. */
  bool has_queued_work; /* Since its region began. */
  /* The agent itself is using the runtime. */
  int masked;
  /* The runtime is about to run this many constructors of an image, which are not the program's launches. */
  int constructors;
  /* The host memory that GCC's next allocation is for, which its plugins are not told; see gcc_bounds.h. */
  struct item allocating_for;
};

extern THREAD_LOCAL struct thread self;

struct stamp thread_stamp(void);

/* Whether what this thread does now belongs in the recording. */
bool thread_is_recorded(void);

void thread_after_fork(void);
