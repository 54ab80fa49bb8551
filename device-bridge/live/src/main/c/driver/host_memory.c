#include "driver/host_memory.h"

#include "common/system.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PAGE_BYTES 4096

static _Atomic bool unified, violated;

void host_memory_unify(void) {
  unified = true;
}

bool host_memory_is_unified(void) {
  return unified;
}

bool host_memory_was_violated(void) {
  return violated;
}

/* These two ask the kernel to touch a page and to do nothing else, by calls that every sandbox allows. */
static bool can_read(uintptr_t page) {
  return syscall(SYS_rt_sigprocmask, -1, page, NULL, sizeof(uint64_t)) == 0 || errno != EFAULT;
}

static bool can_write(uintptr_t page) {
  static uint32_t unused;
  int add_zero = FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0);
  return syscall(SYS_futex, &unused, FUTEX_WAKE_OP_PRIVATE, 0, NULL, page, add_zero) >= 0 || errno != EFAULT;
}

static size_t rest_of_page(const char *address, size_t most) {
  size_t rest = PAGE_BYTES - (uintptr_t)address % PAGE_BYTES;
  return rest < most ? rest : most;
}

static uintptr_t page_of(const char *address) {
  return (uintptr_t)address / PAGE_BYTES * PAGE_BYTES;
}

size_t host_memory_readable(const char *address, size_t bytes) {
  size_t done = 0;
  while (done < bytes && can_read(page_of(address + done)))
    done += rest_of_page(address + done, bytes - done);
  return done;
}

/* Another thread may be writing the bytes in between. */
static void store_changes(volatile char *address, const char *before, const char *after, size_t bytes) {
  for (size_t i = 0; i < bytes; i++)
    if (before[i] != after[i])
      address[i] = after[i];
}

void host_memory_merge(char *address, const char *before, const char *after, size_t bytes) {
  for (size_t done = 0, piece; done < bytes; done += piece) {
    piece = rest_of_page(address + done, bytes - done);
    if (memcmp(before + done, after + done, piece) == 0)
      continue;
    if (can_write(page_of(address + done))) {
      store_changes(address + done, before + done, after + done, piece);
    } else if (!violated) {
      violated = true;
      complain("a simulated kernel wrote to the host's page at 0x%zx, which cannot be written.", page_of(address + done));
    }
  }
}
