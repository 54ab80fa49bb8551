#include "events/events.h"

#include "device/capture.h"
#include "device/choice.h"
#include "device/contents.h"
#include "device/cuda.h"
#include "device/debug_kind.h"
#include "device/holds.h"
#include "device/reach.h"
#include "events/start.h"
#include "recording/channel.h"
#include "recording/output.h"

#include <string.h>

#if defined(__x86_64__)
#define HOST_MACHINE EM_X86_64
#elif defined(__aarch64__)
#define HOST_MACHINE EM_AARCH64
#else
#define HOST_MACHINE EM_PPC64
#endif

/* The device's end of the channel through which LLVM 17 to 19 serve a kernel's calls of the C library. */
#define REMOTE_CALL_SYMBOL "__llvm_libc_rpc_client"

/* Of each kernel. One takes three times the room of the rest of its launch. */
#define DISPATCHES_KEPT 10000

/* A private recording whose debugger was killed would fill the disk unseen. */
RARE static void pause_if_unwatched(void) {
  if (agent.control->private_recording && !channel_has_debugger())
    agent.control->paused = true;
}

bool region_enter(struct region *region, const void *identity) {
  struct region *outer = self.region;
  bool inner_call = outer && outer->site && outer->site->flags & SITE_NOWAIT && identity && outer->identity == identity;
  *region = (struct region){.outer = outer, .identity = identity};
  if (inner_call || self.masked || !start_recording())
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
  cuda_forget_stream();
  self.has_queued_work = false;
  if (choice_is_made())
    reach_note_items(description->items, description->count);
  record_region_begin(thread_stamp(), site->id, description);
}

void region_fall_back(const struct region *region) {
  if (agent.layer == LAYER_SILENT && !region->presumed)
    agent_announce_layer(LAYER_NO_DEVICE);
  record_moment(RECORD_FALLBACK, thread_stamp());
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
    cuda_record_times();
    record_moment(RECORD_REGION_END, thread_stamp());
  }
  self.region = region->outer;
}

static void begin_launch(struct kernel *kernel, enum runtime runtime, unsigned flags, const struct submission *how) {
  if (output_can_keep_step(self.last_nanos)) {
    output_catch_up();
    flags |= LAUNCH_OUTPUT_IN_STEP;
  }
  self.launch = (struct launch){kernel, ++kernel->launches, runtime, flags, false, how->queued, how->plugin, false, false, NULL};
  record_launch_begin(thread_stamp(), flags, how->deferred ? kernel->id : 0, how->device);
  holds_at_launch(&self.launch);
  debug_kind_apply();
}

static void begin_launch_of(struct region *region, unsigned flags, struct submission how) {
  region->launched = true;
  how.deferred = NULL;
  begin_launch(region->site->kernel, region->site->flags & SITE_GCC ? RUNTIME_GCC : RUNTIME_LLVM, flags, &how);
}

void region_presume_launch(struct region *region) {
  /* A region that waits for its dependences may run other regions meanwhile. */
  if (!self.launch.kernel) {
    region->presumed = true;
    begin_launch_of(region, LAUNCH_PRESUMED, (struct submission){.queued = agent.asynchronous});
  }
}

bool launch_begin(const struct submission *how) {
  struct region *region = self.region;
  if (!thread_is_recorded() || self.launch.kernel)
    return false;
  if (self.constructors > 0) {
    self.constructors--;
    return false;
  }
  if (region && region->site->kernel && (!how->deferred || how->deferred == region->site->kernel) && !region->launched)
    begin_launch_of(region, 0, *how);
  else if (how->deferred)
    begin_launch(how->deferred, RUNTIME_GCC, 0, how);
  return self.launch.kernel != NULL;
}

void launch_packet(const struct dispatch_packet *packet, size_t kernarg_bytes) {
  if (self.launch.number <= DISPATCHES_KEPT || self.launch.hold_at_dispatch)
    record_dispatch(self.id, packet, sizeof *packet, packet->kernarg, kernarg_bytes);
}

void launch_dispatch(struct dispatch *dispatch) {
  self.launch.dispatch = dispatch;
  holds_at_dispatch(&self.launch);
  debug_kind_apply();
  if (dispatch)
    capture_before(dispatch);
  self.launch.dispatch = NULL;
}

static enum completion completion_of(bool queued) {
  self.has_queued_work |= queued;
  return cuda_is_timing() ? COMPLETION_TIMED : queued ? COMPLETION_QUEUED : COMPLETION_DONE;
}

void launch_end(void) {
  if (self.launch.flags & LAUNCH_OUTPUT_IN_STEP)
    output_catch_up();
  enum completion completion = completion_of(self.launch.queued);
  record_launch_end(thread_stamp(), completion);
  if (completion == COMPLETION_TIMED)
    cuda_await_time();
  if (self.region && self.region->watch)
    contents_after_launch(self.region->watch);
  if (self.launch.hold_after)
    holds_after_kernel(&self.launch);
  self.launch.kernel = NULL;
}

void operation_begin(const struct operation *operation) {
  enum operation_kind kind = operation->kind;
  agent_announce_layer(agent.layer);
  self.copying = kind == OPERATION_TO_DEVICE || kind == OPERATION_FROM_DEVICE || kind == OPERATION_ON_DEVICE;
  self.operation = *operation;
  record_operation_begin(thread_stamp(), operation);
}

void operation_end(const void *allocated, bool queued) {
  enum completion completion = self.copying ? completion_of(queued) : COMPLETION_DONE;
  self.copying = false;
  self.operation.kind = 0;
  record_operation_end(thread_stamp(), allocated, completion);
  if (completion == COMPLETION_TIMED)
    cuda_await_time();
  if (!self.region)
    cuda_record_times();
}

void events_inspect_image(const void *image, size_t bytes) {
  Elf64_Ehdr header = {0};
  agent.images++;
  if (image && bytes >= sizeof header)
    memcpy(&header, image, sizeof header);
  bool is_elf = memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
  if (!is_elf || header.e_machine != HOST_MACHINE)
    agent.asynchronous = true;
  if (image && memmem(image, bytes, REMOTE_CALL_SYMBOL, sizeof REMOTE_CALL_SYMBOL))
    agent.has_remote_calls = true;
}
