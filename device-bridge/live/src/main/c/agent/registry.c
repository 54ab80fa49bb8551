#include "registry.h"

#include "../common/writer.h"
#include "agent.h"
#include "symbols.h"

#include <stdlib.h>

#define BUCKET_BITS 12

/* Nodes are only ever put in front and never freed, so readers need no lock, and a newer node hides an older. */
struct kernel_node {
  struct kernel_node *next;
  const void *key;
  struct kernel *kernel;
};

struct site_node {
  struct site_node *next;
  struct site site;
  const void *kernel_key, *location, *names;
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

struct kernel *registry_add_kernel(const void *key, const char *symbol) {
  struct kernel *kernel = calloc(1, sizeof *kernel);
  if (kernel) {
    kernel->id = writer_new_id();
    kernel->next_stop = UINT64_MAX;
    record_kernel(kernel->id, symbol);
    registry_alias_kernel(key, kernel);
  }
  return kernel;
}

struct kernel *registry_kernel(const void *key) {
  for (struct kernel_node *node = kernels[bucket((uintptr_t)key)]; node; node = node->next)
    if (node->key == key)
      return node->kernel;
  return NULL;
}

/* A kernel that was not seen being registered: GCC's without an offload compiler, or any after a late start. */
static struct kernel *kernel_for(const void *key) {
  struct kernel *kernel = registry_kernel(key);
  if (kernel)
    return kernel;
  char symbol[SYMBOL_BYTES];
  symbols_name(key, symbol);
  return registry_add_kernel(key, symbol);
}

/* There are too few of them to be worth a call of memcmp. */
static bool has_types(const struct site_node *node, const struct site_description *wanted) {
  for (size_t i = 0; i < wanted->count; i++)
    if (node->types[i] != site_type(wanted, i))
      return false;
  return true;
}

static const struct site *find_site(const struct site_node *node, const struct site_description *wanted,
                                    const void *kernel_key) {
  for (; node; node = node->next) {
    /* The types are compared by content, since a compiler may build them on the stack. */
    if (node->kernel_key == kernel_key && node->location == wanted->location && node->names == wanted->names &&
        node->count == wanted->count && node->site.construct == wanted->construct &&
        node->site.flags == wanted->flags && has_types(node, wanted))
      return &node->site;
  }
  return NULL;
}

static const struct site *add_site(struct site_node *_Atomic *first, const struct site_description *description,
                                   const void *kernel_key, struct kernel *kernel) {
  struct site_node *node = malloc(sizeof *node + description->count * sizeof *node->types);
  if (!node)
    return NULL;
  *node = (struct site_node){*first,
                             {writer_new_id(), description->construct, description->flags, kernel},
                             kernel_key,
                             description->location,
                             description->names,
                             description->count};
  for (size_t i = 0; i < description->count; i++)
    node->types[i] = site_type(description, i);
  record_site(node->site.id, kernel ? kernel->id : 0, description);
  *first = node;
  return &node->site;
}

RARE static const struct site *add_site_once(struct site_node *_Atomic *first,
                                             const struct site_description *description, const void *kernel_key) {
  if (!lock_take(&adding_site))
    return NULL;
  const struct site *site = find_site(*first, description, kernel_key);
  if (!site) {
    bool launches = description->construct == CONSTRUCT_TARGET;
    struct kernel *kernel = launches ? kernel_for(kernel_key) : NULL;
    site = launches && !kernel ? NULL : add_site(first, description, kernel_key, kernel);
  }
  lock_release(&adding_site);
  return site;
}

const struct site *registry_site(const struct site_description *description, const void *kernel_key) {
  uintptr_t key = (uintptr_t)kernel_key + (uintptr_t)description->location + (uintptr_t)description->names;
  struct site_node *_Atomic *first = &sites[bucket(key + description->count)];
  return find_site(*first, description, kernel_key) ?: add_site_once(first, description, kernel_key);
}

void registry_forget_sites(void) {
  for (size_t i = 0; i < 1 << BUCKET_BITS; i++)
    sites[i] = NULL;
}

void registry_after_fork(void) {
  lock_release(&adding_site);
}
