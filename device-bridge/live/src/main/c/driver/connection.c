#include "driver/connection.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int descriptor = -1;
static pid_t owner;
/* From the agent, which appends to the recording once earlier output is in it. */
static void (*record)(const void *bytes, size_t size);
static uint64_t (*describe_caller)(void);

static bool send_all(const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t sent = send(descriptor, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      return false;
    done += sent > 0 ? (size_t)sent : 0;
  }
  return true;
}

static bool receive_all(void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t received = recv(descriptor, (char *)bytes + done, size - done, 0);
    if (received == 0 || (received < 0 && errno != EINTR))
      return false;
    done += received > 0 ? (size_t)received : 0;
  }
  return true;
}

static bool pass_on(const struct message *header) {
  char *bytes = malloc(header->payload_bytes + 1);
  bool received = bytes && receive_all(bytes, header->payload_bytes);
  if (received && header->type == ANSWER_OUTPUT) {
    fwrite(bytes, 1, header->payload_bytes, stdout);
    fflush(stdout);
  } else if (received && record) {
    record(bytes, header->payload_bytes);
  }
  free(bytes);
  struct message acknowledgement = {.type = DRIVER_ACKNOWLEDGE};
  return received && (header->type != ANSWER_CATCH_UP || send_all(&acknowledgement, sizeof acknowledgement));
}

/* Offscope cannot remove its folder when it is killed, so the first program to notice does. */
static void remove_folder(void) {
  static const char *const names[] = {DEVICE_SOCKET, "libcuda.so", "libcuda.so.1", ""};
  const char *folder = getenv(DEVICE_VARIABLE);
  char path[256];
  for (size_t i = 0; folder && i < sizeof names / sizeof *names; i++)
    if (snprintf(path, sizeof path, "%s/%s", folder, names[i]) < (int)sizeof path)
      remove(path);
}

static int connect_to_device(void) {
  const char *folder = getenv(DEVICE_VARIABLE);
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (!folder ||
      snprintf(address.sun_path, sizeof address.sun_path, "%s/" DEVICE_SOCKET, folder) >= (int)sizeof address.sun_path)
    return -1;
  int opened = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (opened >= 0 && connect(opened, (const struct sockaddr *)&address, sizeof address) != 0) {
    close(opened);
    return -1;
  }
  return opened;
}

int connection_open(void) {
  pthread_mutex_lock(&lock);
  if (!owner) {
    owner = getpid();
    /* Offscope begins to listen just after it has started the program. */
    const char *folder = getenv(DEVICE_VARIABLE);
    for (int tries = 0; folder && (descriptor = connect_to_device()) < 0; tries++) {
      if (tries == 1000 || access(folder, F_OK) != 0) {
        remove_folder();
        break;
      }
      usleep(10000);
    }
    record = (void (*)(const void *, size_t))dlsym(RTLD_DEFAULT, "offscope_record_device");
    describe_caller = (uint64_t (*)(void))dlsym(RTLD_DEFAULT, "offscope_describe_caller");
  }
  pthread_mutex_unlock(&lock);
  return descriptor >= 0 ? SUCCESS : NO_DEVICE;
}

static bool exchange(struct call *call, struct message *header) {
  if (!send_all(header, sizeof *header) || !send_all(call->sent, call->sent_bytes))
    return false;
  while (receive_all(header, sizeof *header)) {
    if (header->type == ANSWER_RESULT)
      return header->payload_bytes <= call->received_bytes && receive_all(call->received, header->payload_bytes);
    if (!pass_on(header))
      return false;
  }
  return false;
}

int connection_call(struct call *call) {
  /* As with a real driver, a forked child cannot use its parent's device. */
  if (owner != getpid())
    return INVALID_CONTEXT;
  struct message header = {call->request, 0, call->first, call->second, call->sent_bytes};
  if (call->request == DRIVER_LAUNCH && describe_caller)
    header.second = describe_caller();
  pthread_mutex_lock(&lock);
  if (descriptor >= 0 && !exchange(call, &header)) {
    close(descriptor);
    descriptor = -1;
    /* A dying Offscope may close its listening socket a while after this one. */
    int probe;
    for (int tries = 0; (probe = connect_to_device()) >= 0 && close(probe) == 0 && tries < 20; tries++)
      usleep(100000);
    if (probe < 0)
      remove_folder();
  }
  bool lost = descriptor < 0;
  pthread_mutex_unlock(&lock);
  call->first = header.first;
  call->second = header.second;
  call->received_bytes = header.payload_bytes;
  return lost ? CONNECTION_LOST : (int)header.status;
}
