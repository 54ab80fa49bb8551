/* The entry points that GCC calls for target constructs. */
#include "device/contents.h"
#include "device/holds.h"
#include "device/memory.h"
#include "events/events.h"
#include "host/map_types.h"
#include "recording/variables.h"
#include "runtimes/gcc_bounds.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_DEVICE (-1)
#define FALSE_IF_CLAUSE (-2)
#define NONE (-1)
#define CALLER __builtin_return_address(0)
#define FLAG_NOWAIT 1
#define FLAG_EXIT_DATA 2

struct call {
  enum construct construct;
  unsigned flags;
  int device;
  const void *code; /* As registry_site takes it. */
  struct gcc_maps maps;
  int64_t teams, threads;
};

/* GOMP_target_end_data has no arguments, so each thread keeps those of its open data regions. */
struct data_region {
  struct data_region *outer;
  struct call call;
  size_t outer_regions; /* Opened around it by gcc_bounds_open. */
  uintptr_t storage[];
};

static THREAD_LOCAL struct data_region *open_data;

static void describe(struct region *region, const struct call *call, int device) {
  const struct gcc_maps *maps = &call->maps;
  struct item few[32];
  struct item *items = maps->count <= 32 ? few : malloc(maps->count * sizeof *items);
  if (!items)
    return;
  unsigned flags = SITE_GCC | (call->flags & FLAG_NOWAIT ? SITE_NOWAIT : 0);
  struct site_description site = {call->construct, flags, NULL, maps->count, maps->kinds, NULL, NULL};
  const struct site *known = registry_site(&site, call->code);
  for (size_t i = 0; i < maps->count; i++) {
    size_t bytes = map_has_gcc_size(maps->kinds[i]) ? maps->sizes[i] : 0;
    items[i] = (struct item){(uintptr_t)maps->addresses[i], bytes, 0};
    variables_notice(items[i].address);
  }
  region_begin(region, known, &(struct region_description){device, call->teams, call->threads, maps->count, items});
  contents_enter(region, &site, items, NULL);
  if (items != few)
    free(items);
}

/* Returns whether the region is recorded and has a device to run on. */
EVERY_LAUNCH static bool enter(struct region *region, const struct call *call) {
  if (!region_enter(region, NULL))
    return false;
  /* A program built without an offload compiler registers nothing. */
  agent_process();
  holds_before_load();
  int devices = memory_device_count(RUNTIME_GCC); /* This makes libgomp load its plugins. */
  int device = call->device == DEFAULT_DEVICE ? memory_default_device(RUNTIME_GCC) : call->device;
  bool on_device = call->device != FALSE_IF_CLAUSE && device >= 0 && device < devices;
  describe(region, call, on_device ? device : NONE);
  return region->site && on_device;
}

/* A construct that waits for others must not copy before they have ended. */
static size_t open_bounds(const struct call *call, void *const *dependences) {
  if (!agent_has_virtual_device() || call->flags & FLAG_NOWAIT || dependences)
    return 0;
  return gcc_bounds_open(call->device, call->construct == CONSTRUCT_TARGET ? call->code : NULL, &call->maps);
}

static void read_grid(struct call *call, void *const *words) {
  enum { TEAMS = 1, THREAD_LIMIT = 2, ANY_DEVICE_MASK = 0x7f, VALUE_FOLLOWS = 0x80 };
  while (words && *words) {
    intptr_t word = (intptr_t)*words++;
    intptr_t value = word & VALUE_FOLLOWS ? (intptr_t)*words++ : word >> 16;
    int what = word & ANY_DEVICE_MASK ? 0 : word >> 8 & 0xff;
    if (what == TEAMS)
      call->teams = value;
    else if (what == THREAD_LIMIT)
      call->threads = value;
  }
}

#define MAP_PARAMETERS size_t count, void **addresses, size_t *sizes, uint16_t *kinds
#define MAP_ARGUMENTS count, addresses, sizes, kinds

EXPORT void GOMP_target_ext(int device, void (*function)(void *), MAP_PARAMETERS, unsigned flags, void **dependences,
                            void **words) {
  ORIGINAL(RUNTIME_GCC, GOMP_target_ext);
  struct call call = {CONSTRUCT_TARGET, flags, device, function, {MAP_ARGUMENTS}, NONE, NONE};
  read_grid(&call, words);
  struct region region;
  bool on_device = enter(&region, &call);
  if (on_device && agent.layer == LAYER_SILENT)
    region_presume_launch(&region);
  else if (!on_device && region.site)
    region_fall_back(&region);
  size_t outer_regions = on_device ? open_bounds(&call, dependences) : 0;
  original(device, function, MAP_ARGUMENTS, flags, dependences, words);
  gcc_bounds_close(outer_regions);
  /* libgomp also runs a region on the host, without a word, when its device has no code for it. */
  region_leave(&region, on_device && !region.launched && !(flags & FLAG_NOWAIT));
}

static struct data_region *remember_data_region(const struct call *call) {
  size_t count = call->maps.count, words = count * sizeof(uintptr_t), kinds = count * sizeof(uint16_t);
  struct data_region *data = malloc(sizeof *data + 2 * words + kinds);
  if (!data)
    return NULL;
  *data = (struct data_region){open_data, *call, 0};
  data->call.construct = CONSTRUCT_DATA_END;
  if (count) {
    data->call.maps.addresses = memcpy(data->storage, call->maps.addresses, words);
    data->call.maps.sizes = memcpy(data->storage + count, call->maps.sizes, words);
    data->call.maps.kinds = memcpy(data->storage + 2 * count, call->maps.kinds, kinds);
  }
  return open_data = data;
}

EXPORT void GOMP_target_data_ext(int device, MAP_PARAMETERS) {
  ORIGINAL(RUNTIME_GCC, GOMP_target_data_ext);
  struct call call = {CONSTRUCT_DATA_BEGIN, 0, device, CALLER, {MAP_ARGUMENTS}, NONE, NONE};
  struct data_region *data = remember_data_region(&call);
  struct region region;
  if (enter(&region, &call) && data)
    data->outer_regions = open_bounds(&call, NULL);
  original(device, MAP_ARGUMENTS);
  region_leave(&region, false);
}

EXPORT void GOMP_target_end_data(void) {
  ORIGINAL(RUNTIME_GCC, GOMP_target_end_data);
  struct data_region *data = open_data;
  struct call unseen = {.construct = CONSTRUCT_DATA_END, .device = DEFAULT_DEVICE, .teams = NONE, .threads = NONE};
  struct region region;
  enter(&region, data ? &data->call : &unseen);
  open_data = data ? data->outer : NULL;
  original();
  gcc_bounds_close(data ? data->outer_regions : 0);
  free(data);
  region_leave(&region, false);
}

EXPORT void GOMP_target_update_ext(int device, MAP_PARAMETERS, unsigned flags, void **dependences) {
  ORIGINAL(RUNTIME_GCC, GOMP_target_update_ext);
  struct region region;
  enter(&region, &(struct call){CONSTRUCT_UPDATE, flags, device, CALLER, {MAP_ARGUMENTS}, NONE, NONE});
  original(device, MAP_ARGUMENTS, flags, dependences);
  region_leave(&region, false);
}

EXPORT void GOMP_target_enter_exit_data(int device, MAP_PARAMETERS, unsigned flags, void **dependences) {
  ORIGINAL(RUNTIME_GCC, GOMP_target_enter_exit_data);
  enum construct construct = flags & FLAG_EXIT_DATA ? CONSTRUCT_DATA_END : CONSTRUCT_DATA_BEGIN;
  struct call call = {construct, flags, device, CALLER, {MAP_ARGUMENTS}, NONE, NONE};
  struct region region;
  bool maps_to_device = enter(&region, &call) && construct == CONSTRUCT_DATA_BEGIN;
  size_t outer_regions = maps_to_device ? open_bounds(&call, dependences) : 0;
  original(device, MAP_ARGUMENTS, flags, dependences);
  gcc_bounds_close(outer_regions);
  region_leave(&region, false);
}
