#include "common/system.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

void complain(const char *format, ...) {
  char sentence[PATH_MAX + 256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(sentence, sizeof sentence, format, arguments);
  va_end(arguments);
  dprintf(STDERR_FILENO, "offscope: %s\n", sentence);
}

int64_t parse_decimal(const char **text) {
  int64_t value = -1;
  for (; **text >= '0' && **text <= '9' && value < INT64_MAX / 100; ++*text)
    value = (value < 0 ? 0 : value * 10) + (**text - '0');
  return value;
}

uint32_t mask_in_environment(const char *variable) {
  const char *text = getenv(variable) ?: "";
  bool negative = *text == '-';
  text += negative;
  int64_t value = parse_decimal(&text);
  return value < 0 ? 0 : (uint32_t)(negative ? -value : value);
}

int launcher_rank(void) {
  /* Slurm's comes last: under mpirun in a Slurm job it numbers the nodes' daemons, not the ranks. */
  static const char *const variables[] = {
      "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID", "FLUX_TASK_RANK", "SLURM_PROCID"};
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
    const char *text = getenv(variables[i]);
    int64_t rank = text ? parse_decimal(&text) : -1;
    if (rank >= 0 && rank <= INT_MAX)
      return (int)rank;
  }
  return -1;
}

bool fits_file_size_limit(uint64_t bytes) {
  struct rlimit limit;
  bool fits = getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
  if (!fits)
    errno = EFBIG;
  return fits;
}

uint64_t inode_of(int descriptor) {
  struct statx status;
  return statx(descriptor, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_INO, &status) == 0 ? status.stx_ino : 0;
}

int move_high(int descriptor, bool close_on_exec) {
  int moved = descriptor < 0 ? -1 : fcntl(descriptor, close_on_exec ? F_DUPFD_CLOEXEC : F_DUPFD, 600);
  if (moved < 0)
    return descriptor;
  close(descriptor);
  return moved;
}

int reopen_descriptor(int pid, int descriptor) {
  char path[64];
  if (pid)
    snprintf(path, sizeof path, "/proc/%d/fd/%d", pid, descriptor);
  else
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
  return move_high(open(path, O_RDWR | O_CLOEXEC), true);
}

void retire(void *memory) {
  struct retired {
    struct retired *next;
    void *memory;
  };
  static struct retired *_Atomic all __attribute__((used));
  struct retired *node = memory ? malloc(sizeof *node) : NULL;
  if (node)
    *node = (struct retired){atomic_exchange(&all, node), memory};
}

void sleep_micros(long micros) {
  nanosleep(&(struct timespec){.tv_nsec = micros * 1000}, NULL);
}

uint64_t system_nanos(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

size_t image_bytes(const char *image) {
  if (strncmp(image, ELFMAG, SELFMAG) != 0)
    return strlen(image);
  Elf64_Ehdr header;
  memcpy(&header, image, sizeof header);
  size_t sections_end = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
  size_t segments_end = header.e_phoff + (size_t)header.e_phnum * header.e_phentsize;
  return sections_end > segments_end ? sections_end : segments_end;
}
