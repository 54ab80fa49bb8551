/* Registration: the images, kernels and globals of each executable and library. */
#include "device/contents.h"
#include "device/holds.h"
#include "events/start.h"
#include "host/symbols.h"
#include "runtimes/gcc.h"

#include <stdlib.h>
#include <string.h>

#define TARGET_NVPTX 5
#define TARGET_GCN 8
#define NEWEST_LIBRARY_VERSION 3
#define REQUIRES_UNIFIED_MEMORY 0x20
/* Set in the size of a "declare target link" variable. */
#define LINK_BIT (1ull << 63)

struct ptx_module {
  const char *text;
  size_t size;
};

struct nvptx_image {
  const struct ptx_module *modules;
  unsigned count;
};

struct gcn_code {
  size_t size;
  const void *bytes;
};

struct registration {
  struct registration *next;
  const void *image;
  const struct gcc_host_table *table;
};

static struct registration *_Atomic registrations;

void gcc_add_host_table(const struct gcc_host_table *table) {
  /* Each offload target registers the same table. */
  if (registrations && registrations->table == table)
    return;
  char name[SYMBOL_BYTES];
  uint32_t process = agent_process();
  for (void *const *function = table->functions; function < table->functions_end; function++)
    registry_add_function(*function);
  for (const struct gcc_variable *variable = table->variables; variable < table->variables_end; variable++) {
    symbols_name(variable->address, name);
    record_global(process, name, variable->address, variable->size & ~LINK_BIT, variable->size & LINK_BIT);
    if (!(variable->size & LINK_BIT))
      contents_add_global(variable->address, variable->size);
  }
}

static void add_image(int target, const void *image) {
  const char *owner = loader_owner_of(image);
  if (target == TARGET_GCN) {
    const struct gcn_code *code = *(const struct gcn_code *const *)image;
    record_image(owner, code->bytes, code->size);
  } else if (target == TARGET_NVPTX) {
    /* The other modules, a hundred or so, are GCC's libraries. */
    const struct nvptx_image *ptx = image;
    for (const struct ptx_module *module = ptx->modules; module < ptx->modules + ptx->count; module++)
      if (memmem(module->text, module->size, "$_omp_fn$", strlen("$_omp_fn$")))
        record_image(owner, module->text, strnlen(module->text, module->size));
  }
}

void gcc_image_loaded(const void *image, const struct gcc_range *ranges, int count) {
  const struct registration *known = registrations;
  while (known && known->image != image)
    known = known->next;
  for (int i = 0; known && i < count && known->table->functions + i < known->table->functions_end; i++) {
    struct kernel *kernel = registry_kernel(known->table->functions[i]);
    registry_alias_kernel((const void *)ranges[i].start, kernel);
    if (kernel)
      kernel->loaded = true;
  }
}

EXPORT void GOMP_offload_register_ver(unsigned version, const struct gcc_host_table *table, int target,
                                      const void *data) {
  ORIGINAL(RUNTIME_GCC, GOMP_offload_register_ver);
  unsigned library_version = version >> 16;
  struct registration *added = start_recording() ? malloc(sizeof *added) : NULL;
  if (added) {
    /* From GCC 13 on, the "omp requires" mask comes first. */
    const void *image = library_version > 1 ? (const char *)data + sizeof(uintptr_t) : data;
    if (image != data && *(const uintptr_t *)data & REQUIRES_UNIFIED_MEMORY)
      agent.unified_memory = true;
    gcc_add_host_table(table);
    if (library_version <= NEWEST_LIBRARY_VERSION)
      add_image(target, image);
    *added = (struct registration){registrations, image, table};
    registrations = added;
    holds_before_load();
  }
  original(version, table, target, data);
}

EXPORT void GOMP_offload_unregister_ver(unsigned version, const struct gcc_host_table *table, int target,
                                        const void *data) {
  ORIGINAL(RUNTIME_GCC, GOMP_offload_unregister_ver);
  for (struct registration *known = registrations; known; known = known->next)
    if (known->table == table)
      *known = (struct registration){.next = known->next};
  registry_forget_sites();
  original(version, table, target, data);
}
