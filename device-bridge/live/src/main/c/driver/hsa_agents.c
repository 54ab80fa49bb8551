/* HSA's system, its one CPU and one GPU, and their memory. */
#include "driver/hsa.h"
#include "driver/memory.h"
#include "driver/registration.h"

#include <stdio.h>
#include <stdlib.h>

#define ISA_PREFIX "amdgcn-amd-amdhsa--"

enum { POOL_FINE = 1, POOL_KERNARG, POOL_COARSE, POOL_LDS };

typedef int visitor(uint64_t handle, void *data);

static _Atomic int is_exiting;

static void note_exit(void) {
  is_exiting = 1;
}

/* A runtime that finds no GPU goes on to its other plugins. */
EXPORT int hsa_init(void) {
  atexit(note_exit);
  return !registration_amd_isa() || connection_open() == SUCCESS ? HSA_SUCCESS : HSA_OUT_OF_RESOURCES;
}

EXPORT int hsa_status_string(int status, const char **text) {
  *text = status == HSA_SUCCESS            ? "HSA_STATUS_SUCCESS"
          : status == HSA_OUT_OF_RESOURCES ? "HSA_STATUS_ERROR_OUT_OF_RESOURCES: the virtual device has no room, or is gone."
          : status == HSA_INVALID_ARGUMENT ? "HSA_STATUS_ERROR_INVALID_ARGUMENT"
          : status == HSA_ERROR            ? "HSA_STATUS_ERROR"
                                           : "HSA_STATUS_ERROR_EXCEPTION: An HSAIL operation resulted in a hardware exception.";
  return HSA_SUCCESS;
}

EXPORT int hsa_system_get_info(int attribute, void *value) {
  enum { MAJOR, MINOR, TIMESTAMP, FREQUENCY, XNACK = 0x206 };
  switch (attribute) {
  case MAJOR:
  case MINOR:
    return ANSWER(uint16_t, 1);
  case TIMESTAMP:
    return ANSWER(uint64_t, system_nanos(CLOCK_MONOTONIC));
  case FREQUENCY:
    return ANSWER(uint64_t, 1000000000);
  case XNACK:
    return ANSWER(bool, strstr(registration_amd_isa() ?: "", "xnack+"));
  default:
    return HSA_INVALID_ARGUMENT;
  }
}

static int visit(uint64_t first, uint64_t last, visitor *each, void *data) {
  int status = HSA_SUCCESS;
  for (uint64_t handle = first; handle <= last && status == HSA_SUCCESS; handle++)
    status = each(handle, data);
  return status;
}

EXPORT int hsa_iterate_agents(visitor *each, void *data) {
  return visit(AGENT_CPU, registration_amd_isa() ? AGENT_GPU : AGENT_CPU, each, data);
}

EXPORT int hsa_agent_get_info(uint64_t agent, int attribute, void *value) {
  enum { NAME, VENDOR, GROUP_LIMITS = 7, GRID_LIMITS = 9, DEVICE = 17, PRODUCT = 0xa009, UUID = 0xa011, CLOCK = 0xa016 };
  static const uint32_t numbers[][2] = {
      {2, 1},  {4, 0},    {6, 64},    {8, 1024}, {10, UINT32_MAX}, /* Dispatches, profile, wave size; threads of a group and a grid. */
      {12, 128}, {13, 64}, {14, 4096}, {16, 1},                    /* Queues, their least and greatest sizes; the node. */
      {0xa000, 0x74a1}, {0xa002, 2}, {0xa00a, 32}, {0xa00b, 4}};   /* An MI300X's chip; compute units, their waves and SIMDs. */
  const char *isa = agent == AGENT_GPU ? registration_amd_isa() : "host";
  switch (attribute) {
  case NAME:
    return snprintf(value, 64, "%.*s", (int)strcspn(isa, ":"), isa) < 0;
  case VENDOR:
  case PRODUCT:
    return snprintf(value, 64, "Offscope virtual device (simulated)") < 0;
  case UUID:
    return snprintf(value, 21, "GPU-offscope-virtual") < 0;
  case GROUP_LIMITS:
    return ANSWER(uint16_t[3], 1024, 1024, 1024);
  case GRID_LIMITS:
    return ANSWER(uint32_t[3], UINT32_MAX, UINT32_MAX, UINT32_MAX);
  case DEVICE:
    return ANSWER(uint32_t, agent == AGENT_GPU);
  case CLOCK:
    return ANSWER(uint64_t, 1000000000);
  default:
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
      if (numbers[i][0] == (uint32_t)attribute)
        return ANSWER(uint32_t, numbers[i][1]);
    return HSA_INVALID_ARGUMENT;
  }
}

/* LLVM 15's plugin asks once more at exit, with a visitor that writes to what the plugin has destroyed. */
EXPORT int hsa_agent_iterate_isas(uint64_t agent, visitor *each, void *data) {
  return is_exiting ? HSA_NOT_INITIALIZED : visit(AGENT_GPU, agent, each, data);
}

EXPORT int hsa_isa_get_info_alt(uint64_t isa, int attribute, void *value) {
  (void)isa;
  if (attribute == 0)
    return ANSWER(uint32_t, (uint32_t)(sizeof ISA_PREFIX + strlen(registration_amd_isa())));
  return attribute != 1 ? HSA_INVALID_ARGUMENT : sprintf(value, ISA_PREFIX "%s", registration_amd_isa()) < 0;
}

EXPORT int hsa_amd_agent_iterate_memory_pools(uint64_t agent, visitor *each, void *data) {
  return agent == AGENT_GPU ? visit(POOL_COARSE, POOL_LDS, each, data) : visit(POOL_FINE, POOL_KERNARG, each, data);
}

EXPORT int hsa_amd_memory_pool_get_info(uint64_t pool, int attribute, void *value) {
  enum { SEGMENT, FLAGS, SIZE, MAY_ALLOCATE = 5, GRANULE, ALIGNMENT, FOR_ALL = 15 };
  static const uint32_t flags[] = {[POOL_FINE] = 2, [POOL_KERNARG] = 3, [POOL_COARSE] = 4, [POOL_LDS] = 0};
  switch (attribute) {
  case SEGMENT:
    return ANSWER(uint32_t, pool == POOL_LDS ? 3 : 0);
  case FLAGS:
    return ANSWER(uint32_t, flags[pool]);
  case SIZE:
    return ANSWER(uint64_t, pool == POOL_LDS ? 64 << 10 : 8ull << 30);
  case MAY_ALLOCATE:
  case FOR_ALL:
    return ANSWER(bool, pool != POOL_LDS);
  case GRANULE:
  case ALIGNMENT:
    return ANSWER(uint64_t, 4096);
  default:
    return HSA_INVALID_ARGUMENT;
  }
}

EXPORT int hsa_amd_agent_memory_pool_get_info(uint64_t agent, uint64_t pool, int attribute, void *value) {
  (void)agent, (void)pool;
  return attribute == 0 ? ANSWER(uint32_t, 1) : HSA_INVALID_ARGUMENT;
}

/* Arguments travel with their dispatch, so kernels need not reach their pool. */
EXPORT int hsa_amd_memory_pool_allocate(uint64_t pool, size_t bytes, uint32_t flags, void **address) {
  (void)flags;
  bool (*is_asked_for)(void) = connection_find_in_agent("offscope_is_allocating");
  struct call call = {.request = DRIVER_ALLOCATE, .first = bytes, .second = is_asked_for && !is_asked_for()};
  int status = pool == POOL_COARSE                           ? connection_ask(call, (uint64_t *)address, NULL)
               : pool == POOL_FINE && registration_amd_isa() ? memory_allocate_shared(address, bytes)
                                                             : posix_memalign(address, 256, bytes);
  return status == SUCCESS ? HSA_SUCCESS : HSA_OUT_OF_RESOURCES;
}

EXPORT int hsa_amd_memory_pool_free(void *address) {
  int status = memory_release((uintptr_t)address);
  if (status != SUCCESS && !is_on_device((uintptr_t)address))
    free(address);
  return status == INVALID_VALUE && is_on_device((uintptr_t)address) ? HSA_INVALID_ARGUMENT : HSA_SUCCESS;
}

EXPORT int hsa_memory_copy(uint64_t to, uint64_t from, size_t bytes) {
  static uint64_t (*_Atomic host_side)(uint64_t);
  host_side = host_side ?: connection_find_in_agent("offscope_host_side");
  uint64_t mapped = host_side && is_on_device(to) != is_on_device(from) ? host_side(is_on_device(to) ? to : from) : 0;
  return memory_copy(to, from, bytes, mapped) == SUCCESS ? HSA_SUCCESS : HSA_INVALID_ARGUMENT;
}

EXPORT int hsa_amd_memory_async_copy(uint64_t to, uint64_t to_agent, uint64_t from, uint64_t from_agent, size_t bytes,
                                     uint32_t count, const uint64_t *earlier, uint64_t signal) {
  (void)to_agent, (void)from_agent;
  signals_await(earlier, count);
  int status = hsa_memory_copy(to, from, bytes);
  if (status == HSA_SUCCESS)
    signal_complete(signal);
  return status;
}

EXPORT int hsa_amd_memory_fill(uint64_t to, uint32_t value, size_t count) {
  return memory_fill(to, &value, sizeof value, count) == SUCCESS ? HSA_SUCCESS : HSA_INVALID_ARGUMENT;
}

EXPORT int hsa_amd_memory_lock(void *address, size_t bytes, const uint64_t *agents, int count, void **for_agents) {
  (void)bytes, (void)agents, (void)count;
  *for_agents = address;
  return HSA_SUCCESS;
}

/* Every pointer is of the type "unknown", so that a runtime treats it as the host's own. */
EXPORT int hsa_amd_pointer_info(const void *address, uint32_t *info) {
  (void)address;
  info[1] = 0;
  return HSA_SUCCESS;
}

HSA_SUCCEEDS(hsa_shut_down)
HSA_SUCCEEDS(hsa_amd_agents_allow_access)
HSA_SUCCEEDS(hsa_amd_memory_unlock)
