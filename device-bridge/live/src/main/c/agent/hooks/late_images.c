/* Finds, in the loaded objects, what they registered with a runtime when the program started. */
#include "hooks/late.h"
#include "runtimes/gcc.h"
#include "runtimes/llvm.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define MOST_IMAGES 256

static bool holds(const struct dl_phdr_info *object, const void *start, size_t bytes) {
  for (const Elf64_Phdr *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
    uintptr_t offset = (uintptr_t)start - object->dlpi_addr - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && segment->p_flags & PF_R && offset <= segment->p_memsz &&
        bytes <= segment->p_memsz - offset)
      return true;
  }
  return false;
}

static bool mentions(const struct dl_phdr_info *object, const char *symbol) {
  uintptr_t names = 0, bytes = 0;
  for (const Elf64_Phdr *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
    const Elf64_Dyn *entry = (const Elf64_Dyn *)(object->dlpi_addr + segment->p_vaddr);
    for (; segment->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++) {
      names = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : names;
      bytes = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : bytes;
    }
  }
  return holds(object, (void *)names, bytes) && memmem((void *)names, bytes, symbol, strlen(symbol) + 1);
}

/* A descriptor has no name in a stripped file. It is known by its images, which repeat its own entry table. */
static bool is_descriptor(const struct dl_phdr_info *object, const struct llvm_descriptor *candidate) {
  int count = candidate->image_count;
  if (count < 1 || count > MOST_IMAGES || (uintptr_t)candidate->images % sizeof(void *) != 0 ||
      !holds(object, candidate->images, (size_t)count * sizeof *candidate->images))
    return false;
  for (const struct llvm_image *image = candidate->images; image < candidate->images + count; image++)
    if (image->entries_begin != candidate->entries_begin || image->entries_end != candidate->entries_end ||
        image->start == image->end || !holds(object, image->start, (size_t)(image->end - image->start)))
      return false;
  return holds(object, candidate->entries_begin, (size_t)(candidate->entries_end - candidate->entries_begin));
}

/* Which image was loaded cannot be told any more, so one for a GPU is enough to make reads cautious. */
static void add_descriptor(const struct llvm_descriptor *descriptor) {
  llvm_add_descriptor(descriptor);
  llvm_inspect_images(descriptor);
}

static void find_descriptors(const struct dl_phdr_info *object) {
  for (const Elf64_Phdr *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_R))
      continue;
    uintptr_t start = object->dlpi_addr + segment->p_vaddr, end = start + segment->p_filesz;
    for (uintptr_t at = (start + 7) & ~(uintptr_t)7; at + sizeof(struct llvm_descriptor) <= end; at += sizeof at)
      if (is_descriptor(object, (const void *)at))
        add_descriptor((const void *)at);
  }
}

static bool read_at(int file, void *into, size_t bytes, uint64_t offset) {
  return pread(file, into, bytes, (off_t)offset) == (ssize_t)bytes;
}

/* Empty if the file has no such section, or is no longer the one that was loaded. */
static struct gcc_range find_section(const struct dl_phdr_info *object, int file, const char *wanted) {
  Elf64_Ehdr header;
  Elf64_Shdr names, section;
  char name[32];
  size_t length = strlen(wanted) + 1;
  bool readable = read_at(file, &header, sizeof header, 0) &&
                  read_at(file, &names, sizeof names, header.e_shoff + header.e_shstrndx * sizeof names);
  for (size_t i = 0; readable && i < header.e_shnum; i++) {
    if (!read_at(file, &section, sizeof section, header.e_shoff + i * sizeof section))
      break;
    uintptr_t start = object->dlpi_addr + section.sh_addr;
    if (read_at(file, name, length, names.sh_offset + section.sh_name) && memcmp(name, wanted, length) == 0 &&
        holds(object, (void *)start, section.sh_size))
      return (struct gcc_range){start, start + section.sh_size};
  }
  return (struct gcc_range){0};
}

static void find_host_table(const struct dl_phdr_info *object) {
  int file = open(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
  struct gcc_range functions = find_section(object, file, ".gnu.offload_funcs");
  struct gcc_range variables = find_section(object, file, ".gnu.offload_vars");
  close(file);
  gcc_add_host_table(&(struct gcc_host_table){(void *)functions.start, (void *)functions.end, (void *)variables.start,
                                              (void *)variables.end});
}

static int visit(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  if (holds(object, _DYNAMIC, 1))
    return 0; /* The agent itself mentions both. */
  if (mentions(object, "__tgt_register_lib"))
    find_descriptors(object);
  if (mentions(object, "GOMP_offload_register_ver"))
    find_host_table(object);
  return 0;
}

void late_find_images(void) {
  dl_iterate_phdr(visit, NULL);
}
