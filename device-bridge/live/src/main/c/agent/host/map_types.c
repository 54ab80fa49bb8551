#include "host/map_types.h"

struct map_meaning map_meaning_of_llvm(uint64_t type) {
  return (struct map_meaning){.maps = !(type & (LLVM_MAP_PRIVATE | LLVM_MAP_LITERAL | LLVM_MAP_ATTACH)),
                              .to = type & LLVM_MAP_TO,
                              .from = type & LLVM_MAP_FROM,
                              .always = type & LLVM_MAP_ALWAYS,
                              .implicit = type & LLVM_MAP_IMPLICIT};
}

struct map_meaning map_meaning_of_gcc(uint16_t kind) {
  enum { TO = 1, FROM = 2, ALWAYS = 0x10, IMPLICIT = 0x60, FORCE = 0x80 };
  unsigned type = kind & 0xff, modifier = type & ~(unsigned)(TO | FROM);
  if (type == GCC_MAP_DELETE || type == GCC_MAP_RELEASE || type == GCC_MAP_DELETE_EMPTY)
    return (struct map_meaning){.maps = true};
  return (struct map_meaning){.maps = modifier == 0 || modifier == ALWAYS || modifier == IMPLICIT || modifier == FORCE,
                              .to = type & TO,
                              .from = type & FROM,
                              .always = modifier == ALWAYS,
                              .implicit = modifier == IMPLICIT};
}

bool map_is_gcc_struct(uint16_t kind) {
  return (kind & 0xff) == GCC_MAP_STRUCT || (kind & 0xff) == GCC_MAP_UNORDERED_STRUCT;
}

bool map_has_gcc_size(uint16_t kind) {
  switch (kind & 0xff) {
  case GCC_MAP_POINTER:
  case GCC_MAP_ALWAYS_POINTER:
  case GCC_MAP_ATTACH:
  case GCC_MAP_DETACH:
  case GCC_MAP_FORCE_DETACH:
    return false;
  default:
    return !map_is_gcc_struct(kind);
  }
}
