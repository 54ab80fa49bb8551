#include "device/contents.h"

#include "device/host_blocks.h"
#include "device/info_flags.h"
#include "device/memory.h"
#include "device/shadows.h"
#include "device/tasks.h"
#include "host/map_types.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define KNOWN_DEVICES 64

/* One map item. */
struct clause {
  char *host, *end; /* Null if it is of no concern. */
  struct map_meaning type;
  bool has_mapper, was_present, hashed;
  uint64_t hash_before;
  struct shadow *own; /* Of a mapping that lives only within this target region. */
  char *on_device;    /* Of that mapping, noted while look-ups are possible. */
  struct difference lost;
};

/* One construct in progress. */
struct watch {
  enum construct construct;
  enum runtime runtime;
  int device;
  bool deferred, device_was_used, awaits_release;
  size_t count;
  struct clause clauses[];
};

static lock table_lock;
static _Atomic uint64_t kernels_run, devices_used;

/* libgomp ends the program if a mapping goes while it is being looked up, and its deferred constructs unmap at any
 * moment. So from the first of them on, nothing is looked up. Guarded by the table's lock. */
static bool given_up;

static void give_up(void) {
  if (given_up)
    return;
  given_up = true;
  record_notice("--contents stopped comparing at the program's first nowait construct, because GCC's runtime ends a"
                " program whose mappings are looked up while they change. Findings that need proof cover only what"
                " came before; build without nowait to check the rest.");
  for (struct shadow *shadow; (shadow = shadows_take_out());)
    shadow_free(shadow);
}

void contents_start(void) {
  const char *value = getenv(CONTENTS_VARIABLE);
  agent.compares_contents = value && strcmp(value, "1") == 0;
  contents_follow_libraries();
}

void contents_follow_libraries(void) {
  if (agent.compares_contents) {
    host_blocks_follow();
    tasks_follow();
  }
}

static size_t size_of(const struct clause *clause) {
  return (size_t)(clause->end - clause->host);
}

/* A section of length 0 still names the mapping that it points into. */
static struct shadow *next_shadow(const struct watch *watch, const struct clause *clause, const struct shadow *last) {
  return shadows_first(watch->device, last ? last->host + last->bytes : clause->host,
                       clause->end + (clause->end == clause->host));
}

static struct side host_side(char *host) {
  return (struct side){.kind = SIDE_HOST, .start = host};
}

static struct side shadow_side(struct shadow *shadow, const char *host) {
  return (struct side){.kind = SIDE_OWN, .start = shadow->copy + (host - shadow->host)};
}

/* No side unless all of the range has a device copy apart from the host's. */
static struct side device_side(enum runtime runtime, int device, char *host, size_t bytes) {
  char *start = memory_look_up(runtime, device, host);
  bool whole = start && start != host && memory_look_up(runtime, device, host + bytes - 1) == start + bytes - 1;
  return (struct side){whole ? SIDE_DEVICE : SIDE_NONE, start, runtime, device};
}

static struct shadow *shadow_holding(const struct watch *watch, const struct clause *clause) {
  struct shadow *shadow = shadows_first(watch->device, clause->host, clause->end);
  return shadow && shadow->host <= clause->host && clause->end <= shadow->host + shadow->bytes ? shadow : NULL;
}

static void report(const struct watch *watch, const struct clause *clause, enum sample_kind kind, uint64_t value,
                   uint64_t offset) {
  record_sample(self.id, kind, clause - watch->clauses, clause->host, size_of(clause), value, offset);
}

static bool copies_anyway(const struct watch *watch, const struct clause *clause) {
  return clause->type.always || watch->construct == CONSTRUCT_UPDATE;
}

static bool sends(const struct watch *watch, const struct clause *clause) {
  bool due = clause->was_present ? copies_anyway(watch, clause) : watch->construct != CONSTRUCT_UPDATE;
  return clause->type.to && watch->construct != CONSTRUCT_DATA_END && due;
}

/* What the device changed in a shadow, but for the parts that the construct's clauses copy back. */
static struct difference unreturned(const struct watch *watch, struct shadow *shadow) {
  struct difference lost = {0};
  struct side device = {0};
  char *end = shadow->host + shadow->bytes;
  for (char *at = shadow->host, *stop; at < end; at = stop) {
    bool returns = false;
    stop = end;
    for (size_t i = 0; watch && i < watch->count && !returns; i++) {
      const struct clause *clause = &watch->clauses[i];
      if (clause->type.from && clause->end > at && clause->host < stop) {
        returns = clause->host <= at;
        stop = returns ? clause->end : clause->host;
      }
    }
    if (returns)
      continue;
    if (!device.start)
      device = device_side(shadow->runtime, shadow->device, shadow->host, shadow->bytes);
    compare_changes(device, shadow_side(shadow, shadow->host), host_side(shadow->host), shadow->host,
                    (size_t)(at - shadow->host), (size_t)(stop - shadow->host), &lost);
  }
  return lost;
}

/* For a "to" that copies nothing. Memory that was never filled differs from the host's whether that changed or not. */
static void check_stale(const struct watch *watch, const struct clause *clause) {
  struct shadow *shadow = shadow_holding(watch, clause);
  if (!shadow || !clause->type.to || watch->construct == CONSTRUCT_DATA_END || copies_anyway(watch, clause))
    return;
  bool scratch = !shadow->copied && !shadow->global;
  bool empty = scratch && !clause->type.from && shadow->kernels_before == kernels_run;
  struct side host = host_side(clause->host), agreed = shadow_side(shadow, clause->host);
  if ((scratch && clause->type.implicit) || (!empty && compare_equal(host, agreed, size_of(clause))))
    return;
  struct side device = device_side(watch->runtime, watch->device, clause->host, size_of(clause));
  struct difference stale = {0};
  compare_changes(host, device, empty ? (struct side){0} : agreed, clause->host, 0, size_of(clause), &stale);
  if (stale.bytes)
    report(watch, clause, SAMPLE_STALE, stale.bytes, stale.offset);
}

static void report_sent(const struct watch *watch, const struct clause *clause) {
  enum sample_kind kind = SAMPLE_SENT;
  if (clause->was_present) {
    const struct shadow *shadow = shadow_holding(watch, clause);
    bool same = shadow && shadow->filled &&
                compare_equal(host_side(clause->host),
                              device_side(watch->runtime, watch->device, clause->host, size_of(clause)),
                              size_of(clause));
    kind = same ? SAMPLE_SENT_UNCHANGED : SAMPLE_SENT_CHANGED;
  }
  report(watch, clause, kind, clause->hash_before, 0);
}

static void find_presence(const struct watch *watch, struct clause *clause) {
  shadows_claim_globals(watch->runtime, watch->device, clause->host, clause->end);
  struct shadow *shadow = next_shadow(watch, clause, NULL);
  /* A look-up would make the runtime load its images now, unseen by the recording. */
  if (!watch->device_was_used) {
    clause->was_present = shadow && shadow->global;
    return;
  }
  clause->was_present = memory_look_up(watch->runtime, watch->device, clause->host) != NULL;
  if (shadow && !clause->was_present && !memory_look_up(watch->runtime, watch->device, shadow->host))
    shadows_drop(shadow);
}

static void enter_clause(struct watch *watch, struct clause *clause) {
  find_presence(watch, clause);
  if (watch->construct == CONSTRUCT_DATA_END)
    for (struct shadow *shadow = NULL; !clause->lost.bytes && (shadow = next_shadow(watch, clause, shadow));)
      if (shadow->sent)
        clause->lost = unreturned(watch, shadow);
  if (!size_of(clause) || clause->has_mapper)
    return;
  bool may_return = clause->type.from && (copies_anyway(watch, clause) || watch->construct == CONSTRUCT_DATA_END);
  if (sends(watch, clause) || may_return)
    clause->hashed = compare_hash_host(clause->host, size_of(clause), &clause->hash_before);
  if (sends(watch, clause) && clause->hashed)
    report_sent(watch, clause);
  if (clause->was_present && watch->device_was_used)
    check_stale(watch, clause);
  if (!clause->was_present && watch->construct == CONSTRUCT_TARGET && clause->type.to && !clause->type.from &&
      !watch->deferred)
    clause->own = shadow_take(watch->runtime, watch->device, clause->host, size_of(clause));
}

static struct clause clause_of(const struct site_description *site, size_t index, const struct item *item,
                               bool has_mapper) {
  uint64_t bits = site_type(site, index);
  struct map_meaning type = site->flags & SITE_GCC ? map_meaning_of_gcc((uint16_t)bits) : map_meaning_of_llvm(bits);
  bool maps = type.maps && item->address && item->bytes <= PTRDIFF_MAX;
  /* A pointer argument copies nothing, and is the commonest item of all. */
  if (!maps || (!item->bytes && site->construct != CONSTRUCT_DATA_END))
    return (struct clause){0};
  char *host = (char *)item->address;
  return (struct clause){.host = host, .end = host + item->bytes, .type = type, .has_mapper = has_mapper};
}

/* It is recorded before the runtime sees the construct, whose copy may end the program. */
static void check_bounds(const struct site_description *site, const struct item *items) {
  for (size_t i = 0; i < site->count; i++) {
    struct clause clause = clause_of(site, i, &items[i], false);
    uintptr_t start = (uintptr_t)clause.host, end = (uintptr_t)clause.end;
    struct host_block block = start < end ? host_blocks_find(start, end, start - items[i].base_offset) : (struct host_block){0};
    if (block.start && (start < block.start || end > block.start + block.bytes))
      record_sample(self.id, SAMPLE_OVERRUN, (int64_t)i, (void *)block.start, block.bytes, block.is_variable, 0);
  }
}

RARE static void begin_watch(struct region *region, const struct site_description *site, const struct item *items,
                             void *const *mappers) {
  if (!region->site || region->device < 0 || region->device >= KNOWN_DEVICES)
    return;
  int program_errno = errno;
  check_bounds(site, items);
  struct watch *watch = malloc(sizeof *watch + site->count * sizeof *watch->clauses);
  if (!watch || !lock_take(&table_lock)) {
    free(watch);
    return;
  }
  bool gcc = site->flags & SITE_GCC;
  if (gcc && site->flags & SITE_NOWAIT)
    give_up();
  if (given_up) {
    lock_release(&table_lock);
    free(watch);
    errno = program_errno;
    return;
  }
  *watch = (struct watch){.construct = site->construct, .runtime = gcc ? RUNTIME_GCC : RUNTIME_LLVM,
                          .device = region->device,
                          .deferred = site->flags & SITE_NOWAIT && (gcc || agent.asynchronous),
                          .device_was_used = devices_used >> region->device & 1, .count = site->count};
  for (size_t i = 0; i < site->count; i++)
    watch->clauses[i] = clause_of(site, i, &items[i], mappers && mappers[i]);
  for (size_t i = 0; i < site->count; i++)
    if (watch->clauses[i].host)
      enter_clause(watch, &watch->clauses[i]);
  kernels_run += site->construct == CONSTRUCT_TARGET;
  lock_release(&table_lock);
  region->watch = watch;
  errno = program_errno;
}

void contents_enter(struct region *region, const struct site_description *site, const struct item *items,
                    void *const *mappers) {
  if (agent.compares_contents)
    begin_watch(region, site, items, mappers);
}

void contents_after_launch(struct watch *watch) {
  /* On a GPU an LLVM launch only enqueues the kernel, which is over once the runtime starts to free its buffers. */
  watch->awaits_release = agent.asynchronous && watch->runtime == RUNTIME_LLVM;
  for (size_t i = 0; i < watch->count; i++) {
    struct clause *clause = &watch->clauses[i];
    if (clause->own && watch->awaits_release)
      clause->on_device = device_side(watch->runtime, watch->device, clause->host, size_of(clause)).start;
    else if (clause->own)
      clause->lost = unreturned(watch, clause->own);
  }
}

void contents_before_release(void) {
  struct watch *watch = self.region && !self.masked ? self.region->watch : NULL;
  if (!watch || !watch->awaits_release)
    return;
  watch->awaits_release = false;
  /* The runtime holds its table's lock here, which look-ups need, and so does the logging of a copy. */
  if (info_flags() & INFO_COPIES)
    return;
  for (size_t i = 0; i < watch->count; i++) {
    struct clause *clause = &watch->clauses[i];
    struct side device = {SIDE_DEVICE, clause->on_device, watch->runtime, watch->device};
    if (clause->own && clause->on_device)
      compare_changes(device, shadow_side(clause->own, clause->host), host_side(clause->host), clause->host, 0,
                      size_of(clause), &clause->lost);
  }
}

/* Host and device agree on a clause's range again. */
static void refresh_shadows(const struct watch *watch, const struct clause *clause) {
  for (struct shadow *shadow = NULL; (shadow = next_shadow(watch, clause, shadow));) {
    char *end = shadow->host + shadow->bytes;
    char *from = clause->host > shadow->host ? clause->host : shadow->host, *to = clause->end < end ? clause->end : end;
    compare_read_host(shadow->copy + (from - shadow->host), from, (size_t)(to - from));
    shadow->copied = true;
    shadow->filled |= from == shadow->host && to == end;
  }
}

static void report_received(const struct watch *watch, const struct clause *clause) {
  uint64_t hash;
  if (!compare_hash_host(clause->host, size_of(clause), &hash))
    return;
  struct shadow *shadow = shadow_holding(watch, clause);
  bool same = clause->hashed && hash == clause->hash_before;
  if (same && !sends(watch, clause))
    same = shadow && shadow->filled &&
           compare_equal(host_side(clause->host), shadow_side(shadow, clause->host), size_of(clause));
  report(watch, clause, same ? SAMPLE_RECEIVED_UNCHANGED : SAMPLE_RECEIVED, hash, 0);
}

/* A mapping that this construct made lives on. */
static void start_shadow(const struct watch *watch, const struct clause *clause) {
  if (clause->was_present || !size_of(clause) || clause->has_mapper ||
      shadows_first(watch->device, clause->host, clause->end))
    return;
  struct shadow *shadow = shadow_take(watch->runtime, watch->device, clause->host, size_of(clause));
  if (shadow) {
    shadow->sent = shadow->filled = shadow->copied = clause->type.to;
    shadow->kernels_before = kernels_run;
    shadows_add(shadow);
  }
}

static void drop_shadows(const struct watch *watch, const struct clause *clause) {
  for (struct shadow *shadow; (shadow = next_shadow(watch, clause, NULL));)
    shadows_drop(shadow);
}

static void leave_clause(const struct watch *watch, struct clause *clause) {
  bool unmaps =
      watch->construct == CONSTRUCT_DATA_END || (watch->construct == CONSTRUCT_TARGET && !clause->was_present);
  bool gone = unmaps && !memory_look_up(watch->runtime, watch->device, clause->host);
  bool receives = clause->type.from && watch->construct != CONSTRUCT_DATA_BEGIN &&
                  (gone || copies_anyway(watch, clause));
  if (clause->was_present && !watch->device_was_used)
    check_stale(watch, clause);
  if (receives && size_of(clause) && !clause->has_mapper)
    report_received(watch, clause);
  if (gone && clause->lost.bytes)
    report(watch, clause, SAMPLE_LOST, clause->lost.bytes, clause->lost.offset);
  if (!gone && size_of(clause) && (receives || sends(watch, clause)))
    refresh_shadows(watch, clause);
  clause->was_present &= !gone;
}

static void update_table(struct watch *watch) {
  /* Backwards, so that a struct's members come before the item that spans them. */
  for (size_t i = watch->count; i-- > 0;) {
    struct clause *clause = &watch->clauses[i];
    if (!clause->host)
      continue;
    if (watch->deferred || (watch->construct == CONSTRUCT_DATA_END && !clause->was_present))
      drop_shadows(watch, clause);
    else if (watch->construct == CONSTRUCT_DATA_BEGIN)
      start_shadow(watch, clause);
  }
}

static void check_at_exit(void) {
  /* Inside a construct the runtime is failing, and may hold its locks. */
  if (self.region || !lock_take(&table_lock))
    return;
  for (struct shadow *shadow; (shadow = shadows_take_out());) {
    bool matters = !given_up && shadow->device != ANY_DEVICE && (shadow->sent || shadow->global);
    struct difference lost = matters ? unreturned(NULL, shadow) : (struct difference){0};
    if (lost.bytes)
      record_sample(self.id ? self.id : thread_stamp().thread, SAMPLE_LOST, -1, shadow->host, shadow->bytes,
                    lost.bytes, lost.offset);
    shadow_free(shadow);
  }
  lock_release(&table_lock);
}

void contents_leave(struct region *region, bool fell_back) {
  struct watch *watch = region->watch;
  int program_errno = errno;
  if (!fell_back && lock_take(&table_lock)) {
    static atomic_flag registered = ATOMIC_FLAG_INIT;
    /* Registered after the runtime's own clean-up, so that it runs before it. */
    if (!atomic_flag_test_and_set(&registered))
      atexit(check_at_exit);
    devices_used |= (uint64_t)1 << watch->device;
    for (size_t i = 0; i < watch->count && !watch->deferred && !given_up; i++)
      if (watch->clauses[i].host)
        leave_clause(watch, &watch->clauses[i]);
    if (!given_up)
      update_table(watch);
    lock_release(&table_lock);
  }
  for (size_t i = 0; i < watch->count; i++)
    shadow_free(watch->clauses[i].own);
  free(watch);
  region->watch = NULL;
  errno = program_errno;
}

void contents_add_global(const void *host, size_t bytes) {
  if (!agent.compares_contents || !bytes || !lock_take(&table_lock))
    return;
  bool known = shadows_first(ANY_DEVICE, host, (const char *)host + bytes);
  struct shadow *shadow = known ? NULL : shadow_take(RUNTIME_LLVM, ANY_DEVICE, (char *)host, bytes);
  if (shadow) {
    shadow->global = true;
    shadows_add(shadow);
  }
  lock_release(&table_lock);
}

void contents_forget(void) {
  host_blocks_forget_variables();
  if (agent.compares_contents && lock_take(&table_lock)) {
    for (struct shadow *shadow; (shadow = shadows_take_out());)
      shadow_free(shadow);
    devices_used = 0;
    lock_release(&table_lock);
  }
}

void contents_after_fork(void) {
  shadows_abandon();
  host_blocks_after_fork();
  tasks_after_fork();
  lock_release(&table_lock);
}
