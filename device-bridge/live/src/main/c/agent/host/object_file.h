/* The file behind a loaded executable or library, for the parts that the loader leaves on disk. */
#pragma once

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
  const unsigned char *at, *end;
};

struct object_file {
  struct span bytes;
  uintptr_t base; /* What the loader added to the file's addresses. */
  const Elf64_Shdr *sections;
  size_t section_count;
};

/* Maps the file of the object that holds an address. If that fails it has no sections, and still must be closed. */
struct object_file object_file_open(const void *address);
void object_file_close(struct object_file *file);

/* Empty if the section is missing, damaged or compressed. */
struct span object_file_section(const struct object_file *file, size_t index);
struct span object_file_section_named(const struct object_file *file, const char *name);

/* The string at an offset of a string table, or "". */
const char *span_string(struct span table, uint64_t offset);
