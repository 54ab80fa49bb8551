#include "host/object_file.h"

#include "host/loader.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The loader checked the segments of this file but not its sections, so each range is checked here. */
static struct span part(struct span whole, uint64_t offset, uint64_t bytes) {
  uint64_t size = (uint64_t)(whole.end - whole.at);
  if (offset > size || bytes > size - offset)
    return (struct span){NULL, NULL};
  return (struct span){whole.at + offset, whole.at + offset + bytes};
}

static struct span map(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  off_t size = lseek(descriptor, 0, SEEK_END);
  unsigned char *bytes = mmap(NULL, size > 0 ? (size_t)size : 0, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  return bytes == MAP_FAILED ? (struct span){NULL, NULL} : (struct span){bytes, bytes + size};
}

struct object_file object_file_open(const void *address) {
  struct dl_phdr_info object;
  if (!loader_object_at(address, &object))
    return (struct object_file){0};
  struct object_file file = {map(*object.dlpi_name ? object.dlpi_name : "/proc/self/exe"), object.dlpi_addr, NULL, 0};
  const Elf64_Ehdr *header = (const void *)part(file.bytes, 0, sizeof *header).at;
  if (header)
    file.sections = (const void *)part(file.bytes, header->e_shoff, header->e_shnum * sizeof *file.sections).at;
  file.section_count = file.sections ? header->e_shnum : 0;
  return file;
}

void object_file_close(struct object_file *file) {
  if (file->bytes.at)
    munmap((void *)file->bytes.at, (size_t)(file->bytes.end - file->bytes.at));
}

struct span object_file_section(const struct object_file *file, size_t index) {
  const Elf64_Shdr *section = index < file->section_count ? &file->sections[index] : NULL;
  if (!section || section->sh_type == SHT_NOBITS || section->sh_flags & SHF_COMPRESSED)
    return (struct span){NULL, NULL};
  return part(file->bytes, section->sh_offset, section->sh_size);
}

struct span object_file_section_named(const struct object_file *file, const char *name) {
  for (size_t i = 0; i < file->section_count; i++) {
    struct span names = object_file_section(file, ((const Elf64_Ehdr *)file->bytes.at)->e_shstrndx);
    if (strcmp(span_string(names, file->sections[i].sh_name), name) == 0)
      return object_file_section(file, i);
  }
  return (struct span){NULL, NULL};
}

const char *span_string(struct span table, uint64_t offset) {
  uint64_t size = (uint64_t)(table.end - table.at);
  return offset < size && memchr(table.at + offset, '\0', size - offset) ? (const char *)table.at + offset : "";
}
