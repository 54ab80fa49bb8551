#include "common/names.h"

#include "common/system.h"
#include "protocol/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Nobody needs the lock on a name this long, so its holder was killed. */
#define LOCK_PATIENCE_MILLIS 5000
#define PATH_ROOM (PATH_MAX + 32)

static bool is_regular(const char *path) {
  struct statx status;
  return statx(AT_FDCWD, path, 0, STATX_TYPE, &status) == 0 && S_ISREG(status.stx_mode);
}

bool names_expand(const char *pattern, int pid, char name[PATH_MAX]) {
  char path[PATH_MAX + 16] = "";
  if (*pattern != '/' && !getcwd(path, PATH_MAX))
    return false;
  size_t length = strlen(path);
  if (length > 0)
    path[length++] = '/';
  for (const char *at = pattern; *at && length < PATH_MAX; at++) {
    if (at[0] == '%' && (at[1] == 'r' || at[1] == 'p')) {
      int number = *++at == 'p' ? pid : launcher_rank();
      length += (size_t)snprintf(path + length, 16, "%d", number < 0 ? 0 : number);
    } else {
      path[length++] = *at;
      at += at[0] == '%' && at[1] == '%';
    }
  }
  if (length >= PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  /* The file is replaced by renaming, which must reach through a link and never take a device's name. */
  if (realpath(path, name)) {
    errno = EINVAL;
    return is_regular(name);
  }
  memcpy(name, path, length + 1);
  strrchr(path, '/')[1] = '\0';
  return access(path, W_OK) == 0;
}

bool names_note_rank(int descriptor) {
  uint32_t rank = (uint32_t)(launcher_rank() + 1);
  return pwrite(descriptor, &rank, sizeof rank, offsetof(struct header, rank)) == sizeof rank;
}

/* What lies under a name. */
struct occupant {
  bool exists, is_recording, being_written;
  uint64_t run_token;
  int rank;
};

static struct occupant occupant_of(const char *name) {
  struct header header = {0};
  int file = open(name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  struct occupant found = {.exists = file >= 0 || errno != ENOENT, .rank = -1};
  if (pread(file, &header, sizeof header, 0) == sizeof header && !memcmp(header.magic, FORMAT_MAGIC, sizeof header.magic))
    found = (struct occupant){true, true, false, header.run_token, (int)(header.rank - 1)};
  close(file);
  /* NFS grants an exclusive lock only on a file that is open for writing. */
  file = found.is_recording ? open(name, O_RDWR | O_CLOEXEC) : -1;
  found.being_written = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(file);
  return found;
}

static bool is_of_other_rank(struct occupant present, struct occupant own) {
  return present.rank >= 0 && own.rank >= 0 && present.rank != own.rank;
}

/* Finds run.1.offscope for run.offscope. The number is the rank, or the next one that costs nobody a file. */
static void name_beside(const char *name, struct occupant own, char beside[PATH_ROOM]) {
  const char *base = strrchr(name, '/') + 1, *dot = strrchr(base, '.');
  const char *extension = dot && dot > base ? dot : strchr(base, '\0');
  for (unsigned number = own.rank > 0 ? (unsigned)own.rank : 1;; number++) {
    snprintf(beside, PATH_ROOM, "%.*s.%u%s", (int)(extension - name), name, number, extension);
    struct occupant present = occupant_of(beside);
    bool outdated = own.rank >= 0 && !present.being_written && present.rank == own.rank;
    if (access(beside, F_OK) != 0 || outdated || present.run_token == own.run_token)
      return;
  }
}

/* The lowest rank gets the name itself, in whatever order the ranks arrive. */
static void choose_name(const char *name, struct occupant own, char chosen[PATH_ROOM]) {
  struct occupant present = occupant_of(name);
  snprintf(chosen, PATH_ROOM, "%s", name);
  if (present.run_token == own.run_token || !(present.being_written || is_of_other_rank(present, own)))
    return;
  char aside[PATH_ROOM];
  if (is_of_other_rank(present, own) && present.rank > own.rank) {
    name_beside(name, present, aside);
    if (rename(name, aside) == 0) {
      complain("rank %d was also given the name %s, so its recording is now %s; %%r in a name stands for the rank.",
               present.rank, name, aside);
      return;
    }
  }
  name_beside(name, own, chosen);
  if (occupant_of(chosen).run_token != own.run_token)
    complain("%s is another %s recording, so this one is %s; %%r in a name stands for the rank.", name,
             is_of_other_rank(present, own) ? "rank's" : "running program's", chosen);
}

static int move_into_place(const char *staged, char name[PATH_MAX]) {
  struct occupant own = occupant_of(staged);
  if (!own.is_recording) {
    errno = own.exists ? EINVAL : ENOENT;
    return -1;
  }
  char chosen[PATH_ROOM];
  choose_name(name, own, chosen);
  if ((occupant_of(chosen).run_token == own.run_token ? unlink(staged) : rename(staged, chosen)) != 0)
    return -1;
  strcpy(name, chosen); /* The system took it, so it fits. */
  int descriptor = open(name, O_RDWR | O_CLOEXEC);
  if (descriptor >= 0)
    flock(descriptor, LOCK_SH);
  return descriptor;
}

/* The lock is a folder, as cluster file systems often keep an flock within one node. */
int names_claim(const char *staged, char name[PATH_MAX]) {
  char lock[PATH_ROOM];
  const char *base = strrchr(name, '/') + 1;
  snprintf(lock, sizeof lock, "%.*s.%s.lock", (int)(base - name), name, base);
  for (int tries = 0; mkdir(lock, 0700) != 0 && errno == EEXIST && tries < LOCK_PATIENCE_MILLIS / 5; tries++)
    sleep_micros(5000);
  int descriptor = move_into_place(staged, name), error = errno;
  rmdir(lock);
  errno = error;
  return descriptor;
}
