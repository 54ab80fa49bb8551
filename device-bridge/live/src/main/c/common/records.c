#include "common/records.h"

#include "common/writer.h"

#include <string.h>

/* A record's fields are gone through twice: to add up their size, and then to write them straight into the file. */
struct fields {
  size_t size;
  unsigned char *at; /* Null the first time. */
};

#define RECORD(type, ...)                                                                                              \
  do {                                                                                                                 \
    struct fields measured = {0, NULL}, *to = &measured;                                                               \
    __VA_ARGS__;                                                                                                       \
    struct open_record record = writer_begin(type, measured.size);                                                     \
    if (record.payload) {                                                                                              \
      struct fields written = {0, record.payload};                                                                     \
      to = &written;                                                                                                   \
      __VA_ARGS__;                                                                                                     \
      writer_commit(record);                                                                                           \
    }                                                                                                                  \
  } while (false)

#define INLINE static inline __attribute__((always_inline))

INLINE void put(struct fields *to, uint64_t value) {
  if (!to->at) {
    to->size += (size_t)(70 - __builtin_clzll(value | 1)) / 7;
    return;
  }
  for (; value >= 0x80; value >>= 7)
    *to->at++ = (unsigned char)(value | 0x80);
  *to->at++ = (unsigned char)value;
}

INLINE void put_signed(struct fields *to, int64_t value) {
  put(to, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
}

INLINE void put_stamp(struct fields *to, struct stamp stamp) {
  put(to, stamp.thread);
  put(to, stamp.elapsed_nanos);
}

static void put_bytes(struct fields *to, const void *bytes, size_t size) {
  put(to, size);
  to->size += size;
  if (to->at && size)
    to->at = mempcpy(to->at, bytes, size);
}

static void put_string(struct fields *to, const char *text) {
  put_bytes(to, text, text ? strlen(text) : 0);
}

static void put_run(struct fields *to, const struct run *run) {
  put(to, (uint64_t)run->pid);
  put_signed(to, run->rank);
  put_string(to, run->directory);
  put_bytes(to, run->command, run->command_bytes);
}

void record_command(const struct run *run) {
  RECORD(RECORD_COMMAND, put_run(to, run));
}

void record_process(uint32_t id, uint32_t parent, unsigned flags, const struct run *run) {
  RECORD(RECORD_PROCESS, put(to, id), put(to, parent), put(to, flags), put_run(to, run));
}

void record_thread(uint32_t id, uint32_t process, uint64_t nanos) {
  RECORD(RECORD_THREAD, put(to, id), put(to, process), put(to, nanos));
}

void record_image(const char *owner, const void *bytes, size_t size) {
  RECORD(RECORD_IMAGE, put_string(to, owner), put_bytes(to, bytes, size));
}

void record_kernel(uint32_t id, const char *symbol, const char *location) {
  RECORD(RECORD_KERNEL, put(to, id), put_string(to, symbol), put_string(to, location));
}

/* A reader takes a missing last field for 0, so that value is left out. */
INLINE void put_last(struct fields *to, uint64_t value) {
  if (value)
    put(to, value);
}

void record_global(uint32_t process, const char *name, const void *address, uint64_t bytes, bool is_link) {
  RECORD(RECORD_GLOBAL, put(to, process), put_string(to, name), put(to, (uintptr_t)address), put(to, bytes),
         put_last(to, is_link));
}

void record_debug_bytes(uint32_t id, const void *bytes, size_t size) {
  RECORD(RECORD_DEBUG_BYTES, put(to, id), put_bytes(to, bytes, size));
}

void record_code(uint32_t owner, uint32_t unit, uint32_t strings, uint64_t address, bool is_function) {
  RECORD(RECORD_CODE, put(to, owner), put(to, unit), put(to, strings), put(to, address), put(to, is_function));
}

void record_crash(uint32_t process, uint32_t thread, enum crash_place place) {
  RECORD(RECORD_CRASH, put(to, process), put(to, thread), put(to, place));
}

void record_variable(uint32_t process, const char *symbol, uint64_t address, uint64_t bytes) {
  RECORD(RECORD_VARIABLE, put(to, process), put_string(to, symbol), put(to, address), put(to, bytes));
}

static void put_site(struct fields *to, const struct site_description *site) {
  put(to, site->flags);
  put_string(to, site->location);
  put(to, site->count);
  for (size_t i = 0; i < site->count; i++) {
    put(to, site_type(site, i));
    put_string(to, site->names ? site->names[i] : NULL);
  }
}

void record_site(uint32_t id, uint32_t kernel, const struct site_description *site) {
  RECORD(RECORD_SITE, put(to, id), put(to, site->construct), put(to, kernel), put_site(to, site));
}

void record_layer(uint32_t process, enum layer layer) {
  RECORD(RECORD_LAYER, put(to, process), put(to, layer));
}

void record_debug_kind_asked(uint32_t process, uint32_t value) {
  RECORD(RECORD_DEBUG_KIND_ASKED, put(to, process), put(to, value));
}

void record_exit(int pid, int status) {
  RECORD(RECORD_EXIT, put(to, (uint64_t)pid), put(to, (uint64_t)status));
}

void record_output(int descriptor, const void *bytes, size_t size) {
  RECORD(RECORD_OUTPUT, put(to, (uint64_t)descriptor), put_bytes(to, bytes, size));
}

void record_device(struct stamp stamp, const void *fields, size_t size) {
  RECORD(RECORD_DEVICE, put_stamp(to, stamp), put_bytes(to, fields, size));
}

void record_notice(const char *sentence) {
  RECORD(RECORD_NOTICE, put_string(to, sentence));
}

void record_sample(uint32_t thread, enum sample_kind kind, int64_t item, const void *host, uint64_t bytes,
                   uint64_t value, uint64_t offset) {
  RECORD(RECORD_SAMPLE, put(to, thread), put(to, kind), put_signed(to, item), put(to, (uintptr_t)host), put(to, bytes),
         put(to, value), put(to, offset));
}

void record_task(uint32_t thread, enum task_step step, uint64_t task) {
  RECORD(RECORD_TASK, put(to, thread), put(to, step), put(to, task));
}

/* Most implicit arguments are zeros, which are left out at the end. */
void record_dispatch(uint32_t thread, const void *packet, size_t packet_bytes, const char *kernarg, size_t bytes) {
  size_t kept = bytes;
  while (kept > 0 && !kernarg[kept - 1])
    kept--;
  RECORD(RECORD_DISPATCH, put(to, thread), put_bytes(to, packet, packet_bytes), put(to, bytes), put_bytes(to, kernarg, kept));
}

void record_capture(uint32_t id, enum capture_part part, uint64_t first, uint64_t second, const void *bytes, size_t size) {
  RECORD(RECORD_CAPTURE, put(to, id), put(to, part), put(to, first), put(to, second), put_bytes(to, bytes, size));
}

void record_grid(uint32_t thread, uint64_t blocks, uint64_t threads, int mode_flags) {
  RECORD(RECORD_GRID, put(to, thread), put(to, blocks), put(to, threads), put_signed(to, mode_flags));
}

INLINE void put_region(struct fields *to, const struct region_description *region) {
  put_signed(to, region->device);
  put_signed(to, region->teams);
  put_signed(to, region->threads);
  put(to, region->count);
  for (const struct item *item = region->items; item < region->items + region->count; item++) {
    put(to, item->address);
    put(to, item->bytes);
    put_signed(to, item->base_offset);
  }
}

void record_region_begin(struct stamp stamp, uint32_t site, const struct region_description *region) {
  RECORD(RECORD_REGION_BEGIN, put_stamp(to, stamp), put(to, site), put_region(to, region));
}

INLINE void put_launched(struct fields *to, uint32_t kernel, int device) {
  put(to, kernel);
  if (kernel)
    put_signed(to, device);
}

void record_launch_begin(struct stamp stamp, unsigned flags, uint32_t kernel, int device) {
  RECORD(RECORD_LAUNCH_BEGIN, put_stamp(to, stamp), put(to, flags), put_launched(to, kernel, device));
}

INLINE void put_operation(struct fields *to, const struct operation *operation) {
  put(to, operation->kind);
  put_signed(to, operation->device);
  put(to, (uintptr_t)operation->host);
  put(to, (uintptr_t)operation->on_device);
  put(to, operation->bytes);
}

void record_operation_begin(struct stamp stamp, const struct operation *operation) {
  RECORD(RECORD_OPERATION_BEGIN, put_stamp(to, stamp), put_operation(to, operation));
}

void record_launch_end(struct stamp stamp, enum completion completion) {
  RECORD(RECORD_LAUNCH_END, put_stamp(to, stamp), put_last(to, completion));
}

void record_operation_end(struct stamp stamp, const void *allocated, enum completion completion) {
  RECORD(RECORD_OPERATION_END, put_stamp(to, stamp), put(to, (uintptr_t)allocated), put_last(to, completion));
}

void record_device_time(uint32_t thread, int64_t nanos) {
  RECORD(RECORD_DEVICE_TIME, put(to, thread), put_signed(to, nanos));
}

void record_debug_kind_written(struct stamp stamp, int device, uint32_t value) {
  RECORD(RECORD_DEBUG_KIND_WRITTEN, put_stamp(to, stamp), put_signed(to, device), put(to, value));
}

void record_moment(enum record_type type, struct stamp stamp) {
  RECORD(type, put_stamp(to, stamp));
}
