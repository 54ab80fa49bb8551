/* What the runtimes' map types mean. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define LLVM_MAP_NON_CONTIGUOUS (1ull << 44)

/* libomptarget's are bits. */
enum {
  LLVM_MAP_TO = 0x1,
  LLVM_MAP_FROM = 0x2,
  LLVM_MAP_ALWAYS = 0x4,
  LLVM_MAP_POINTER_AND_OBJECT = 0x10,
  LLVM_MAP_KERNEL_PARAMETER = 0x20,
  LLVM_MAP_RETURN_ADDRESS = 0x40,
  LLVM_MAP_PRIVATE = 0x80,
  LLVM_MAP_LITERAL = 0x100,
  LLVM_MAP_IMPLICIT = 0x200,
  LLVM_MAP_ATTACH = 0x4000,
};

/* libgomp's are the low byte of a kind; the high one is the logarithm of the alignment. */
enum {
  GCC_MAP_ALLOC = 0x00,
  GCC_MAP_POINTER = 0x04,
  GCC_MAP_DELETE = 0x07,
  GCC_MAP_USE_DEVICE_POINTER = 0x0e,
  GCC_MAP_RELEASE = 0x17,
  GCC_MAP_STRUCT = 0x1c,
  GCC_MAP_ALWAYS_POINTER = 0x1d,
  GCC_MAP_DELETE_EMPTY = 0x1f,
  GCC_MAP_ATTACH = 0x50,
  GCC_MAP_DETACH = 0x51,
  GCC_MAP_UNORDERED_STRUCT = 0x5c,
  GCC_MAP_FORCE_DETACH = 0xd1,
};

struct map_meaning {
  bool maps; /* Whether the item stands for host memory that gets, or has, a mapping. The rest hold only if so. */
  bool to, from, always, implicit;
};

struct map_meaning map_meaning_of_llvm(uint64_t type);
struct map_meaning map_meaning_of_gcc(uint16_t kind);

/* Whether the item's size is the number of the members that follow it. */
bool map_is_gcc_struct(uint16_t kind);

/* Whether the item's size is one, and not a bias or a count. */
bool map_has_gcc_size(uint16_t kind);
