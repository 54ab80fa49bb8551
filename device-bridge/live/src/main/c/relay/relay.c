/* offscope-relay CONTROL AGENT DIRECTORY RECORDING [NAME=VALUE]... -- PROGRAM [ARGUMENT]...
 *
 * The parent of a program that Offscope starts. It records the program's output and passes it on, and records how the
 * program ended. It is a process of its own so that all this goes on when Offscope is killed. */
#include "common/job_signals.h"
#include "common/names.h"
#include "common/records.h"
#include "common/writer.h"
#include "relay/program.h"
#include "relay/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only where there is no signalfd to tell of the program's end. */
#define POLL_MILLIS 250
/* Offscope's own status for a failure. */
#define FAILURE 2

static struct control *control;
static int control_descriptor;

/* Nobody will ever see a private recording once its debugger is gone. */
static void pause_if_unwatched(void) {
  if (control->private_recording && flock(control_descriptor, LOCK_SH | LOCK_NB) == 0) {
    flock(control_descriptor, LOCK_UN);
    control->paused = true;
  }
}

static bool has_name(int descriptor) {
  struct statx status;
  return statx(descriptor, "", AT_EMPTY_PATH, STATX_NLINK, &status) != 0 || status.stx_nlink > 0;
}

/* The agent names the recording when the program first offloads; this is for a program that never did. */
static void name_recording(int status) {
  if (access(control->staged_recording, F_OK) != 0) {
    if (!has_name((int)control->recording_descriptor))
      complain("%s was removed or replaced while the program ran, so its recording is lost.", control->recording);
  } else if (!control->offloaded && status != 0 && access(control->recording, F_OK) == 0) {
    unlink(control->staged_recording);
    control->kept_old_recording = true;
  } else {
    int named = names_claim(control->staged_recording, control->recording);
    if (named < 0)
      complain("the recording could not become %s (%s); it is in %s.", control->recording, strerror(errno),
               control->staged_recording);
    close(named);
  }
}

static void record_end(pid_t pid, int wait_status) {
  int status = WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
  record_exit(pid, status);
  writer_trim();
  if (!control->private_recording)
    name_recording(status);
  control->exit_status = (uint32_t)(status == 0 && streams_lost_output() ? FAILURE : status) + 1;
  control->exited = true;
}

/* Runs until the program, and whatever it left running with its streams, has ended. */
static void relay(pid_t pid) {
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  struct pollfd watched[STREAMS + 1], *ending = &watched[STREAMS];
  *ending = (struct pollfd){signalfd(-1, &child, SFD_NONBLOCK), POLLIN, 0};
  while (streams_watch(watched) || !control->exited) {
    if (poll(watched, STREAMS + 1, ending->fd < 0 ? POLL_MILLIS : -1) < 0)
      continue;
    struct signalfd_siginfo unused;
    bool may_have_ended = ending->fd < 0 || (ending->revents && read(ending->fd, &unused, sizeof unused) > 0);
    int wait_status;
    bool ended = may_have_ended && waitpid(pid, &wait_status, WNOHANG) == pid;
    if (ended || watched[0].revents || watched[1].revents)
      streams_relay_round();
    if (ended)
      record_end(pid, wait_status);
    if (control->relay_rounds % 1024 == 0)
      pause_if_unwatched();
  }
  writer_trim();
}

static void note_signal(int number) {
  control->relay_signalled_nanos[number] = system_nanos(CLOCK_MONOTONIC);
}

static void absorb_fault(int number, siginfo_t *fault, void *context) {
  (void)context;
  if (fault->si_code > 0 && !writer_absorb_fault(fault->si_addr))
    signal(number, SIG_DFL);
}

static void handle(int number, struct sigaction action) {
  signal(number, SIG_IGN); /* Drops one that came before the program was there to get it too. */
  sigaction(number, &action, NULL);
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, number);
  sigprocmask(SIG_UNBLOCK, &one, NULL);
}

/* The times tell Offscope which of its own signals went to the whole job. */
static void handle_signals(void) {
  for (size_t i = 0; i < JOB_SIGNAL_COUNT; i++)
    handle(JOB_SIGNALS[i], (struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART});
  handle(SIGBUS, (struct sigaction){.sa_sigaction = absorb_fault, .sa_flags = SA_SIGINFO | SA_RESTART});
}

static bool open_recording(void) {
  int descriptor = move_high(open(control->staged_recording, O_RDWR | O_CLOEXEC), true);
  if (control->private_recording)
    unlink(control->staged_recording);
  snprintf(control->recording_handle, sizeof control->recording_handle, "/proc/%d/fd/%d", getpid(), descriptor);
  control->recording_descriptor = (uint32_t)descriptor;
  control->recording_inode = inode_of(descriptor);
  return descriptor >= 0 && names_note_rank(descriptor) &&
         writer_open(descriptor, control->recording_handle, &control->recording_lost);
}

static void leave_streams(int last) {
  int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (int descriptor = STDIN_FILENO; descriptor <= last; descriptor++)
    dup2(nothing, descriptor);
  close(nothing);
}

int main(int count, char **words) {
  int separator = 5;
  while (separator < count && strcmp(words[separator], "--") != 0)
    separator++;
  control_descriptor = separator + 1 < count ? move_high(open(words[1], O_RDWR | O_CLOEXEC), true) : -1;
  control = mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, control_descriptor, 0);
  if (control == MAP_FAILED || control->layout_version != CONTROL_VERSION) {
    complain("offscope-relay is started by Offscope itself; see 'offscope record --help'.");
    return FAILURE;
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
    return FAILURE;
  }
  program_close_leaked_descriptors(control);
  if (control->shares_streams != SHARES_ALL)
    leave_streams(control->shares_streams == SHARES_OUTPUT ? STDIN_FILENO : STDERR_FILENO);
  struct launch_request request = {words[2], words[3], &words[5], &words[separator + 1]};
  pid_t pid = program_start(&request, control, control_descriptor, words[4]);
  if (pid < 0)
    return FAILURE;
  handle_signals();
  close(STDIN_FILENO); /* Whoever feeds the program should see when it stops reading. */
  relay(pid);
  return 0;
}
