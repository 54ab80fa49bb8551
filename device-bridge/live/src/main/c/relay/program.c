#include "relay/program.h"

#include "common/names.h"
#include "common/records.h"
#include "common/writer.h"
#include "relay/streams.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

void program_refuse(struct control *control, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(control->recording, sizeof control->recording, format, arguments);
  va_end(arguments);
  control->start = START_FAILED;
}

static bool ends_with(const char *text, const char *suffix) {
  size_t length = strlen(text), suffix_length = strlen(suffix);
  return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

static bool is_leaked(const char *target) {
  return ends_with(target, ".jar") || ends_with(target, "/lib/modules") || strstr(target, "/.offscope-") ||
         ends_with(target, "random");
}

void program_close_leaked_descriptors(const struct control *control) {
  DIR *folder = opendir("/proc/self/fd");
  for (struct dirent *entry; folder && (entry = readdir(folder));) {
    const char *name = entry->d_name;
    int descriptor = (int)parse_decimal(&name);
    char target[PATH_MAX] = "";
    bool is_ours = descriptor <= STDERR_FILENO || fcntl(descriptor, F_GETFD) & FD_CLOEXEC;
    if (is_ours || readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1) < 0)
      continue;
    if (!control->shares_streams || is_leaked(target) || strstr(target, CONTROL_LABEL) ||
        inode_of(descriptor) == control->recording_inode)
      close(descriptor);
  }
  if (folder)
    closedir(folder);
}

static void prepend(const char *variable, const char *item) {
  const char *rest = getenv(variable) ?: "";
  char *value;
  if (asprintf(&value, "%s%s%s", item, *rest ? ":" : "", rest) >= 0)
    setenv(variable, value, 1);
}

static void preload(const char *agent) {
  /* LD_PRELOAD has no way to quote a blank, but a bare name is looked up in LD_LIBRARY_PATH, which has. */
  char *name = strrchr(agent, '/');
  if (strchr(agent, ' ')) {
    prepend("LD_LIBRARY_PATH", strndup(agent, (size_t)(name - agent)));
    agent = name + 1;
  }
  prepend("LD_PRELOAD", agent);
}

static void set_environment(const struct launch_request *request, const struct control *control, int descriptor) {
  for (char **assignment = request->environment; *assignment; assignment++)
    putenv(*assignment); /* A bare name removes the variable. */
  /* Otherwise a program built with GCC's AddressSanitizer refuses to start after any preloaded library. */
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
  if (control->unrecorded)
    return;
  preload(request->agent);
  char text[32];
  snprintf(text, sizeof text, "%d:%d", getppid(), descriptor);
  setenv(SESSION_VARIABLE, text, 1);
  if (control->debug_kind_version) {
    snprintf(text, sizeof text, "%u", (unsigned)control->debug_kind);
    setenv(DEBUG_KIND_VARIABLE, text, 1);
  }
}

static void record_own_command(char **command) {
  char *words = NULL, directory[PATH_MAX];
  size_t size = 0;
  FILE *joined = open_memstream(&words, &size);
  for (char **word = command; joined && *word; word++)
    fwrite(*word, 1, strlen(*word) + (word[1] != NULL), joined);
  if (joined && fclose(joined) == 0)
    record_command(&(struct run){getpid(), launcher_rank(), getcwd(directory, sizeof directory), words, size});
}

static void explain_exec_failure(struct control *control, const char *program, int error) {
  bool exists = access(program, F_OK) == 0;
  if (error == ENOENT && exists && !strchr(program, '/'))
    program_refuse(control, "%s is not on the PATH; to run the file in this folder, write ./%s", program, program);
  else if (error == ENOENT && exists)
    program_refuse(control, "%s names an interpreter that does not exist; check its first line.", program);
  else if (error == ENOENT)
    program_refuse(control, "%s: no such program; check the path.", program);
  else
    program_refuse(control, "%s cannot be run (%s); check that it is an executable file.", program, strerror(error));
}

/* Undoes what the JVM did to the limit on open files and to the signals. */
static void restore_inheritance(const struct control *control) {
  struct rlimit files;
  if (control->open_files && getrlimit(RLIMIT_NOFILE, &files) == 0) {
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){control->open_files, files.rlim_max});
    /* glibc's sigaction refuses its own two signals, which posix_spawn leaves ignored. The kernel's struct starts with
     * the handler. */
    for (int number = 1; number <= 64; number++) {
      sighandler_t action[4] = {control->ignored_signals >> (number - 1) & 1 ? SIG_IGN : SIG_DFL};
      syscall(SYS_rt_sigaction, number, action, NULL, sizeof control->ignored_signals);
    }
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
}

/* In the child; returns only if the program could not be started. */
static void become_program(const struct launch_request *request, struct control *control, int control_descriptor,
                           const char *pattern) {
  set_environment(request, control, control_descriptor);
  if (*pattern && !names_expand(pattern, getpid(), control->recording)) {
    program_refuse(control, "%s cannot be created (%s); name a file in a writable folder.", pattern, strerror(errno));
    return;
  }
  if (chdir(request->directory) != 0) {
    program_refuse(control, "%s cannot be the working folder (%s); check the path.", request->directory,
                   strerror(errno));
    return;
  }
  record_own_command(request->command);
  control->program_pid = (uint32_t)getpid();
  /* The program inherits both files, but not a lock on the recording, which would keep it from being trimmed. */
  fcntl(control_descriptor, F_SETFD, control->unrecorded ? FD_CLOEXEC : 0);
  flock((int)control->recording_descriptor, LOCK_UN);
  fcntl((int)control->recording_descriptor, F_SETFD, control->unrecorded ? FD_CLOEXEC : 0);
  restore_inheritance(control);
  execvp(request->command[0], request->command);
  explain_exec_failure(control, request->command[0], errno);
}

pid_t program_start(const struct launch_request *request, struct control *control, int control_descriptor,
                    const char *recording_pattern) {
  int executed[2];
  pid_t pid = streams_open(control) && pipe2(executed, O_CLOEXEC) == 0 ? fork() : -1;
  if (pid < 0) {
    program_refuse(control, "%s could not be started (%s).", request->command[0], strerror(errno));
    return -1;
  }
  if (pid == 0) {
    writer_after_fork();
    streams_enter_program();
    become_program(request, control, control_descriptor, recording_pattern);
    _exit(127);
  }
  streams_enter_relay();
  close(executed[1]);
  /* The pipe closes when the child has either executed the program or given up. */
  char unused;
  while (read(executed[0], &unused, 1) < 0 && errno == EINTR) {
  }
  close(executed[0]);
  if (control->start == START_FAILED) {
    waitpid(pid, NULL, 0);
    return -1;
  }
  control->start = START_DONE;
  return pid;
}
