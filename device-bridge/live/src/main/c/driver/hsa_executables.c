/* HSA's code objects, executables and symbols. */
#include "driver/hsa.h"

#include <elf.h>
#include <pthread.h>
#include <stdlib.h>

#define INVALID_CODE_OBJECT 0x1010
#define INVALID_SYMBOL_NAME 0x1013

struct code {
  size_t bytes;
  char image[];
};

/* The names of its symbols lie in a copy of the image. */
struct executable {
  uint64_t handle;
  struct code *code;
};

struct symbol {
  struct symbol *next;
  const struct executable *owner;
  const struct kernel *kernel; /* Null for a variable. */
  uint64_t address, bytes;
  char name[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct symbol *_Atomic symbols;

EXPORT int hsa_code_object_reader_create_from_memory(const void *image, size_t bytes, struct code **code) {
  if (!(*code = malloc(sizeof **code + bytes)))
    return HSA_OUT_OF_RESOURCES;
  (*code)->bytes = bytes;
  memcpy((*code)->image, image, bytes);
  return HSA_SUCCESS;
}

EXPORT int hsa_code_object_deserialize(const void *image, size_t bytes, const char *options, struct code **code) {
  (void)options;
  return hsa_code_object_reader_create_from_memory(image, bytes, code);
}

EXPORT int hsa_code_object_destroy(struct code *code) {
  free(code);
  return HSA_SUCCESS;
}
SAME_AS(hsa_code_object_destroy, hsa_code_object_reader_destroy)

EXPORT int hsa_executable_create(int profile, int state, const char *options, struct executable **made) {
  (void)profile, (void)state, (void)options;
  return (*made = calloc(1, sizeof **made)) ? HSA_SUCCESS : HSA_OUT_OF_RESOURCES;
}
SAME_AS(hsa_executable_create, hsa_executable_create_alt)

EXPORT int hsa_executable_load_code_object(struct executable *executable, uint64_t agent, const struct code *code) {
  (void)agent;
  struct call call = {.request = DRIVER_LOAD, .sent = code->image, .sent_bytes = code->bytes};
  if (executable->code || connection_ask(call, &executable->handle, NULL) != SUCCESS)
    return INVALID_CODE_OBJECT;
  return hsa_code_object_reader_create_from_memory(code->image, code->bytes, &executable->code);
}
SAME_AS(hsa_executable_load_code_object, hsa_executable_load_agent_code_object)

EXPORT int hsa_executable_validate(struct executable *executable, uint32_t *result) {
  *result = !executable->code;
  return HSA_SUCCESS;
}

static struct symbol *add_symbol(const struct executable *executable, const char *name) {
  size_t length = strlen(name);
  struct symbol found = {symbols, executable, NULL, 0, 0};
  if (connection_ask((struct call){DRIVER_VARIABLE, executable->handle, 0, name, length, NULL, 0}, &found.address, &found.bytes))
    return NULL;
  if (length > 3 && strcmp(name + length - 3, ".kd") == 0)
    found.kernel = dispatch_find_kernel(executable->handle, name, length - 3);
  struct symbol *symbol = malloc(sizeof found + length + 1);
  if (symbol) {
    *symbol = found;
    strcpy(symbol->name, name);
    symbols = symbol;
  }
  return symbol;
}

EXPORT int hsa_executable_get_symbol_by_name(const struct executable *executable, const char *name, const uint64_t *agent,
                                             struct symbol **found) {
  (void)agent;
  pthread_mutex_lock(&lock);
  struct symbol *symbol = symbols;
  while (symbol && (symbol->owner != executable || strcmp(symbol->name, name) != 0))
    symbol = symbol->next;
  *found = symbol ?: add_symbol(executable, name);
  pthread_mutex_unlock(&lock);
  return *found ? HSA_SUCCESS : INVALID_SYMBOL_NAME;
}

/* The device has read the image by now, so its tables are sound. */
EXPORT int hsa_executable_iterate_symbols(const struct executable *executable,
                                          int (*each)(const struct executable *, struct symbol *, void *), void *data) {
  const char *image = executable->code->image;
  const Elf64_Ehdr *header = (const void *)image;
  const Elf64_Shdr *sections = (const void *)(image + header->e_shoff);
  int status = HSA_SUCCESS;
  for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
    const Elf64_Sym *rows = (const void *)(image + table->sh_offset);
    for (size_t i = 0; table->sh_type == SHT_DYNSYM && i < table->sh_size / sizeof *rows && status == HSA_SUCCESS; i++) {
      struct symbol *symbol;
      const char *name = image + sections[table->sh_link].sh_offset + rows[i].st_name;
      if (hsa_executable_get_symbol_by_name(executable, name, NULL, &symbol) == HSA_SUCCESS)
        status = each(executable, symbol, data);
    }
  }
  return status;
}

EXPORT int hsa_executable_symbol_get_info(const struct symbol *symbol, int attribute, void *value) {
  enum { KIND, NAME_LENGTH, NAME, BYTES = 9, GROUP_BYTES = 13, PRIVATE_BYTES, DYNAMIC_STACK, ADDRESS = 21 };
  static const struct kernel none;
  const struct kernel *kernel = symbol->kernel ?: &none;
  switch (attribute) {
  case KIND:
    return ANSWER(uint32_t, symbol->kernel != NULL);
  case NAME_LENGTH:
    return ANSWER(uint32_t, (uint32_t)strlen(symbol->name));
  case NAME:
    memcpy(value, symbol->name, strlen(symbol->name));
    return HSA_SUCCESS;
  case BYTES:
    return ANSWER(uint32_t, (uint32_t)symbol->bytes);
  case SYMBOL_KERNARG_BYTES:
    return ANSWER(uint32_t, kernel->kernarg_bytes);
  case GROUP_BYTES:
    return ANSWER(uint32_t, kernel->group_bytes);
  case PRIVATE_BYTES:
    return ANSWER(uint32_t, kernel->private_bytes);
  case DYNAMIC_STACK:
    return ANSWER(bool, kernel->has_dynamic_stack);
  case ADDRESS:
  case SYMBOL_KERNEL_OBJECT:
    return ANSWER(uint64_t, symbol->address);
  default:
    return HSA_INVALID_ARGUMENT;
  }
}

const struct kernel *executable_kernel_at(uint64_t descriptor) {
  const struct symbol *symbol = symbols;
  while (symbol && symbol->address != descriptor)
    symbol = symbol->next;
  return symbol ? symbol->kernel : NULL;
}

HSA_SUCCEEDS(hsa_executable_freeze)
HSA_SUCCEEDS(hsa_executable_destroy)
