#include "host/got.h"

#include "host/loader.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
#define IS_FUNCTION_SLOT(type) ((type) == R_X86_64_JUMP_SLOT || (type) == R_X86_64_GLOB_DAT)
#elif defined(__aarch64__)
#define IS_FUNCTION_SLOT(type) ((type) == R_AARCH64_JUMP_SLOT || (type) == R_AARCH64_GLOB_DAT)
#elif defined(__powerpc64__)
#define IS_FUNCTION_SLOT(type) ((type) == R_PPC64_JMP_SLOT || (type) == R_PPC64_GLOB_DAT)
#else
#define IS_FUNCTION_SLOT(type) false
#endif

struct job {
  const char *file_prefix;
  got_replacement *replacement;
};

struct object {
  uintptr_t base;
  uintptr_t tags[DT_JMPREL + 1];
  uintptr_t read_only_start, read_only_end;
};

/* The loader has relocated these entries on most architectures, but not in the vDSO. */
static const void *table(const struct object *object, int tag) {
  uintptr_t value = object->tags[tag];
  return (const void *)(value < object->base ? object->base + value : value);
}

static void write_slot(const struct object *object, uintptr_t slot, void *function) {
  size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
  uintptr_t page = slot - slot % page_size;
  /* The loader protects only the pages that end within the RELRO segment. */
  bool read_only = slot >= object->read_only_start && page + page_size <= object->read_only_end;
  if (read_only && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0)
    return;
  *(void *_Atomic *)slot = function;
  if (read_only)
    mprotect((void *)page, page_size, PROT_READ);
}

static void replace_in(const struct object *object, int table_tag, int size_tag, got_replacement *replacement) {
  const Elf64_Rela *relocations = table(object, table_tag);
  const Elf64_Sym *symbols = table(object, DT_SYMTAB);
  const char *names = table(object, DT_STRTAB);
  for (size_t i = 0; i < object->tags[size_tag] / sizeof *relocations; i++) {
    if (!IS_FUNCTION_SLOT(ELF64_R_TYPE(relocations[i].r_info)))
      continue;
    void *function = replacement(names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name);
    if (function)
      write_slot(object, object->base + relocations[i].r_offset, function);
  }
}

static int visit(struct dl_phdr_info *info, size_t size, void *data) {
  (void)size;
  const struct job *job = data;
  struct object object = {.base = info->dlpi_addr};
  const Elf64_Dyn *dynamic = NULL;
  for (int i = 0; i < info->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &info->dlpi_phdr[i];
    if (segment->p_type == PT_DYNAMIC)
      dynamic = (const Elf64_Dyn *)(object.base + segment->p_vaddr);
    if (segment->p_type == PT_GNU_RELRO) {
      object.read_only_start = object.base + segment->p_vaddr;
      object.read_only_end = object.read_only_start + segment->p_memsz;
    }
  }
  bool wanted = strncmp(base_name(info->dlpi_name), job->file_prefix, strlen(job->file_prefix)) == 0;
  if (!wanted || !dynamic || dynamic == _DYNAMIC)
    return 0;
  for (; dynamic->d_tag != DT_NULL; dynamic++)
    if (dynamic->d_tag > 0 && dynamic->d_tag <= DT_JMPREL)
      object.tags[dynamic->d_tag] = dynamic->d_un.d_val;
  replace_in(&object, DT_JMPREL, DT_PLTRELSZ, job->replacement);
  replace_in(&object, DT_RELA, DT_RELASZ, job->replacement);
  return 0;
}

void got_replace(const char *file_prefix, got_replacement *replacement) {
  dl_iterate_phdr(visit, &(struct job){file_prefix, replacement});
}

const struct wrapped *wrapped_named(const struct wrapped *table, const char *name) {
  while (table->name && strcmp(table->name, name) != 0)
    table++;
  return table;
}

void *wrapped_replacement(const struct wrapped *table, const char *name) {
  const struct wrapped *entry = wrapped_named(table, name);
  return entry->name && *entry->real ? entry->wrapper : NULL;
}

void *wrapped_adopt(const struct wrapped *table, const char *name, void *function) {
  const struct wrapped *entry = wrapped_named(table, name);
  if (!entry->name || !function || (*entry->real && *entry->real != function))
    return function;
  *entry->real = function;
  return entry->wrapper;
}
