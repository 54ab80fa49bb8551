#include "recording/channel.h"

#include "common/names.h"
#include "common/writer.h"
#include "host/loader.h"
#include "recording/agent.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The same in all the processes that descend from the first one under the agent. */
#define RUN_VARIABLE "OFFSCOPE_RUN"
/* What --debug-kind is to Offscope. */
#define ASKED_DEBUG_KIND_VARIABLE "OFFSCOPE_DEBUG_KIND"

static int control_descriptor = -1;
static uint64_t control_inode;

static void name_run(void) {
  char name[64];
  snprintf(name, sizeof name, "%d-%" PRIu64, getpid(), system_nanos(CLOCK_REALTIME));
  /* bash has a setenv of its own, which does not work this early. */
  int (*set)(const char *, const char *, int) = loader_next("setenv");
  set(RUN_VARIABLE, name, 0);
}

__attribute__((constructor)) static void at_load(void) {
  if (getenv(RECORDING_VARIABLE) && !getenv(SESSION_VARIABLE))
    name_run();
}

static uint64_t hash_text(uint64_t hash, const char *text) {
  for (; text && *text; text++)
    hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
  return hash;
}

/* Machines cannot share a mapping, so the same run has another token on each. */
static uint64_t run_token(void) {
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  name_run();
  return hash_text(hash_text(0xcbf29ce484222325, getenv(RUN_VARIABLE)), host) | 1;
}

static struct control *map_control(int descriptor) {
  struct control *control = mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  control_descriptor = descriptor;
  control_inode = inode_of(descriptor);
  return control == MAP_FAILED ? NULL : control;
}

static bool is_control(const char *process, int descriptor) {
  static const char wanted[] = "/memfd:" CONTROL_LABEL;
  char path[64], target[sizeof wanted - 1];
  snprintf(path, sizeof path, "/proc/%s/fd/%d", process, descriptor);
  return readlink(path, target, sizeof target) == sizeof target && memcmp(target, wanted, sizeof target) == 0;
}

/* The inherited descriptors work inside a container, and the relay's own where a launcher closed those. */
struct control *channel_join(const char *session) {
  int relay = (int)parse_decimal(&session);
  session += *session == ':';
  int number = (int)parse_decimal(&session);
  char relay_name[16];
  snprintf(relay_name, sizeof relay_name, "%d", relay);
  bool inherited = is_control("self", number);
  if (!inherited && !is_control(relay_name, number))
    return NULL;
  struct control *control = map_control(reopen_descriptor(inherited ? 0 : relay, number));
  if (!control || control->layout_version != CONTROL_VERSION)
    return NULL;
  number = (int)control->recording_descriptor;
  int recording = reopen_descriptor(inode_of(number) == control->recording_inode ? 0 : relay, number);
  if (inode_of(recording) != control->recording_inode ||
      !writer_open(recording, control->recording_handle, &control->recording_lost))
    return NULL;
  /* Only the first process finds it still staged. */
  if (!control->private_recording && access(control->staged_recording, F_OK) == 0)
    close(names_claim(control->staged_recording, control->recording));
  return control;
}

static int open_named(char name[PATH_MAX]) {
  uint64_t token = run_token();
  char staged[PATH_MAX + 64];
  snprintf(staged, sizeof staged, "%.*s/.offscope-%" PRIx64 "-%d.part", (int)(strrchr(name, '/') - name), name, token,
           getpid());
  int created = open(staged, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (created < 0)
    return -1;
  int descriptor = writer_begin_file(created, token) && names_note_rank(created) ? names_claim(staged, name) : -1;
  int error = errno;
  unlink(staged);
  close(created);
  errno = error;
  return descriptor;
}

static int open_private(void) {
  const char *folder = getenv("TMPDIR");
  char name[PATH_MAX];
  snprintf(name, sizeof name, "%s/offscope-XXXXXX", folder && *folder ? folder : "/tmp");
  int descriptor = mkostemp(name, O_CLOEXEC);
  if (descriptor < 0)
    return -1;
  unlink(name);
  if (writer_begin_file(descriptor, 1))
    return descriptor;
  close(descriptor);
  return -1;
}

static struct control *create_control(void) {
  size_t bytes = sizeof(struct control);
  if (!fits_file_size_limit(bytes))
    bytes = offsetof(struct control, data) + SMALLEST_DATA_BYTES;
  int descriptor = fits_file_size_limit(bytes) ? move_high(memfd_create(CONTROL_LABEL, MFD_CLOEXEC), true) : -1;
  return descriptor >= 0 && ftruncate(descriptor, (off_t)bytes) == 0 ? map_control(descriptor) : NULL;
}

struct control *channel_create(const char *pattern) {
  char name[PATH_MAX] = "";
  struct control *control = !pattern || names_expand(pattern, getpid(), name) ? create_control() : NULL;
  if (!control)
    return NULL;
  int recording = move_high(pattern ? open_named(name) : open_private(), true);
  if (recording < 0 || !writer_open(recording, name, &control->recording_lost)) {
    int error = errno;
    close(control_descriptor);
    errno = error;
    return NULL;
  }
  snprintf(control->recording_handle, sizeof control->recording_handle, "/proc/%d/fd/%d", getpid(), recording);
  control->program_pid = (uint32_t)getpid();
  control->private_recording = !pattern;
  control->debug_kind = mask_in_environment(ASKED_DEBUG_KIND_VARIABLE);
  control->debug_kind_version = pattern && getenv(ASKED_DEBUG_KIND_VARIABLE);
  atomic_thread_fence(memory_order_release);
  control->layout_version = CONTROL_VERSION;
  return control;
}

static bool has_descriptor(void) {
  return inode_of(control_descriptor) == control_inode;
}

bool channel_has_debugger(void) {
  if (!has_descriptor())
    return false;
  if (flock(control_descriptor, LOCK_SH | LOCK_NB) != 0)
    return errno == EWOULDBLOCK;
  flock(control_descriptor, LOCK_UN);
  return false;
}

/* Not through the C library, where a program's AddressSanitizer would end it for what the debugger looks at. */
bool channel_copy(void *address, size_t bytes, bool to_address) {
  long call = to_address ? SYS_pread64 : SYS_pwrite64;
  return has_descriptor() &&
         (size_t)syscall(call, control_descriptor, address, bytes, offsetof(struct control, data)) == bytes;
}
