/* The kernels and constructs of this process. Each is written to the recording once and then known by its id. */
#pragma once

#include "common/records.h"

struct kernel {
  uint32_t id;
  _Atomic bool loaded; /* One of GCC's plugins has code for it. */
  _Atomic uint64_t launches;
  /* The debugger's last word on this kernel: the next launch to hold, as of a generation of its breakpoints. */
  _Atomic uint64_t next_stop;
  _Atomic uint32_t generation;
  _Atomic uint32_t choices; /* See choice.c. */
};

struct site {
  uint32_t id;
  enum construct construct;
  unsigned flags;
  struct kernel *kernel; /* Null unless it is a target region. */
  const char *location;
};

/* Adds the kernel that launches name by `key`. Null without memory. */
struct kernel *registry_add_kernel(const void *key, const char *symbol);

/* The same for one of GCC's, whose key is its host function. That gives it a name and a location. */
struct kernel *registry_add_function(const void *function);

/* Adds another key for a kernel. */
void registry_alias_kernel(const void *key, struct kernel *kernel);

/* Null if the key was never added. */
struct kernel *registry_kernel(const void *key);

/* The site with this description and code, added if it is new. Takes no lock once it is known. The code of a target
 * region is its kernel's key, and that of GCC's other constructs the address that their call returns to. */
const struct site *registry_site(const struct site_description *description, const void *code);

/* A library is going away, and another may bring different constructs at the same addresses. */
void registry_forget_sites(void);

void registry_after_fork(void);
