#include "events.h"

#include "../common/writer.h"
#include "channel.h"
#include "clock.h"
#include "contents.h"
#include "debug_kind.h"
#include "holds.h"
#include "output.h"

#include <string.h>

THREAD_LOCAL struct thread self;

void events_after_fork(void) {
  clock_restart();
  self.id = 0;
}

RARE static void introduce_thread(uint64_t nanos) {
  uint32_t process = agent_process();
  self.id = writer_new_id();
  self.last_nanos = nanos;
  record_thread(self.id, process, nanos);
}

struct stamp events_stamp(void) {
  uint64_t nanos = clock_nanos();
  if (!self.id)
    introduce_thread(nanos);
  uint64_t elapsed = nanos > self.last_nanos ? nanos - self.last_nanos : 0;
  self.last_nanos += elapsed;
  return (struct stamp){self.id, elapsed};
}

bool events_wanted(void) {
  if (self.masked || !agent.control)
    return false;
  return self.region ? self.region->site != NULL : !agent.control->paused;
}

/* A private recording whose debugger was killed would fill the disk unseen. */
RARE static void pause_if_unwatched(void) {
  if (agent.control->private_recording && !channel_has_debugger())
    agent.control->paused = true;
}

bool region_enter(struct region *region, const void *identity) {
  struct region *outer = self.region;
  bool inner_call = outer && outer->site && outer->site->flags & SITE_NOWAIT && identity && outer->identity == identity;
  *region = (struct region){.outer = outer, .identity = identity};
  if (inner_call || self.masked || !agent_ready())
    return false;
  if (++self.regions % 65536 == 0)
    pause_if_unwatched();
  self.region = region;
  return !agent.control->paused;
}

void region_begin(struct region *region, const struct site *site, const struct region_description *description) {
  if (!site)
    return;
  if (agent.layer != LAYER_SILENT)
    agent_announce_layer(agent.layer);
  region->site = site;
  region->device = description->device;
  record_region_begin(events_stamp(), site->id, description);
}

void region_fall_back(const struct region *region) {
  if (agent.layer == LAYER_SILENT && !region->presumed)
    agent_announce_layer(LAYER_NO_DEVICE);
  record_moment(RECORD_FALLBACK, events_stamp());
}

RARE static void end_presumed_launch(bool fell_back) {
  self.launch.hold_after &= !fell_back;
  launch_end();
  if (!fell_back && agent.layer == LAYER_SILENT)
    agent_announce_layer(LAYER_SILENT);
}

void region_leave(struct region *region, bool fell_back) {
  if (region->site) {
    if (region->presumed && self.launch.kernel)
      end_presumed_launch(fell_back);
    if (region->watch)
      contents_leave(region, fell_back);
    if (fell_back)
      region_fall_back(region);
    record_moment(RECORD_REGION_END, events_stamp());
  }
  self.region = region->outer;
}

static void begin_launch(struct kernel *kernel, enum runtime runtime, unsigned flags, uint32_t deferred, int device) {
  if (output_can_keep_step(self.last_nanos)) {
    output_catch_up();
    flags |= LAUNCH_OUTPUT_IN_STEP;
  }
  self.launch = (struct launch){kernel, ++kernel->launches, runtime, flags, false};
  record_launch_begin(events_stamp(), flags, deferred, device);
  holds_at_launch(&self.launch);
  debug_kind_apply();
}

static void begin_launch_of(struct region *region, unsigned flags) {
  region->launched = true;
  begin_launch(region->site->kernel, region->site->flags & SITE_GCC ? RUNTIME_GCC : RUNTIME_LLVM, flags, 0, 0);
}

void region_presume_launch(struct region *region) {
  /* A region that waits for its dependences may run other regions meanwhile. */
  if (!self.launch.kernel) {
    region->presumed = true;
    begin_launch_of(region, LAUNCH_PRESUMED);
  }
}

bool launch_begin(struct kernel *deferred, int device) {
  struct region *region = self.region;
  if (!events_wanted() || self.launch.kernel)
    return false;
  if (self.constructors > 0) {
    self.constructors--;
    return false;
  }
  if (region && region->site->kernel && (!deferred || deferred == region->site->kernel) && !region->launched)
    begin_launch_of(region, 0);
  else if (deferred)
    begin_launch(deferred, RUNTIME_GCC, 0, deferred->id, device);
  return self.launch.kernel != NULL;
}

void launch_end(void) {
  if (self.launch.flags & LAUNCH_OUTPUT_IN_STEP)
    output_catch_up();
  record_moment(RECORD_LAUNCH_END, events_stamp());
  if (self.region && self.region->watch)
    contents_after_launch(self.region->watch);
  if (self.launch.hold_after)
    holds_after_kernel(&self.launch);
  self.launch.kernel = NULL;
}

void operation_begin(const struct operation *operation) {
  agent_announce_layer(agent.layer);
  record_operation_begin(events_stamp(), operation);
}

void operation_end(const void *allocated) {
  record_operation_end(events_stamp(), allocated);
}

void events_inspect_image(const void *image, size_t bytes) {
  Elf64_Ehdr header = {0};
  if (image && bytes >= sizeof header)
    memcpy(&header, image, sizeof header);
  bool is_elf = memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
  if (!is_elf || header.e_machine == EM_CUDA || header.e_machine == EM_AMDGPU)
    agent.asynchronous = true;
}
