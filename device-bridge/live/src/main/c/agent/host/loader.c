#include "host/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

BEFORE_SANITIZERS dlsym_function *loader_dlsym(void) {
  static dlsym_function *_Atomic found;
  if (!found)
    found = dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC);
  return found;
}

BEFORE_SANITIZERS __attribute__((noinline)) void *loader_next(const char *name) {
  /* Not a tail call: "next" must be counted from the agent. */
  void *volatile symbol = loader_dlsym()(RTLD_NEXT, name);
  return symbol;
}

BEFORE_SANITIZERS dlopen_function *loader_dlopen(void) {
  static dlopen_function *_Atomic found;
  if (!found)
    found = loader_next("dlopen");
  return found;
}

BEFORE_SANITIZERS bool starts_with(const char *text, const char *prefix) {
  while (*prefix && *prefix == *text)
    prefix++, text++;
  return !*prefix;
}

const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

struct search {
  const char *prefix;
  const void *address;
  struct dl_phdr_info found;
};

static int match_object(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  struct search *search = data;
  bool matches = search->prefix && starts_with(base_name(object->dlpi_name), search->prefix);
  for (int i = 0; search->address && i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    uintptr_t offset = (uintptr_t)search->address - object->dlpi_addr - segment->p_vaddr;
    matches |= segment->p_type == PT_LOAD && offset < segment->p_memsz;
  }
  if (matches)
    search->found = *object;
  return matches;
}

const char *loader_path_of(const char *prefix) {
  struct search search = {.prefix = prefix};
  return dl_iterate_phdr(match_object, &search) ? search.found.dlpi_name : NULL;
}

bool loader_object_at(const void *address, struct dl_phdr_info *object) {
  struct search search = {.address = address};
  bool found = dl_iterate_phdr(match_object, &search);
  *object = search.found;
  return found;
}

const char *loader_owner_of(const void *address) {
  struct dl_phdr_info object;
  bool in_library = loader_object_at(address, &object) && *object.dlpi_name;
  return in_library ? base_name(object.dlpi_name) : program_invocation_short_name;
}

/* The handle is never closed, which keeps the library, and so the cached address, in place. */
void *loader_find_in(const char *prefix, const char *name) {
  const char *path = loader_path_of(prefix);
  void *library = path ? loader_dlopen()(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  return library ? loader_dlsym()(library, name) : NULL;
}

void *loader_find(enum runtime runtime, const char *name) {
  if (runtime == RUNTIME_GCC)
    return loader_find_in("libgomp.so", name) ?: loader_find_in("libgomp-", name);
  return loader_find_in("libomptarget.so", name) ?: loader_find_in("libomp.so", name);
}

void *loader_original(enum runtime runtime, const char *name) {
  void *own = loader_find(runtime, name);
  void *function = loader_next(name) ?: own;
  if (!function) {
    complain("%s was called, but no offload runtime that has it is loaded.", name);
    _exit(127);
  }
  return function;
}
