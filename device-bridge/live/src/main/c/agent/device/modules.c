#include "device/modules.h"

#include <elf.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STT_CUDA_OBJECT 13
/* GCC writes this comment above each variable. */
#define DEFINITION "VAR DEF: "

static struct module *_Atomic newest;

struct module *modules_add(const void *image, size_t bytes) {
  struct module *module = calloc(1, sizeof *module + bytes + 1);
  if (!module)
    return NULL;
  *module = (struct module){newest, 0, bytes};
  memcpy(module->image, image, bytes);
  while (!atomic_compare_exchange_weak(&newest, &module->older, module)) {
  }
  return module;
}

static bool next_in_text(const struct module *module, struct variable *variable) {
  const char *found = memmem(module->image + variable->next, module->bytes - variable->next, DEFINITION, strlen(DEFINITION));
  if (!found)
    return false;
  found += strlen(DEFINITION);
  variable->next = (size_t)(found - module->image);
  snprintf(variable->name, sizeof variable->name, "%.*s", (int)strcspn(found, " \r\n"), found);
  return true;
}

/* The driver has accepted the image, so its tables are sound. */
bool modules_next_variable(const struct module *module, struct variable *variable) {
  if (strncmp(module->image, ELFMAG, SELFMAG) != 0)
    return next_in_text(module, variable);
  const Elf64_Ehdr *header = (const void *)module->image;
  const Elf64_Shdr *sections = (const void *)(module->image + header->e_shoff), *table = NULL;
  for (const Elf64_Shdr *each = sections; each < sections + header->e_shnum; each++)
    table = each->sh_type == SHT_SYMTAB || (each->sh_type == SHT_DYNSYM && !table) ? each : table;
  while (table && variable->next < table->sh_size / sizeof(Elf64_Sym)) {
    const Elf64_Sym *symbol = (const Elf64_Sym *)(module->image + table->sh_offset) + variable->next++;
    int type = ELF64_ST_TYPE(symbol->st_info);
    if ((type == STT_OBJECT || type == STT_CUDA_OBJECT) && symbol->st_size && symbol->st_shndx - 1u < SHN_LORESERVE - 1u) {
      snprintf(variable->name, sizeof variable->name, "%s", module->image + sections[table->sh_link].sh_offset + symbol->st_name);
      variable->offset = symbol->st_value;
      variable->bytes = symbol->st_size;
      return true;
    }
  }
  return false;
}

struct module *modules_with(const char *name, uint64_t *offset) {
  for (struct module *module = newest; module; module = module->older) {
    for (struct variable variable = {0}; modules_next_variable(module, &variable);) {
      *offset = variable.offset;
      if (strcmp(variable.name, name) == 0)
        return module;
    }
  }
  return NULL;
}

int modules_count_parameters(const struct module *module, const char *kernel) {
  const char *at = module->image, *end = at + module->bytes;
  size_t length = strlen(kernel);
  while ((at = memmem(at, (size_t)(end - at), ".entry ", strlen(".entry ")))) {
    at += strlen(".entry ");
    if (strncmp(at, kernel, length) == 0 && strchr("( \n", at[length])) {
      int count = 0;
      for (; at < end && *at != ')' && *at != '{'; at++)
        count += strncmp(at, ".param", strlen(".param")) == 0;
      return count;
    }
  }
  return -1;
}
