/* The parts of the HSA standard that both the agent and the stand-in runtime need. Handles are passed as plain words. */
#pragma once

#include <stdint.h>

enum { HSA_SUCCESS, HSA_BREAK, HSA_ERROR = 0x1000, HSA_INVALID_ARGUMENT, HSA_OUT_OF_RESOURCES = 0x1008, HSA_NOT_INITIALIZED = 0x100B };
enum { PACKET_DISPATCH = 2, PACKET_BARRIER_AND = 3 };
enum { SYMBOL_KERNARG_BYTES = 11, SYMBOL_KERNEL_OBJECT = 22 };

struct dispatch_packet {
  uint8_t type, flags;
  uint16_t dimensions;
  uint16_t group[3], reserved;
  uint32_t grid[3]; /* In threads. */
  uint32_t private_bytes, group_bytes;
  uint64_t kernel_object;
  void *kernarg;
  uint64_t unused, signal;
};

struct hsa_queue {
  uint32_t type, features;
  struct dispatch_packet *ring;
  uint64_t doorbell;
  uint32_t size, reserved;
  uint64_t id;
};
