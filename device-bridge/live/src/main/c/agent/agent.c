#include "agent.h"

#include "../common/writer.h"
#include "channel.h"
#include "clock.h"
#include "contents.h"
#include "events.h"
#include "output.h"
#include "registry.h"
#include "virtual_device.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct agent agent;

static lock starting;
static _Atomic bool start_tried;
static _Atomic uint32_t process_id;
static uint32_t parent_id;
static unsigned process_flags;
static _Atomic unsigned announced_layers;

bool agent_is_wanted(void) {
  const char *recording = getenv(RECORDING_VARIABLE);
  return getenv(SESSION_VARIABLE) || (recording && *recording);
}

static size_t read_command(char *words, size_t room) {
  int descriptor = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  ssize_t size = read(descriptor, words, room);
  close(descriptor);
  return size > 0 ? (size_t)size - (words[size - 1] == '\0') : 0;
}

uint32_t agent_process(void) {
  if (!process_id && lock_take(&starting)) {
    if (!process_id) {
      static char directory[PATH_MAX], command[64 << 10];
      struct run run = {getpid(), launcher_rank(), getcwd(directory, sizeof directory), command,
                        read_command(command, sizeof command)};
      uint32_t id = writer_new_id();
      record_process(id, parent_id, process_flags | (virtual_device_chosen() ? PROCESS_VIRTUAL_DEVICE : 0), &run);
      process_id = id;
    }
    lock_release(&starting);
  }
  return process_id;
}

RARE static void announce(enum layer layer) {
  unsigned bit = 1u << layer;
  if (atomic_fetch_or(&announced_layers, bit) & bit)
    return;
  record_layer(agent_process(), layer);
  if (layer == LAYER_SILENT)
    agent.control->silent = true;
}

void agent_announce_layer(enum layer layer) {
  if (!(announced_layers & 1u << layer))
    announce(layer);
}

/* A child that never offloads, as most do not, leaves nothing in the recording. */
static void after_fork(void) {
  parent_id = process_id ? process_id : parent_id;
  process_id = 0;
  lock_release(&starting);
  writer_after_fork();
  registry_after_fork();
  events_after_fork();
  contents_after_fork();
}

static void at_exit(int status, void *unused) {
  (void)unused;
  if (!process_id)
    return;
  bool is_program = agent.control->program_pid == (uint32_t)getpid();
  /* The relay knows better how its own child ends: a destructor may still crash. */
  if (!is_program || !agent.control->relay_pid) {
    record_exit(getpid(), status & 0xff);
    if (is_program)
      agent.control->exit_status = (uint32_t)(status & 0xff) + 1;
  }
}

__attribute__((destructor)) static void at_unload(void) {
  if (process_id && !agent.control->relay_pid)
    writer_trim();
}

static void begin(struct control *control) {
  pthread_atfork(NULL, NULL, after_fork);
  on_exit(at_exit, NULL);
  clock_start();
  contents_start();
  output_start(control);
  control->offloaded = true;
  agent.control = control;
}

bool agent_start_once(void) {
  if (!start_tried && lock_take(&starting)) {
    int saved_errno = errno;
    if (!start_tried && agent_is_wanted()) {
      const char *session = getenv(SESSION_VARIABLE), *name = getenv(RECORDING_VARIABLE);
      struct control *control = session ? channel_join(session) : channel_create(name);
      if (control)
        begin(control);
      else if (session)
        complain("process %d cannot reach its recording, and runs on unrecorded.", getpid());
      else
        complain("cannot record to %s (%s); the program runs on unrecorded.", name, strerror(errno));
    }
    start_tried = true;
    errno = saved_errno;
    lock_release(&starting);
  }
  return agent.control != NULL;
}

int agent_start_late(const char *recording_path) {
  if (!lock_take(&starting))
    return EBUSY;
  int error = 0;
  if (!agent.control) {
    struct control *control = channel_create(recording_path);
    process_flags = PROCESS_ATTACHED_LATE;
    error = control ? 0 : errno;
    if (control)
      begin(control);
  }
  lock_release(&starting);
  if (!error)
    agent_process();
  return error;
}
