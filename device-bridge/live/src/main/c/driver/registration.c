#include "driver/registration.h"

#include "common/offload_entries.h"
#include "driver/host_memory.h"
#include "host/loader.h"

#include <elf.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MACHINE_CUDA 190
#define DEFAULT_CAPABILITY 80

static int capability;

int registration_capability(void) {
  return capability ?: DEFAULT_CAPABILITY;
}

/* A CUDA 13 cubin gets the header of CUDA 12 in memory, since LLVM 19 reads no other. */
static void prepare_image(char *start, size_t size) {
  Elf64_Ehdr header;
  char *elf = memmem(start, size, ELFMAG, SELFMAG);
  if (!elf || (size_t)(start + size - elf) < sizeof header)
    return;
  memcpy(&header, elf, sizeof header);
  if (header.e_machine != MACHINE_CUDA)
    return;
  int newer = header.e_ident[EI_ABIVERSION] >= 8;
  int own = (int)(newer ? header.e_flags >> 8 : header.e_flags) & 0xff;
  if (!capability || own == DEFAULT_CAPABILITY)
    capability = own;
  char *page = elf - (uintptr_t)elf % (uintptr_t)getpagesize();
  /* Older linkers put constants on the same pages as code. */
  if (newer && mprotect(page, (size_t)(elf - page) + sizeof header, PROT_READ | PROT_WRITE | PROT_EXEC) == 0) {
    header.e_ident[EI_OSABI] = 0x33;
    header.e_ident[EI_ABIVERSION] = 7;
    header.e_flags = (uint32_t)own << 16 | 0x500 | (uint32_t)own;
    memcpy(elf, &header, sizeof header);
  }
}

static void note_entry(struct short_entry entry) {
  if (requires_unified_memory(entry))
    host_memory_unify();
}

/* Up to LLVM 18; later ones have an entry for it. */
EXPORT void __tgt_register_requires(int64_t requirements) {
  ORIGINAL(RUNTIME_LLVM, __tgt_register_requires);
  if (requirements & REQUIRES_UNIFIED_MEMORY)
    host_memory_unify();
  original(requirements);
}

EXPORT void __tgt_register_lib(struct llvm_descriptor *descriptor) {
  ORIGINAL(RUNTIME_LLVM, __tgt_register_lib);
  for (const struct llvm_image *image = descriptor->images; image < descriptor->images + descriptor->image_count; image++)
    prepare_image((char *)image->start, (size_t)(image->end - image->start));
  for_each_entry(descriptor, note_entry);
  original(descriptor);
}
