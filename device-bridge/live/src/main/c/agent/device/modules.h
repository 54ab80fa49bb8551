/* Copies of the images that a driver was given, and the symbols in them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct module {
  struct module *older;
  uint32_t id; /* 0 until it is in the recording. */
  size_t bytes;
  _Alignas(16) char image[]; /* An ELF file, or GCC's PTX texts with a NUL after each. */
};

/* Null without memory. */
struct module *modules_add(const void *image, size_t bytes);

struct variable {
  size_t next; /* Start at 0. */
  char name[1024];
  uint64_t offset, bytes; /* 0 in PTX. */
};

/* Moves on to the next variable, or returns false. */
bool modules_next_variable(const struct module *module, struct variable *variable);

/* The newest module that has a variable, and its offset there. */
struct module *modules_with(const char *name, uint64_t *offset);

/* How many parameters a kernel has in the module's PTX, or -1 if there is no PTX of it. */
int modules_count_parameters(const struct module *module, const char *kernel);
