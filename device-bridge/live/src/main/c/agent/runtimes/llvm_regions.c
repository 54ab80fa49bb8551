/* The entry points that clang calls for target constructs, from LLVM 13 on. */
#include "device/contents.h"
#include "device/memory.h"
#include "events/events.h"
#include "events/start.h"
#include "host/map_types.h"
#include "runtimes/late_launches.h"

#include <stdio.h>
#include <stdlib.h>

/* The launch environment is a kernel's hidden first argument in version 3. From 4 on it comes last, and has an item. */
#define ENVIRONMENT_FIRST 3
#define NEWEST_ARGUMENTS 5
#define DEFAULT_DEVICE (-1)
#define NONE (-1)
#define CALLER __builtin_return_address(0)

struct ident {
  int32_t reserved[4];
  const char *source;
};

struct maps {
  int32_t count;
  void **bases, **pointers;
  const int64_t *sizes, *types;
  const char *const *names;
  void **mappers;
};

struct kernel_arguments {
  uint32_t version, count;
  void **bases, **pointers;
  const int64_t *sizes, *types;
  const char *const *names;
  void **mappers;
  uint64_t trip_count;
  uint64_t flags; /* From version 2; bit 0 is nowait. */
};

struct call {
  enum construct construct;
  unsigned flags;
  const struct ident *ident;
  int64_t device;
  const void *key;
  int32_t teams, threads;
  struct maps maps;
  const void *caller;
};

static struct item item_of(const struct maps *maps, int index) {
  uint64_t type = (uint64_t)maps->types[index];
  char *base = maps->bases[index], *start = maps->pointers[index];
  if (type & LLVM_MAP_NON_CONTIGUOUS)
    return (struct item){(uintptr_t)base, 0, 0}; /* The other two arrays describe its dimensions. */
  struct item item = {(uintptr_t)start, (uint64_t)maps->sizes[index], 0};
  /* Only a kernel's pointers are sure to be readable. */
  if (!(type & LLVM_MAP_LITERAL) && (type & LLVM_MAP_KERNEL_PARAMETER || !(type & LLVM_MAP_POINTER_AND_OBJECT))) {
    char *passed = type & LLVM_MAP_POINTER_AND_OBJECT && base ? *(char **)base : base;
    item.base_offset = (intptr_t)start - (intptr_t)passed;
  }
  return item;
}

static void describe(struct region *region, const struct call *call) {
  size_t count = call->maps.count > 0 ? (size_t)call->maps.count : 0;
  struct item few[32];
  struct item *items = count <= 32 ? few : malloc(count * sizeof *items);
  if (!items)
    return;
  for (size_t i = 0; i < count; i++)
    items[i] = item_of(&call->maps, (int)i);
  const char *location = call->ident ? call->ident->source : NULL;
  struct site_description site = {call->construct,  call->flags,      location,    count,
                                  call->maps.types, call->maps.names, call->caller};
  int device = call->device == DEFAULT_DEVICE ? memory_default_device(RUNTIME_LLVM) : (int)call->device;
  region_begin(region, registry_site(&site, call->key),
               &(struct region_description){device, call->teams, call->threads, count, items});
  contents_enter(region, &site, items, call->maps.mappers);
  if (items != few)
    free(items);
}

EVERY_LAUNCH static void enter(struct region *region, const struct call *call) {
  if (!region_enter(region, call->key ? call->key : call->maps.pointers))
    return;
  describe(region, call);
  bool unreported = region->site && call->construct == CONSTRUCT_TARGET && agent.layer == LAYER_SILENT;
  if (unreported && late_sees_launches())
    region->presumed = true; /* The launch begins at its log line, and ends with the region at the latest. */
  else if (unreported && region->device < memory_device_count(RUNTIME_LLVM))
    region_presume_launch(region);
}

#define HEAD_PARAMETERS const struct ident *ident, int64_t device
#define MAP_PARAMETERS                                                                                                 \
  int32_t count, void **bases, void **pointers, const int64_t *sizes, const int64_t *types, const char *const *names,  \
      void **mappers
#define MAP_ARGUMENTS count, bases, pointers, sizes, types, names, mappers
#define MAPS {MAP_ARGUMENTS}
#define DEPENDENCE_PARAMETERS int32_t dependences, void *list, int32_t unaliased, void *unaliased_list
#define DEPENDENCE_ARGUMENTS dependences, list, unaliased, unaliased_list

/* A launch that returns other than 0 makes the program run the host version. */
#define LAUNCH(function, call, ...)                                                                                    \
  ORIGINAL(RUNTIME_LLVM, function);                                                                                    \
  struct region region;                                                                                                \
  enter(&region, call);                                                                                                \
  int result = original(__VA_ARGS__);                                                                                  \
  region_leave(&region, result != 0);                                                                                  \
  return result

EXPORT int __tgt_target_mapper(HEAD_PARAMETERS, void *key, MAP_PARAMETERS) {
  struct call call = {CONSTRUCT_TARGET, 0, ident, device, key, NONE, NONE, MAPS, CALLER};
  LAUNCH(__tgt_target_mapper, &call, ident, device, key, MAP_ARGUMENTS);
}

EXPORT int __tgt_target_nowait_mapper(HEAD_PARAMETERS, void *key, MAP_PARAMETERS, DEPENDENCE_PARAMETERS) {
  struct call call = {CONSTRUCT_TARGET, SITE_NOWAIT, ident, device, key, NONE, NONE, MAPS, CALLER};
  LAUNCH(__tgt_target_nowait_mapper, &call, ident, device, key, MAP_ARGUMENTS, DEPENDENCE_ARGUMENTS);
}

EXPORT int __tgt_target_teams_mapper(HEAD_PARAMETERS, void *key, MAP_PARAMETERS, int32_t teams, int32_t threads) {
  struct call call = {CONSTRUCT_TARGET, 0, ident, device, key, teams, threads, MAPS, CALLER};
  LAUNCH(__tgt_target_teams_mapper, &call, ident, device, key, MAP_ARGUMENTS, teams, threads);
}

EXPORT int __tgt_target_teams_nowait_mapper(HEAD_PARAMETERS, void *key, MAP_PARAMETERS, int32_t teams, int32_t threads,
                                            DEPENDENCE_PARAMETERS) {
  struct call call = {CONSTRUCT_TARGET, SITE_NOWAIT, ident, device, key, teams, threads, MAPS, CALLER};
  LAUNCH(__tgt_target_teams_nowait_mapper, &call, ident, device, key, MAP_ARGUMENTS, teams, threads,
         DEPENDENCE_ARGUMENTS);
}

static bool is_known(const struct kernel_arguments *arguments) {
  return arguments->version >= 1 && arguments->version <= NEWEST_ARGUMENTS;
}

RARE static void tell_of_version(uint32_t version) {
  static atomic_flag told = ATOMIC_FLAG_INIT;
  if (!start_recording() || atomic_flag_test_and_set(&told))
    return;
  char sentence[160];
  snprintf(sentence, sizeof sentence,
           "the compiler is newer than this Offscope (kernel arguments of version %u), so the map clauses of target"
           " regions are missing.",
           version);
  record_notice(sentence);
}

/* The runtime rewrites the struct during the call, so it is read first. */
static inline struct maps maps_of(const struct kernel_arguments *arguments) {
  if (!is_known(arguments))
    tell_of_version(arguments->version);
  /* A CUDA-style launch has a buffer of parameters and no map clauses. */
  if (!is_known(arguments) || !arguments->types || !arguments->sizes || !arguments->bases)
    return (struct maps){0, NULL, NULL, NULL, NULL, NULL, NULL};
  int32_t count = (int32_t)arguments->count - (arguments->version > ENVIRONMENT_FIRST);
  return (struct maps){count,           arguments->bases,  arguments->pointers, arguments->sizes, arguments->types,
                       arguments->names, arguments->mappers};
}

static unsigned flags_of(const struct kernel_arguments *arguments) {
  if (!is_known(arguments) || arguments->version < 2)
    return 0;
  return (arguments->flags & 1 ? SITE_NOWAIT : 0) | (arguments->version == ENVIRONMENT_FIRST ? SITE_HIDDEN_FIRST : 0) |
         (arguments->version > ENVIRONMENT_FIRST ? SITE_HIDDEN_LAST : 0);
}

#define KERNEL_CALL(flags)                                                                                             \
  {CONSTRUCT_TARGET, flags, ident, device, key, teams, teams < 0 ? NONE : threads, maps_of(arguments), CALLER}

EVERY_LAUNCH EXPORT int __tgt_target_kernel(HEAD_PARAMETERS, int32_t teams, int32_t threads, void *key,
                               struct kernel_arguments *arguments) {
  struct call call = KERNEL_CALL(flags_of(arguments));
  LAUNCH(__tgt_target_kernel, &call, ident, device, teams, threads, key, arguments);
}

EXPORT int __tgt_target_kernel_nowait(HEAD_PARAMETERS, int32_t teams, int32_t threads, void *key,
                                      struct kernel_arguments *arguments, DEPENDENCE_PARAMETERS) {
  struct call call = KERNEL_CALL(flags_of(arguments) | SITE_NOWAIT);
  LAUNCH(__tgt_target_kernel_nowait, &call, ident, device, teams, threads, key, arguments, DEPENDENCE_ARGUMENTS);
}

#define DATA_CALL(function, construct, flags, ...)                                                                     \
  ORIGINAL(RUNTIME_LLVM, function);                                                                                    \
  struct region region;                                                                                                \
  enter(&region, &(struct call){construct, flags, ident, device, NULL, NONE, NONE, MAPS, CALLER});                     \
  original(ident, device, __VA_ARGS__);                                                                                \
  region_leave(&region, false)

#define DATA_ENTRY_POINTS(verb, construct)                                                                             \
  EXPORT void __tgt_target_data_##verb##_mapper(HEAD_PARAMETERS, MAP_PARAMETERS) {                                     \
    DATA_CALL(__tgt_target_data_##verb##_mapper, construct, 0, MAP_ARGUMENTS);                                         \
  }                                                                                                                    \
  EXPORT void __tgt_target_data_##verb##_nowait_mapper(HEAD_PARAMETERS, MAP_PARAMETERS, DEPENDENCE_PARAMETERS) {       \
    DATA_CALL(__tgt_target_data_##verb##_nowait_mapper, construct, SITE_NOWAIT, MAP_ARGUMENTS, DEPENDENCE_ARGUMENTS);  \
  }

DATA_ENTRY_POINTS(begin, CONSTRUCT_DATA_BEGIN)
DATA_ENTRY_POINTS(end, CONSTRUCT_DATA_END)
DATA_ENTRY_POINTS(update, CONSTRUCT_UPDATE)
