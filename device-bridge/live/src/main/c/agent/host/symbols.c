#include "host/symbols.h"

#include "host/loader.h"
#include "host/object_file.h"

#include <stdio.h>
#include <string.h>

static void search_table(const struct object_file *file, size_t index, uintptr_t address, struct symbol *found) {
  struct span table = object_file_section(file, index);
  struct span names = object_file_section(file, file->sections[index].sh_link);
  size_t count = (size_t)(table.end - table.at) / sizeof(Elf64_Sym);
  for (size_t i = 0; i < count && !*found->name; i++) {
    const Elf64_Sym *symbol = (const Elf64_Sym *)table.at + i;
    uintptr_t start = file->base + symbol->st_value, end = start + symbol->st_size;
    if (symbol->st_size == 0 || symbol->st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) == STT_TLS)
      continue;
    if (end <= address) {
      found->start = end > found->start ? end : found->start;
    } else if (start > address) {
      found->end = start < found->end ? start : found->end;
    } else {
      found->start = start;
      found->end = end;
      snprintf(found->name, sizeof found->name, "%s", span_string(names, symbol->st_name));
    }
  }
}

void symbols_find(const void *address, struct symbol *found) {
  *found = (struct symbol){.end = UINTPTR_MAX};
  struct object_file file = object_file_open(address);
  for (size_t i = 0; i < file.section_count; i++)
    if (file.sections[i].sh_type == SHT_SYMTAB || file.sections[i].sh_type == SHT_DYNSYM)
      search_table(&file, i, (uintptr_t)address, found);
  object_file_close(&file);
}

void symbols_name(const void *address, char name[SYMBOL_BYTES]) {
  struct symbol symbol;
  symbols_find(address, &symbol);
  if (*symbol.name && symbol.start == (uintptr_t)address) {
    memcpy(name, symbol.name, SYMBOL_BYTES);
    return;
  }
  struct dl_phdr_info object;
  loader_object_at(address, &object);
  snprintf(name, SYMBOL_BYTES, "%s+0x%lx", loader_owner_of(address), (uintptr_t)address - object.dlpi_addr);
}
