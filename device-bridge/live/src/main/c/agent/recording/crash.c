#include "recording/crash.h"

#include "recording/thread.h"

#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

/* LLVM's host plugin loads each device image from a file of this name. */
#define IMAGE_FILE "/tmpfile_"
#define LARGEST_STACK_BYTES (1u << 30)
#define SEARCHED_STACK_WORDS (1u << 15)

/* The instruction that faulted, and the top of the stack, which has the return addresses of its callers. */
struct search {
  uintptr_t instruction;
  const uintptr_t *stack;
  size_t words;
  enum crash_place place;
};

BEFORE_SANITIZERS static int search_image(struct dl_phdr_info *object, size_t size, void *argument) {
  (void)size;
  struct search *search = argument;
  if (!strstr(object->dlpi_name, IMAGE_FILE))
    return 0;
  bool found = false;
  for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
    uintptr_t start = object->dlpi_addr + segment->p_vaddr, bytes = segment->p_flags & PF_X ? segment->p_memsz : 0;
    found |= search->instruction - start < bytes;
    for (size_t i = 0; i < search->words; i++)
      found |= search->stack[i] - start < bytes;
  }
  search->place = found ? CRASH_IN_KERNEL : CRASH_IN_HOST_CODE;
  return found;
}

/* A kernel's teams and parallel regions run on the host runtime's worker threads. */
static enum crash_place place_of_other_thread(const ucontext_t *context) {
  struct search search = {.place = CRASH_UNKNOWN};
#if defined(__x86_64__)
  /* glibc keeps a thread's descriptor just above its stack. */
  uintptr_t stack = (uintptr_t)context->uc_mcontext.gregs[REG_RSP], bytes = (uintptr_t)pthread_self() - stack;
  search.instruction = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
  search.stack = (const uintptr_t *)(stack & -sizeof(uintptr_t));
  search.words = bytes / sizeof(uintptr_t) < SEARCHED_STACK_WORDS ? bytes / sizeof(uintptr_t) : SEARCHED_STACK_WORDS;
  if (bytes < LARGEST_STACK_BYTES)
    dl_iterate_phdr(search_image, &search);
#else
  (void)context;
#endif
  return search.place;
}

static enum crash_place place_of(const ucontext_t *context) {
  if (self.launch.kernel && !self.launch.queued && !agent_has_virtual_device())
    return self.launch.flags & LAUNCH_PRESUMED ? CRASH_UNKNOWN : CRASH_IN_KERNEL;
  bool is_no_worker = self.region || syscall(SYS_gettid) == getpid();
  return agent.asynchronous || agent_has_virtual_device() || is_no_worker ? CRASH_IN_HOST_CODE : place_of_other_thread(context);
}

void crash_record(const void *context) {
  if (agent_is_described() && !agent.control->paused)
    record_crash(agent_process(), self.id, place_of(context));
}
