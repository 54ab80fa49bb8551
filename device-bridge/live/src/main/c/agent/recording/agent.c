#include "recording/agent.h"

#include "common/writer.h"
#include "protocol/driver.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct agent agent;

static lock describing;
static _Atomic uint32_t process_id;
static uint32_t parent_id;
static _Atomic unsigned announced_layers;

bool agent_is_wanted(void) {
  const char *recording = getenv(RECORDING_VARIABLE);
  return getenv(SESSION_VARIABLE) || (recording && *recording);
}

bool agent_has_virtual_device(void) {
  static _Atomic int chosen = -1;
  if (chosen < 0)
    chosen = *(getenv(SIMULATED_VARIABLE) ?: "") != '\0';
  return chosen;
}

static size_t read_command(char *words, size_t room) {
  int descriptor = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  ssize_t size = read(descriptor, words, room);
  close(descriptor);
  return size > 0 ? (size_t)size - (words[size - 1] == '\0') : 0;
}

uint32_t agent_process(void) {
  if (!process_id && lock_take(&describing)) {
    if (!process_id) {
      static char directory[PATH_MAX], command[64 << 10];
      struct run run = {getpid(), launcher_rank(), getcwd(directory, sizeof directory), command,
                        read_command(command, sizeof command)};
      uint32_t id = writer_new_id();
      unsigned flags = (agent.attached_late ? PROCESS_ATTACHED_LATE : 0) |
                       (agent_has_virtual_device() ? PROCESS_VIRTUAL_DEVICE : 0) |
                       (agent.compares_contents ? PROCESS_CONTENTS : 0);
      record_process(id, parent_id, flags, &run);
      process_id = id;
    }
    lock_release(&describing);
  }
  return process_id;
}

bool agent_is_described(void) {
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
void agent_after_fork(void) {
  parent_id = process_id ? process_id : parent_id;
  process_id = 0;
  lock_release(&describing);
}
