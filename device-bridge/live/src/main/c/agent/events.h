/* Joins the two layers of events through each thread's current region, and stamps them.
 *
 * The entry points say what the program asked for. OMPT or a plugin's functions say what really happened. */
#pragma once

#include "agent.h"
#include "loader.h"
#include "registry.h"

/* One call of an entry point; it lives on that call's stack. */
struct region {
  struct region *outer;
  const struct site *site; /* Null if the region is not recorded. */
  const void *identity;    /* Equal for a runtime's own inner call of another entry point. */
  int device;
  bool launched, presumed;
  struct watch *watch; /* With --contents. */
};

struct launch {
  struct kernel *kernel; /* Null between launches. */
  uint64_t number;
  enum runtime runtime;
  unsigned flags;
  bool hold_after;
};

struct thread {
  uint32_t id;
  uint32_t regions;
  uint64_t last_nanos;
  struct region *region;
  struct launch launch;
  /* The agent itself is using the runtime. */
  int masked;
  /* The runtime is about to run this many constructors of an image, which are not the program's launches. */
  int constructors;
  /* The host memory that GCC's next allocation is for, which its plugins are not told; see gcc_bounds.h. */
  struct item allocating_for;
};

extern THREAD_LOCAL struct thread self;

void events_after_fork(void);

struct stamp events_stamp(void);

/* Whether what this thread does now belongs in the recording. */
bool events_wanted(void);

/* Returns whether the region is to be described, with region_begin. Either way region_leave must follow. */
bool region_enter(struct region *region, const void *identity);
void region_begin(struct region *region, const struct site *site, const struct region_description *description);
RARE void region_fall_back(const struct region *region);
void region_leave(struct region *region, bool fell_back);

/* For a target region where no layer reports launches: it stands for its launch. */
RARE void region_presume_launch(struct region *region);

/* `deferred` is null for the kernel of the current region. Returns whether launch_end must follow. */
bool launch_begin(struct kernel *deferred, int device);
void launch_end(void);

/* Only if events_wanted. */
void operation_begin(const struct operation *operation);
void operation_end(const void *allocated);

/* Notes whether an image that is being loaded is for a GPU. */
void events_inspect_image(const void *image, size_t bytes);
