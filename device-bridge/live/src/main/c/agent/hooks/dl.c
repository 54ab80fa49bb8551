/* The loader's functions, through which runtimes reach their plugins, their driver and OMPT. */
#include "events/cuda_dispatch.h"
#include "events/hsa.h"
#include "host/loader.h"
#include "recording/agent.h"
#include "runtimes/plugins.h"

#include <dlfcn.h>

/* dlsym and dlopen act for whoever their return address says called them, so they must be reached by a jump. Where
 * the compiler cannot promise one, -O2 makes it; the tests' GCC plugin would recurse for ever if it did not. */
#if defined(__has_attribute)
#if __has_attribute(musttail)
#define TAIL_CALL __attribute__((musttail))
#endif
#endif
#ifndef TAIL_CALL
#define TAIL_CALL
#endif

BEFORE_SANITIZERS EXPORT void *dlsym(void *restrict library, const char *restrict name) {
  if (library != RTLD_NEXT && library != RTLD_DEFAULT) {
    if ((starts_with(name, "__tgt_rtl_") || starts_with(name, "GOMP_OFFLOAD_")) && agent_is_wanted())
      return plugins_wrap(library, name, loader_dlsym()(library, name));
    if (starts_with(name, "cu") && agent_is_wanted() && cuda_dispatch_wraps(name))
      return cuda_dispatch_wrap(name, loader_dlsym()(library, name));
    if (starts_with(name, "hsa_") && agent_is_wanted() && hsa_wraps(name))
      return hsa_wrap(name, loader_dlsym()(library, name));
  }
  TAIL_CALL return loader_dlsym()(library, name);
}

__attribute__((noinline)) static const char *find_libomp(const char *name) {
  return agent_is_wanted() ? loader_path_of("libomp.so") ?: name : name;
}

/* libomptarget reaches OMPT by opening "libomp.so", a name that only development packages install and that the
 * program's rpath does not cover. Without it every callback stays silent. */
BEFORE_SANITIZERS EXPORT void *dlopen(const char *name, int flags) {
  if (name && starts_with(name, "libomp.so") && !name[sizeof "libomp.so" - 1])
    name = find_libomp(name);
  TAIL_CALL return loader_dlopen()(name, flags);
}
