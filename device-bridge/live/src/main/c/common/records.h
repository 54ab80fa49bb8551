/* One function per record type. They encode what they are given and consult nothing else. */
#pragma once

#include "common/system.h"
#include "protocol/recording.h"

#include <stddef.h>

/* Who did something, and how long after that thread's previous timed record. */
struct stamp {
  uint32_t thread;
  uint64_t elapsed_nanos;
};

struct run {
  int pid, rank;
  const char *directory;
  const char *command; /* The words, with a NUL between each two. */
  size_t command_bytes;
};

/* The part of a construct that is the same each time it is entered. */
struct site_description {
  enum construct construct;
  unsigned flags;
  const char *location;
  size_t count;
  const void *types; /* int64_t each, or uint16_t with SITE_GCC. */
  const char *const *names;
  const void *caller; /* What the entry point returns to, where the location may have to be found from that. */
};

static inline uint64_t site_type(const struct site_description *site, size_t item) {
  return site->flags & SITE_GCC ? ((const uint16_t *)site->types)[item] : ((const uint64_t *)site->types)[item];
}

struct item {
  uint64_t address, bytes;
  int64_t base_offset;
};

struct region_description {
  int device;
  int64_t teams, threads; /* Negative if the construct has none. */
  size_t count;
  const struct item *items;
};

struct operation {
  enum operation_kind kind;
  int device;
  const void *host, *on_device;
  uint64_t bytes;
};

void record_command(const struct run *run);
void record_process(uint32_t id, uint32_t parent, unsigned flags, const struct run *run);
void record_thread(uint32_t id, uint32_t process, uint64_t nanos);
void record_image(const char *owner, const void *bytes, size_t size);
/* `location` is null unless the sites of the kernel will have none. */
void record_kernel(uint32_t id, const char *symbol, const char *location);
void record_global(uint32_t process, const char *name, const void *address, uint64_t bytes, bool is_link);
void record_debug_bytes(uint32_t id, const void *bytes, size_t size);
void record_code(uint32_t owner, uint32_t unit, uint32_t strings, uint64_t address, bool is_function);
void record_crash(uint32_t process, uint32_t thread, enum crash_place place);
void record_variable(uint32_t process, const char *symbol, uint64_t address, uint64_t bytes);
void record_site(uint32_t id, uint32_t kernel, const struct site_description *site);
void record_layer(uint32_t process, enum layer layer);
void record_debug_kind_asked(uint32_t process, uint32_t value);
void record_exit(int pid, int status);
void record_output(int descriptor, const void *bytes, size_t size);
RARE void record_notice(const char *sentence);
/* `item` counts within the thread's region, and is -1 as the program ends. */
void record_sample(uint32_t thread, enum sample_kind kind, int64_t item, const void *host, uint64_t bytes,
                   uint64_t value, uint64_t offset);
void record_task(uint32_t thread, enum task_step step, uint64_t task);
void record_dispatch(uint32_t thread, const void *packet, size_t packet_bytes, const char *kernarg, size_t bytes);
void record_capture(uint32_t id, enum capture_part part, uint64_t first, uint64_t second, const void *bytes, size_t size);
void record_grid(uint32_t thread, uint64_t blocks, uint64_t threads, int mode_flags);

void record_region_begin(struct stamp stamp, uint32_t site, const struct region_description *region);
/* The kernel and the device are given only for a launch outside its region. */
void record_launch_begin(struct stamp stamp, unsigned flags, uint32_t kernel, int device);
void record_operation_begin(struct stamp stamp, const struct operation *operation);
void record_launch_end(struct stamp stamp, enum completion completion);
void record_operation_end(struct stamp stamp, const void *allocated, enum completion completion);
/* For the thread's earliest COMPLETION_TIMED that has had none. Negative if the device's clock could not be read. */
void record_device_time(uint32_t thread, int64_t nanos);
/* The fields come ready from the virtual device. */
void record_device(struct stamp stamp, const void *fields, size_t size);
void record_debug_kind_written(struct stamp stamp, int device, uint32_t value);
/* A region's end, or a fallback. */
void record_moment(enum record_type type, struct stamp stamp);
