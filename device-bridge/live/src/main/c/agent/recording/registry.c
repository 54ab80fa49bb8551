#include "recording/registry.h"

#include "common/writer.h"
#include "host/loader.h"
#include "host/symbols.h"
#include "recording/agent.h"
#include "recording/lines.h"
#include "recording/variables.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define BUCKET_BITS 12
#define FLANG_FILE ";FIRModule"

/* Nodes are only ever put in front and never freed, so readers need no lock, and a newer node hides an older. */
struct kernel_node {
  struct kernel_node *next;
  const void *key;
  struct kernel *kernel;
};

struct site_node {
  struct site_node *next;
  struct site site;
  const void *code, *names;
  size_t count;
  uint64_t types[];
};

static struct kernel_node *_Atomic kernels[1 << BUCKET_BITS];
static struct site_node *_Atomic sites[1 << BUCKET_BITS];
static lock adding_site;

static size_t bucket(uintptr_t key) {
  return (uint64_t)key * 0x9e3779b97f4a7c15u >> (64 - BUCKET_BITS);
}

void registry_alias_kernel(const void *key, struct kernel *kernel) {
  struct kernel_node *node = kernel ? malloc(sizeof *node) : NULL;
  if (!node)
    return;
  struct kernel_node *_Atomic *first = &kernels[bucket((uintptr_t)key)];
  *node = (struct kernel_node){*first, key, kernel};
  while (!atomic_compare_exchange_weak(first, &node->next, node)) {
  }
}

static struct kernel *add_kernel(const void *key, const char *symbol, bool key_is_function) {
  struct kernel *kernel = calloc(1, sizeof *kernel);
  if (kernel) {
    kernel->id = writer_new_id();
    kernel->next_stop = UINT64_MAX;
    if (key_is_function)
      lines_record(kernel->id, key, true);
    record_kernel(kernel->id, symbol, NULL);
    registry_alias_kernel(key, kernel);
  }
  return kernel;
}

struct kernel *registry_add_kernel(const void *key, const char *symbol) {
  return add_kernel(key, symbol, false);
}

struct kernel *registry_kernel(const void *key) {
  for (struct kernel_node *node = kernels[bucket((uintptr_t)key)]; node; node = node->next)
    if (node->key == key)
      return node->kernel;
  return NULL;
}

struct kernel *registry_add_function(const void *function) {
  char symbol[SYMBOL_BYTES];
  symbols_name(function, symbol);
  return add_kernel(function, symbol, true);
}

/* There are too few of them to be worth a call of memcmp. */
static bool has_types(const struct site_node *node, const struct site_description *wanted) {
  for (size_t i = 0; i < wanted->count; i++)
    if (node->types[i] != site_type(wanted, i))
      return false;
  return true;
}

static const struct site *find_site(const struct site_node *node, const struct site_description *wanted,
                                    const void *code) {
  for (; node; node = node->next) {
    /* The types are compared by content, since a compiler may build them on the stack. */
    if (node->code == code && node->site.location == wanted->location && node->names == wanted->names &&
        node->count == wanted->count && node->site.construct == wanted->construct &&
        node->site.flags == wanted->flags && has_types(node, wanted))
      return &node->site;
  }
  return NULL;
}

/* Flang names no file for a data construct, and no place at all for a target region. Without a place, different data
 * constructs can share a site, so none of their lines would be right. */
static bool lacks_file(const struct site_description *site) {
  const char *location = site->location ?: "";
  return site->caller && (starts_with(location, FLANG_FILE ";") ||
                          (site->construct == CONSTRUCT_TARGET && starts_with(location, ";unknown;unknown;0;")));
}

static const struct site *add_site(struct site_node *_Atomic *first, const struct site_description *description,
                                   const void *code, struct kernel *kernel) {
  struct site_node *node = malloc(sizeof *node + description->count * sizeof *node->types);
  if (!node)
    return NULL;
  *node = (struct site_node){*first,
                             {writer_new_id(), description->construct, description->flags, kernel, description->location},
                             code,
                             description->names,
                             description->count};
  for (size_t i = 0; i < description->count; i++)
    node->types[i] = site_type(description, i);
  if (description->flags & SITE_GCC && code) {
    variables_add_object(code);
    if (!kernel)
      lines_record(node->site.id, code, false);
  } else if (lacks_file(description)) {
    lines_record(node->site.id, description->caller, false);
  }
  record_site(node->site.id, kernel ? kernel->id : 0, description);
  *first = node;
  return &node->site;
}

RARE static const struct site *add_site_once(struct site_node *_Atomic *first,
                                             const struct site_description *description, const void *code) {
  if (!lock_take(&adding_site))
    return NULL;
  int program_errno = errno;
  const struct site *site = find_site(*first, description, code);
  if (!site) {
    bool launches = description->construct == CONSTRUCT_TARGET;
    /* GCC without an offload compiler registers no kernels, and a late start may have missed some. */
    struct kernel *kernel = launches ? registry_kernel(code) ?: registry_add_function(code) : NULL;
    site = launches && !kernel ? NULL : add_site(first, description, code, kernel);
  }
  errno = program_errno;
  lock_release(&adding_site);
  return site;
}

const struct site *registry_site(const struct site_description *description, const void *code) {
  uintptr_t key = (uintptr_t)code + (uintptr_t)description->location + (uintptr_t)description->names;
  struct site_node *_Atomic *first = &sites[bucket(key + description->count)];
  return find_site(*first, description, code) ?: add_site_once(first, description, code);
}

void registry_forget_sites(void) {
  for (size_t i = 0; i < 1 << BUCKET_BITS; i++)
    retire(atomic_exchange(&sites[i], NULL));
  variables_forget();
  lines_forget();
}

void registry_after_fork(void) {
  lines_after_fork();
  lock_release(&adding_site);
}
