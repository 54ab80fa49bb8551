#include "driver/registration.h"

#include "common/offload_entries.h"
#include "driver/host_memory.h"
#include "host/loader.h"
#include "protocol/driver.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MACHINE_CUDA 190
#define MACHINE_AMDGPU 224
#define DEFAULT_CAPABILITY 80

static int capability;
static bool has_nvidia_image;
static char amd_isa[48];

static bool is_wanted(const char *arch) {
  const char *wanted = getenv(ARCH_VARIABLE);
  return !wanted || !*wanted || strcmp(wanted, arch) == 0;
}

static int capability_of(const Elf64_Ehdr *header) {
  return (int)(header->e_ident[EI_ABIVERSION] >= 8 ? header->e_flags >> 8 : header->e_flags) & 0xff;
}

/* An image that runs with and without a feature gets what such a GPU has by default. */
static void note_image(const Elf64_Ehdr *header) {
  enum { OFF = 2, ON = 3 };
  static const char *const processors[0x100] = {[0x3f] = "gfx90a", [0x40] = "gfx940", [0x4b] = "gfx941", [0x4c] = "gfx942"};
  const char *processor = header->e_machine == MACHINE_AMDGPU ? processors[header->e_flags & 0xff] : NULL;
  char arch[16];
  snprintf(arch, sizeof arch, "sm_%d", capability_of(header));
  has_nvidia_image |= header->e_machine == MACHINE_CUDA && is_wanted(arch);
  if (processor && !*amd_isa && is_wanted(processor)) {
    unsigned xnack = header->e_flags >> 8 & 3;
    const char *asked = getenv("HSA_XNACK");
    snprintf(amd_isa, sizeof amd_isa, "%s:sramecc%c:xnack%c", processor, (header->e_flags >> 10 & 3) == OFF ? '-' : '+',
             xnack == ON || (xnack != OFF && asked && *asked == '1') ? '+' : '-');
  }
}

/* Reads every constant of an object. A program built with AddressSanitizer would abort if memmem or memcpy did that. */
__attribute__((no_sanitize("address", "alignment"))) static int note_images_of(struct dl_phdr_info *object, size_t size, void *unused) {
  enum { MAGIC = ELFMAG0 | ELFMAG1 << 8 | ELFMAG2 << 16 | ELFMAG3 << 24 };
  (void)size, (void)unused;
  bool is_runtime = starts_with(base_name(object->dlpi_name), "libLLVM") || starts_with(base_name(object->dlpi_name), "libomp");
  for (const Elf64_Phdr *segment = object->dlpi_phdr; !is_runtime && segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_R))
      continue;
    uintptr_t start = object->dlpi_addr + segment->p_vaddr;
    for (uintptr_t at = (start + 3) & ~(uintptr_t)3; at + sizeof(Elf64_Ehdr) <= start + segment->p_filesz; at += 4)
      if (*(const uint32_t *)at == MAGIC && ((const Elf64_Ehdr *)at)->e_ident[EI_CLASS] == ELFCLASS64) {
        Elf64_Ehdr header = *(const Elf64_Ehdr *)at;
        note_image(&header);
      }
  }
  return 0;
}

/* LLVM 16 asks for devices before a program has registered anything, so its images are looked for in its memory. */
const char *registration_amd_isa(void) {
  static bool has_searched;
  if (!has_nvidia_image && !*amd_isa && !has_searched)
    dl_iterate_phdr(note_images_of, NULL);
  has_searched = true;
  return has_nvidia_image || !*amd_isa ? NULL : amd_isa;
}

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
  note_image(&header);
  if (header.e_machine != MACHINE_CUDA)
    return;
  int newer = header.e_ident[EI_ABIVERSION] >= 8;
  int own = capability_of(&header);
  char arch[16];
  snprintf(arch, sizeof arch, "sm_%d", own);
  if (is_wanted(arch) && (!capability || own == DEFAULT_CAPABILITY))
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
