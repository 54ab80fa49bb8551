/* The entry points that clang calls for target constructs, from LLVM 13 on. */
#include "contents.h"
#include "events.h"
#include "late.h"
#include "map_types.h"
#include "memory.h"

#include <stdlib.h>

#define NEWEST_ARGUMENTS 3
#define DEFAULT_DEVICE (-1)
#define NONE (-1)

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
};

static struct item item_of(const struct maps *maps, int index) {
  uint64_t type = (uint64_t)maps->types[index];
  char *base = maps->bases[index], *start = maps->pointers[index];
  if (type & LLVM_MAP_NON_CONTIGUOUS)
    return (struct item){(uintptr_t)base, 0, 0}; /* The other two arrays describe its dimensions. */
  struct item item = {(uintptr_t)start, (uint64_t)maps->sizes[index], 0};
  if (type & LLVM_MAP_KERNEL_PARAMETER && !(type & LLVM_MAP_LITERAL)) {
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
  struct site_description site = {call->construct, call->flags, location, count, call->maps.types, call->maps.names};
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
  struct call call = {CONSTRUCT_TARGET, 0, ident, device, key, NONE, NONE, MAPS};
  LAUNCH(__tgt_target_mapper, &call, ident, device, key, MAP_ARGUMENTS);
}

EXPORT int __tgt_target_nowait_mapper(HEAD_PARAMETERS, void *key, MAP_PARAMETERS, DEPENDENCE_PARAMETERS) {
  struct call call = {CONSTRUCT_TARGET, SITE_NOWAIT, ident, device, key, NONE, NONE, MAPS};
  LAUNCH(__tgt_target_nowait_mapper, &call, ident, device, key, MAP_ARGUMENTS, DEPENDENCE_ARGUMENTS);
}

EXPORT int __tgt_target_teams_mapper(HEAD_PARAMETERS, void *key, MAP_PARAMETERS, int32_t teams, int32_t threads) {
  struct call call = {CONSTRUCT_TARGET, 0, ident, device, key, teams, threads, MAPS};
  LAUNCH(__tgt_target_teams_mapper, &call, ident, device, key, MAP_ARGUMENTS, teams, threads);
}

EXPORT int __tgt_target_teams_nowait_mapper(HEAD_PARAMETERS, void *key, MAP_PARAMETERS, int32_t teams, int32_t threads,
                                            DEPENDENCE_PARAMETERS) {
  struct call call = {CONSTRUCT_TARGET, SITE_NOWAIT, ident, device, key, teams, threads, MAPS};
  LAUNCH(__tgt_target_teams_nowait_mapper, &call, ident, device, key, MAP_ARGUMENTS, teams, threads,
         DEPENDENCE_ARGUMENTS);
}

/* The runtime rewrites the struct during the call, so it is read first. */
static inline struct maps maps_of(const struct kernel_arguments *arguments) {
  static atomic_flag told = ATOMIC_FLAG_INIT;
  bool known = arguments->version <= NEWEST_ARGUMENTS;
  if (!known && agent_ready() && !atomic_flag_test_and_set(&told))
    record_notice("the compiler is newer than this Offscope, so the map clauses of target regions are missing.");
  /* A CUDA-style launch has a buffer of parameters and no map clauses. */
  if (!known || !arguments->types || !arguments->sizes || !arguments->bases)
    return (struct maps){0, NULL, NULL, NULL, NULL, NULL, NULL};
  return (struct maps){(int32_t)arguments->count, arguments->bases, arguments->pointers, arguments->sizes,
                       arguments->types,          arguments->names, arguments->mappers};
}

static unsigned flags_of(const struct kernel_arguments *arguments) {
  bool nowait = arguments->version >= 2 && arguments->version <= NEWEST_ARGUMENTS && arguments->flags & 1;
  return (nowait ? SITE_NOWAIT : 0) | (arguments->version == 3 ? SITE_HIDDEN_ARGUMENT : 0);
}

#define KERNEL_CALL(flags)                                                                                             \
  {CONSTRUCT_TARGET, flags, ident, device, key, teams, teams < 0 ? NONE : threads, maps_of(arguments)}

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
  enter(&region, &(struct call){construct, flags, ident, device, NULL, NONE, NONE, MAPS});                             \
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
