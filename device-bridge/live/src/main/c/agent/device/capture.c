#include "device/capture.h"

#include "common/writer.h"
#include "device/choice.h"
#include "recording/staging.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_LIMIT (4ull << 30)
#define LARGEST_IMAGE (64u << 20)
/* A kernel may be waiting for this thread, so no wait for it is endless. */
#define PATIENCE_NANOS 120000000000u
#define UNREADABLE (-1)

/* The staging file's lock covers these. */
static struct {
  uint64_t limit;
  int (*compress)(const char *from, char *to, int bytes, int room);
  char *plain, *packed;
  int error; /* The first of this capture. */
} work;

static _Atomic bool has_matched;

static uint64_t read_limit(void) {
  const char *text = getenv(CAPTURE_LIMIT_VARIABLE) ?: "", *units = "KkMmGgTt";
  int64_t number = parse_decimal(&text);
  const char *unit = *text ? strchr(units, *text) : NULL;
  return number < 0 ? DEFAULT_LIMIT : (uint64_t)number << (unit ? ((unit - units) / 2 + 1) * 10 : 0);
}

static bool begin(uint32_t id) {
  if (!staging_begin(id))
    return false;
  if (!work.plain && (work.plain = malloc(2 * CAPTURE_PIECE_BYTES))) {
    void *library = loader_dlopen()("liblz4.so.1", RTLD_NOW | RTLD_LOCAL);
    work.compress = library ? loader_dlsym()(library, "LZ4_compress_default") : NULL;
    work.packed = work.plain + CAPTURE_PIECE_BYTES;
    work.limit = read_limit();
  }
  work.error = work.plain ? 0 : ENOMEM;
  return true;
}

static void add(enum capture_part part, uint64_t first, uint64_t second, const void *bytes, size_t size) {
  work.error = work.error ?: staging_add(work.limit, part, first, second, bytes, size);
}

/* A piece that is no smaller when compressed stays as it is. */
static void add_memory(struct dispatch *dispatch, enum capture_part part, uint64_t address, uint64_t bytes) {
  for (uint64_t done = 0; done < bytes && !work.error; done += CAPTURE_PIECE_BYTES) {
    int size = bytes - done < CAPTURE_PIECE_BYTES ? (int)(bytes - done) : CAPTURE_PIECE_BYTES;
    if (!dispatch->driver->read(work.plain, address + done, (size_t)size)) {
      work.error = UNREADABLE;
      return;
    }
    if (part == CAPTURE_BEFORE)
      reach_scan(&dispatch->reach, work.plain, (size_t)size);
    int packed = work.compress ? work.compress(work.plain, work.packed, size, size - 1) : 0;
    add(part, address + done, (uint64_t)size, packed > 0 ? work.packed : work.plain, (size_t)(packed > 0 ? packed : size));
  }
}

static void add_variables(struct dispatch *dispatch, enum capture_part part) {
  for (struct variable variable = {0}; modules_next_variable(dispatch->module, &variable);) {
    uint64_t address = dispatch->driver->find(dispatch, &variable);
    if (address && part == CAPTURE_BEFORE)
      add(CAPTURE_VARIABLE, address, variable.bytes, variable.name, strlen(variable.name));
    if (address)
      add_memory(dispatch, part, address, variable.bytes);
  }
}

static void add_launch(struct dispatch *dispatch) {
  struct module *module = dispatch->module;
  struct reach *reach = &dispatch->reach;
  reach_end(reach);
  if (!reach_begin(reach, dispatch->arguments, dispatch->argument_bytes))
    work.error = ENOMEM;
  if (!module->id && !(work.error = work.error ?: writer_reserve(module->bytes + CAPTURE_PIECE_BYTES / 16)))
    record_capture(module->id = writer_new_id(), CAPTURE_IMAGE, 0, 0, module->image, module->bytes);
  record_capture(dispatch->id, CAPTURE_LAUNCH, self.id, 0, NULL, 0);
  add(CAPTURE_KERNEL, module->id, dispatch->base, dispatch->symbol, strlen(dispatch->symbol));
  add(CAPTURE_SHAPE, dispatch->stack_bytes, dispatch->heap_bytes, &dispatch->shape, sizeof dispatch->shape);
  add(CAPTURE_ARGUMENTS, 0, 0, dispatch->arguments, dispatch->argument_bytes);
  add_variables(dispatch, CAPTURE_BEFORE);
  for (struct block *block; (block = reach_next(reach));) {
    uint64_t from = block->taken;
    block->taken = block->wanted;
    add_memory(dispatch, CAPTURE_BEFORE, block->address + from, block->taken - from);
  }
  for (size_t i = 0; i < reach->count; i++)
    add(reach->blocks[i].is_reached ? CAPTURE_BLOCK : CAPTURE_OMITTED, reach->blocks[i].address, reach->blocks[i].bytes, "", 0);
  add(CAPTURE_WHOLE, agent.unified_memory, 0, "", 0);
}

static enum progress await(const struct dispatch *dispatch, bool own) {
  uint64_t deadline = system_nanos(CLOCK_MONOTONIC) + (agent.has_remote_calls ? REMOTE_CALL_PATIENCE_NANOS : PATIENCE_NANOS);
  enum progress progress;
  while ((progress = dispatch->driver->poll(dispatch, own)) == PROGRESS_BUSY && system_nanos(CLOCK_MONOTONIC) < deadline)
    sleep_micros(20);
  if (progress == PROGRESS_FAILED)
    staging_after_fault();
  return progress;
}

static const char *reason_for(int error) {
  return !error                ? NULL
         : error == EDQUOT     ? "it would go past the limit of captures, which --capture-limit or " CAPTURE_LIMIT_VARIABLE " raises, or the disk's quota"
         : error == UNREADABLE ? "the device's memory could not be read"
                               : strerror(error);
}

/* Returns null, or why not. */
static const char *capture(struct dispatch *dispatch, enum wish wish) {
  const char *reason = dispatch->driver->describe(dispatch);
  if (!reason && dispatch->module->bytes > LARGEST_IMAGE)
    reason = "its image has more than 64 MiB";
  if (!reason && await(dispatch, false) != PROGRESS_DONE)
    reason = "the work before it failed or did not end";
  if (!begin(dispatch->id = writer_new_id()))
    return "another capture was interrupted";
  if (!reason) {
    add_launch(dispatch);
    reason = reason_for(work.error ?: wish == WISH_ALWAYS ? staging_commit() : 0);
  }
  dispatch->is_saved = !reason && wish == WISH_ALWAYS;
  dispatch->id = reason ? 0 : dispatch->id;
  staging_end(!reason && wish == WISH_IF_FAULT);
  return reason;
}

RARE static void tell_of_drop(const struct dispatch *dispatch, const char *what, const char *reason) {
  char sentence[1024];
  snprintf(sentence, sizeof sentence, "%s %llu of %.300s is not captured, nor are its later ones: %s.", what,
           (unsigned long long)self.launch.number, dispatch->symbol, reason);
  complain("%s The program runs on.", sentence);
  record_notice(sentence);
  choice_give_up(self.launch.kernel);
}

RARE static void capture_chosen(struct dispatch *dispatch, enum wish wish) {
  static atomic_flag has_told = ATOMIC_FLAG_INIT;
  int saved_errno = errno;
  has_matched = true;
  const char *reason = capture(dispatch, wish);
  if (reason)
    tell_of_drop(dispatch, "launch", reason);
  else if (dispatch->is_saved && !atomic_flag_test_and_set(&has_told))
    complain("a launch was captured, so the recording holds the program's data; 'offscope replay' runs it again.");
  errno = saved_errno;
}

void capture_before(struct dispatch *dispatch) {
  enum wish wish = dispatch->is_saved ? WISH_NONE : choice_of(dispatch->symbol);
  if (wish != WISH_NONE)
    capture_chosen(dispatch, wish);
  else if (agent.captures_fault && staging_begin(0))
    staging_end(false); /* An earlier launch must not be taken for the one that failed. */
}

RARE static void add_result(struct dispatch *dispatch) {
  if (!begin(dispatch->id))
    return;
  add_variables(dispatch, CAPTURE_AFTER);
  for (const struct block *block = dispatch->reach.blocks; block < dispatch->reach.blocks + dispatch->reach.count; block++)
    add_memory(dispatch, CAPTURE_AFTER, block->address, block->is_runtimes ? 0 : block->taken);
  add(CAPTURE_RESULT_WHOLE, 0, 0, "", 0);
  const char *reason = reason_for(work.error ?: staging_commit());
  staging_end(false);
  if (reason)
    tell_of_drop(dispatch, "the result of launch", reason);
}

void capture_after(struct dispatch *dispatch) {
  if (!dispatch->reach.blocks)
    return;
  int saved_errno = errno;
  bool wants_result = dispatch->is_saved && mask_in_environment(CAPTURE_RESULT_VARIABLE);
  /* Waiting makes sure that a fault is this launch's. */
  bool awaits_fault = dispatch->id && !dispatch->is_saved && !agent.has_remote_calls;
  if ((wants_result || awaits_fault) && await(dispatch, true) == PROGRESS_DONE && wants_result)
    add_result(dispatch);
  reach_end(&dispatch->reach);
  errno = saved_errno;
}

void capture_on_request(char *reason, size_t room) {
  struct dispatch *dispatch = self.launch.dispatch;
  const char *why = dispatch           ? capture(dispatch, WISH_ALWAYS)
                    : choice_is_made() ? "only a launch on an NVIDIA or AMD GPU can be, and only before it runs"
                                       : "the program was not started for that; run it under 'offscope debug', or with " CAPTURE_CHOICE_VARIABLE "=" CAPTURE_NONE;
  snprintf(reason, room, "%s", why ?: "");
}

void capture_at_exit(void) {
  if (choice_of_launches() && !has_matched)
    complain("nothing was captured, as no launch on an NVIDIA or AMD GPU matched '%s'.", choice_of_launches());
}
