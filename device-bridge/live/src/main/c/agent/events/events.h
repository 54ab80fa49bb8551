/* Joins the two layers of events through each thread's current region.
 *
 * The entry points say what the program asked for. OMPT or a plugin's functions say what really happened. */
#pragma once

#include "protocol/hsa.h"
#include "recording/thread.h"

/* Returns whether the region is to be described, with region_begin. Either way region_leave must follow. */
bool region_enter(struct region *region, const void *identity);
void region_begin(struct region *region, const struct site *site, const struct region_description *description);
RARE void region_fall_back(const struct region *region);
void region_leave(struct region *region, bool fell_back);

/* For a target region where no layer reports launches: it stands for its launch. */
RARE void region_presume_launch(struct region *region);

/* A runtime's call that starts a kernel. */
struct submission {
  struct kernel *deferred; /* Null for the kernel of the current region. */
  int device;              /* Of a deferred one. */
  bool queued;             /* It may return before the kernel has run. */
  struct plugin_queue plugin;
};

/* Returns whether launch_end must follow. */
bool launch_begin(const struct submission *submission);
/* In between, as the driver is about to get it: AMD's packet, and then the launch, or null if it cannot be captured. */
void launch_packet(const struct dispatch_packet *packet, size_t kernarg_bytes);
void launch_dispatch(struct dispatch *dispatch);
void launch_end(void);

/* Only if thread_is_recorded. `queued` says that the call may have returned before a copy was done. */
void operation_begin(const struct operation *operation);
void operation_end(const void *allocated, bool queued);

/* Notes what an image that is being loaded tells of its device. */
void events_inspect_image(const void *image, size_t bytes);
