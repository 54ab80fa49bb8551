/* offscope-relay CONTROL AGENT DIRECTORY RECORDING [NAME=VALUE]... -- PROGRAM [ARGUMENT]...
 *
 * The parent of a program that Offscope starts. It records the program's output and passes it on, and records how the
 * program ended. It is a process of its own so that all this goes on when Offscope is killed. */
#include "../common/records.h"
#include "../common/system.h"
#include "../common/writer.h"
#include "program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only where there is no signalfd to tell of the program's end. */
#define POLL_MILLIS 250

enum { OUT, ERR, CHILD };

static struct control *control;
static int control_descriptor;

static void pass_on(int descriptor, const char *bytes, size_t size) {
  while (size > 0) {
    ssize_t written = write(descriptor, bytes, size);
    if (written < 0 && errno == EAGAIN) {
      poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
    } else if (written < 0) {
      return; /* Its reader is gone, which the program need not know. */
    } else {
      bytes += written;
      size -= (size_t)written;
    }
  }
}

/* Nobody will ever see a private recording once its debugger is gone. */
static void pause_if_unwatched(void) {
  if (control->private_recording && flock(control_descriptor, LOCK_SH | LOCK_NB) == 0) {
    flock(control_descriptor, LOCK_UN);
    control->paused = true;
  }
}

/* One read takes all that a pipe holds. */
static void relay_round(struct pollfd pipes[2]) {
  static char buffer[1 << 20];
  control->relay_busy = true;
  for (int stream = OUT; stream <= ERR; stream++) {
    ssize_t size = pipes[stream].fd < 0 ? -1 : read(pipes[stream].fd, buffer, sizeof buffer);
    if (size == 0)
      pipes[stream].fd = -1;
    if (size > 0 && !control->paused)
      record_output(STDOUT_FILENO + stream, buffer, (size_t)size);
    if (size > 0)
      pass_on(STDOUT_FILENO + stream, buffer, (size_t)size);
  }
  control->relay_busy = false;
  if (++control->relay_rounds % 1024 == 0)
    pause_if_unwatched();
}

/* The agent names the recording when the program first offloads; this is for a program that never did. */
static void name_recording(int status) {
  if (control->private_recording || access(control->staged_recording, F_OK) != 0)
    return;
  if (!control->offloaded && status != 0 && access(control->recording, F_OK) == 0) {
    unlink(control->staged_recording);
    control->kept_old_recording = true;
  } else if (rename(control->staged_recording, control->recording) != 0) {
    complain("the recording could not become %s (%s); it is in %s.", control->recording, strerror(errno),
             control->staged_recording);
  }
}

static void record_end(pid_t pid, int wait_status) {
  int status = WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
  record_exit(pid, status);
  writer_trim();
  name_recording(status);
  control->exit_status = (uint32_t)status + 1;
  control->exited = true;
}

/* Runs until the program, and whatever it left running with its streams, has ended. */
static void relay(pid_t pid, const int pipes[2]) {
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  struct pollfd watched[] = {
      {pipes[OUT], POLLIN, 0}, {pipes[ERR], POLLIN, 0}, {signalfd(-1, &child, SFD_NONBLOCK), POLLIN, 0}};
  fcntl(pipes[OUT], F_SETFL, O_NONBLOCK);
  fcntl(pipes[ERR], F_SETFL, O_NONBLOCK);
  while (!control->exited || watched[OUT].fd >= 0 || watched[ERR].fd >= 0) {
    poll(watched, 3, watched[CHILD].fd < 0 ? POLL_MILLIS : -1);
    struct signalfd_siginfo unused;
    bool signalled = watched[CHILD].revents && read(watched[CHILD].fd, &unused, sizeof unused) > 0;
    bool may_have_ended = signalled || watched[CHILD].fd < 0;
    int wait_status;
    bool ended = may_have_ended && waitpid(pid, &wait_status, WNOHANG) == pid;
    if (ended || watched[OUT].revents || watched[ERR].revents)
      relay_round(watched);
    if (ended)
      record_end(pid, wait_status);
  }
  writer_trim();
}

static bool open_recording(void) {
  int descriptor = move_high(open(control->staged_recording, O_RDWR | O_CLOEXEC), true);
  if (control->private_recording)
    unlink(control->staged_recording);
  snprintf(control->recording_handle, sizeof control->recording_handle, "/proc/%d/fd/%d", getpid(), descriptor);
  control->recording_descriptor = (uint32_t)descriptor;
  control->recording_inode = inode_of(descriptor);
  return descriptor >= 0 && writer_open(descriptor, control->recording_handle);
}

static void leave_streams(void) {
  int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    dup2(nothing, descriptor);
  close(nothing);
}

int main(int count, char **words) {
  int separator = 5;
  while (separator < count && strcmp(words[separator], "--") != 0)
    separator++;
  control_descriptor = separator + 1 < count ? move_high(open(words[1], O_RDWR | O_CLOEXEC), true) : -1;
  control = mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, control_descriptor, 0);
  if (control == MAP_FAILED || control->version != CONTROL_VERSION) {
    complain("offscope-relay is started by Offscope itself; see 'offscope record --help'.");
    return 2;
  }
  words[separator] = NULL;

  /* A Ctrl-C or a job's SIGTERM reaches the program by itself, and its last words must still be recorded. */
  sigset_t blocked;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGTSTP);
  sigprocmask(SIG_SETMASK, &blocked, NULL);
  signal(SIGCHLD, SIG_DFL);

  control->relay_pid = (uint32_t)getpid();
  if (!open_recording()) {
    program_refuse(control, "the recording cannot be opened for writing (%s); name a file on another file system.",
                   strerror(errno));
    return 2;
  }
  program_close_leaked_descriptors(control);
  if (!control->shares_streams)
    leave_streams();
  int pipes[2];
  struct launch_request request = {words[2], words[3], &words[5], &words[separator + 1]};
  pid_t pid = program_start(&request, control, control_descriptor, words[4], pipes);
  if (pid < 0)
    return 2;
  close(STDIN_FILENO); /* Whoever feeds the program should see when it stops reading. */
  relay(pid, pipes);
  return 0;
}
