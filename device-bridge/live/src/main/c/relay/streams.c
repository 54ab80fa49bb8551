#include "relay/streams.h"

#include "common/records.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LITTLE_ROOM_BYTES (16u << 20)
/* More than the program's own buffer and a pipe could have held, had it written to the vanished reader itself. */
#define UNREAD_BYTES_UNTIL_BROKEN (1u << 20)

static struct stream {
  const char *name;
  int descriptor;
  int pipe[2]; /* -1 where closed, and for a stream that the program writes itself. */
  bool lost;
  size_t unread_bytes;
} streams[STREAMS] = {{"standard output", STDOUT_FILENO, {-1, -1}, false, 0},
                      {"standard error", STDERR_FILENO, {-1, -1}, false, 0}};

static struct control *control;
static pid_t offscope;

/* A pipe would hide from the program that its writes fail. */
static bool is_about_to_fail(int descriptor) {
  struct statx file;
  struct statvfs disk;
  if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY ||
      statx(descriptor, "", AT_EMPTY_PATH, STATX_TYPE | STATX_SIZE, &file) != 0)
    return true;
  if (S_ISCHR(file.stx_mode))
    return !isatty(descriptor) && write(descriptor, "", 0) < 0;
  if (!S_ISREG(file.stx_mode))
    return false;
  bool disk_is_full =
      fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < LITTLE_ROOM_BYTES;
  return disk_is_full || !fits_file_size_limit(file.stx_size + LITTLE_ROOM_BYTES);
}

bool streams_open(struct control *shared) {
  control = shared;
  offscope = getppid();
  for (struct stream *stream = streams; stream < streams + STREAMS && !control->unrecorded; stream++) {
    if (is_about_to_fail(stream->descriptor)) {
      char sentence[160];
      snprintf(sentence, sizeof sentence,
               "%s had little or no room, so the program wrote to it directly and it is not in the recording.",
               stream->name);
      record_notice(sentence);
    } else if (pipe2(stream->pipe, O_CLOEXEC) == 0) {
      control->pipe_inodes[stream - streams] = inode_of(stream->pipe[0]);
    } else {
      return false;
    }
  }
  return true;
}

void streams_enter_program(void) {
  for (struct stream *stream = streams; stream < streams + STREAMS; stream++)
    if (stream->pipe[1] >= 0)
      dup2(stream->pipe[1], stream->descriptor);
}

static void close_end(int *end) {
  close(*end);
  *end = -1;
}

void streams_enter_relay(void) {
  for (struct stream *stream = streams; stream < streams + STREAMS; stream++) {
    close_end(&stream->pipe[1]);
    fcntl(stream->pipe[0], F_SETFL, O_NONBLOCK);
  }
}

bool streams_watch(struct pollfd watched[STREAMS]) {
  bool open = false;
  for (int i = 0; i < STREAMS; i++) {
    watched[i] = (struct pollfd){streams[i].pipe[0], POLLIN, 0};
    open |= watched[i].fd >= 0;
  }
  return open;
}

static void fail(struct stream *stream, size_t size) {
  if (errno == EPIPE) {
    /* A reader that went with a killed Offscope must not take the program with it. */
    stream->unread_bytes += size;
    if (stream->unread_bytes > UNREAD_BYTES_UNTIL_BROKEN && getppid() == offscope)
      close_end(&stream->pipe[0]);
  } else if (!stream->lost) {
    stream->lost = true;
    complain("the program's %s cannot be written (%s), so the run counts as failed; the recording has the text.",
             stream->name, strerror(errno));
  }
}

static void pass_on(struct stream *stream, const char *bytes, size_t size) {
  while (size > 0) {
    ssize_t written = write(stream->descriptor, bytes, size);
    if (written >= 0) {
      bytes += written;
      size -= (size_t)written;
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){stream->descriptor, POLLOUT, 0}, 1, -1);
    } else if (errno != EINTR) {
      fail(stream, size);
      return;
    }
  }
}

void streams_relay_round(void) {
  static char buffer[1 << 20];
  control->relay_busy = true;
  for (struct stream *stream = streams; stream < streams + STREAMS; stream++) {
    ssize_t size = read(stream->pipe[0], buffer, sizeof buffer);
    if (size == 0)
      close_end(&stream->pipe[0]);
    if (size > 0 && !control->paused)
      record_output(stream->descriptor, buffer, (size_t)size);
    if (size > 0)
      pass_on(stream, buffer, (size_t)size);
  }
  control->relay_busy = false;
  control->relay_rounds++;
}

bool streams_lost_output(void) {
  return streams[0].lost || streams[1].lost;
}
