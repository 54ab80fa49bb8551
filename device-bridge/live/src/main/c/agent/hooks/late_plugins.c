/* LLVM 13 to 18 and GCC fetched their plugins' functions before the agent came, and keep them in structures on the
 * heap whose layout changes with each release. So this follows pointers outwards from the runtime's own data and
 * swaps every such function that it meets for its wrapper. A wrapper forwards, so a swap in the wrong place does no
 * harm. */
#include "device/memory.h"
#include "hooks/late.h"
#include "host/symbols.h"
#include "runtimes/plugins.h"

#include <stdint.h>
#include <sys/uio.h>
#include <unistd.h>

/* The farthest is LLVM's: its plugin manager, then a vector's storage, then a plugin's record. */
#define DEEPEST 3
/* GCC keeps a record for each device in one array, straight behind its own data. */
#define FIRST_BLOCK_BYTES 8192
#define BLOCK_BYTES 512
#define MOST_BLOCKS (1 << 15)
#define MOST_PLUGINS 16
#define MOST_FUNCTIONS 512

struct code {
  uintptr_t start, bytes;
};

/* Static, and so in a loaded object, where the search never goes. */
static struct {
  const char *runtime_prefix, *plugin_prefix;
  struct code plugin_code[MOST_PLUGINS];
  size_t plugins;
  struct swap {
    uintptr_t function, wrapper;
  } swaps[MOST_FUNCTIONS];
  size_t functions;
  uintptr_t blocks[MOST_BLOCKS];
  size_t queued;
  uintptr_t seen[2 * MOST_BLOCKS];
  uintptr_t words[FIRST_BLOCK_BYTES / sizeof(uintptr_t)];
  bool swapped;
} search;

static bool is_new(uintptr_t address) {
  size_t slots = sizeof search.seen / sizeof *search.seen, slot = address / sizeof address % slots;
  while (search.seen[slot] && search.seen[slot] != address)
    slot = (slot + 1) % slots;
  bool fresh = !search.seen[slot];
  search.seen[slot] = address;
  return fresh;
}

static void enqueue(uintptr_t address) {
  bool plausible = address > UINT16_MAX && address % sizeof address == 0 && address >> 56 == 0;
  if (plausible && search.queued < MOST_BLOCKS && is_new(address))
    search.blocks[search.queued++] = address;
}

static int survey(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  const char *name = base_name(object->dlpi_name);
  bool is_plugin = starts_with(name, search.plugin_prefix);
  for (const Elf64_Phdr *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
    uintptr_t start = object->dlpi_addr + segment->p_vaddr;
    if (segment->p_type != PT_LOAD)
      continue;
    if (is_plugin && segment->p_flags & PF_X && search.plugins < MOST_PLUGINS)
      search.plugin_code[search.plugins++] = (struct code){start, segment->p_memsz};
    if (!is_plugin && segment->p_flags & PF_W && starts_with(name, search.runtime_prefix))
      for (uintptr_t at = (start + 7) & ~(uintptr_t)7; at + sizeof at <= start + segment->p_memsz; at += sizeof at)
        enqueue(*(const uintptr_t *)at);
  }
  return 0;
}

static bool is_plugin_code(uintptr_t address) {
  for (size_t i = 0; i < search.plugins; i++)
    if (address - search.plugin_code[i].start < search.plugin_code[i].bytes)
      return true;
  return false;
}

static uintptr_t wrapper_of(uintptr_t function) {
  for (size_t i = 0; i < search.functions; i++)
    if (search.swaps[i].function == function)
      return search.swaps[i].wrapper;
  if (search.functions == MOST_FUNCTIONS)
    return function;
  char name[SYMBOL_BYTES];
  symbols_name((void *)function, name);
  uintptr_t wrapper = (uintptr_t)plugins_wrap(NULL, name, (void *)function);
  search.swaps[search.functions++] = (struct swap){function, wrapper};
  return wrapper;
}

static bool is_in_object(uintptr_t address) {
  struct dl_phdr_info object;
  return loader_object_at((void *)address, &object);
}

/* The search cannot tell a live structure from its freed copy. Only a word that still holds the function is changed,
 * which none of the allocator's own does. */
__attribute__((no_sanitize("address"), noinline)) static bool swap(uintptr_t place, uintptr_t function) {
  return atomic_compare_exchange_strong((_Atomic uintptr_t *)place, &function, wrapper_of(function));
}

/* Any word may look like a pointer, so the kernel does the reading: a bad address then fails and does not fault. */
static void examine(uintptr_t block, size_t bytes) {
  struct iovec local = {search.words, bytes}, remote = {(void *)block, bytes};
  ssize_t size = is_in_object(block) ? 0 : process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
  for (ssize_t i = 0; i < size / (ssize_t)sizeof block; i++) {
    uintptr_t word = search.words[i], place = block + (size_t)i * sizeof word;
    if (!is_plugin_code(word))
      enqueue(word);
    else if (!is_in_object(place) && wrapper_of(word) != word)
      search.swapped |= swap(place, word);
  }
}

bool late_wrap_plugins(enum runtime runtime) {
  search.runtime_prefix = runtime == RUNTIME_GCC ? "libgomp" : "libomptarget.so";
  search.plugin_prefix = runtime == RUNTIME_GCC ? "libgomp-plugin-" : "libomptarget.rtl.";
  if (runtime == RUNTIME_GCC)
    memory_device_count(runtime); /* Makes libgomp load its plugins, if this is its first region. */
  dl_iterate_phdr(survey, NULL);
  size_t next = 0;
  for (int depth = 1; search.plugins > 0 && depth <= DEEPEST; depth++)
    for (size_t end = search.queued; next < end; next++)
      examine(search.blocks[next], depth == 1 && runtime == RUNTIME_GCC ? FIRST_BLOCK_BYTES : BLOCK_BYTES);
  return search.swapped;
}
