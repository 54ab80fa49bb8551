#include "driver/connection.h"

#include "driver/host_memory.h"
#include "driver/output.h"
#include "host/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

/* A short answer comes sooner than the scheduler would wake this thread. */
#define SPIN_NANOS 60000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int descriptor = -1;
static _Atomic pid_t owner;
/* From the agent, which appends to the recording once earlier output is in it. */
static void (*record)(const void *bytes, size_t size);
static uint64_t (*describe_caller)(void);

static bool send_message(const struct message *header, const void *payload) {
  struct iovec parts[] = {{(void *)header, sizeof *header}, {(void *)payload, header->payload_bytes}};
  while (parts[0].iov_len + parts[1].iov_len > 0) {
    /* A payload may be memory that the program has freed, for which its AddressSanitizer would abort in sendmsg. */
    ssize_t sent = syscall(SYS_sendmsg, descriptor, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      return false;
    for (struct iovec *part = parts; sent > 0; part++) {
      size_t done = (size_t)sent < part->iov_len ? (size_t)sent : part->iov_len;
      *part = (struct iovec){(char *)part->iov_base + done, part->iov_len - done};
      sent -= (ssize_t)done;
    }
  }
  return true;
}

static ssize_t receive_some(void *bytes, size_t room) {
  for (uint64_t end = system_nanos(CLOCK_MONOTONIC) + SPIN_NANOS; system_nanos(CLOCK_MONOTONIC) < end; sched_yield()) {
    ssize_t received = recv(descriptor, bytes, room, MSG_DONTWAIT);
    if (received >= 0 || errno != EAGAIN)
      return received;
  }
  return recv(descriptor, bytes, room, 0);
}

/* Small messages come several at a time, through a buffer. */
static bool receive_all(void *bytes, size_t size) {
  static char buffer[16 << 10];
  static size_t start, end;
  for (size_t done = 0; done < size;) {
    size_t wanted = size - done;
    if (start < end) {
      size_t taken = end - start < wanted ? end - start : wanted;
      memcpy((char *)bytes + done, buffer + start, taken);
      start += taken;
      done += taken;
      continue;
    }
    bool direct = wanted >= sizeof buffer;
    ssize_t received = direct ? receive_some((char *)bytes + done, wanted) : receive_some(buffer, sizeof buffer);
    if (received == 0 || (received < 0 && errno != EINTR))
      return false;
    start = 0;
    end = received > 0 && !direct ? (size_t)received : 0;
    done += received > 0 && direct ? (size_t)received : 0;
  }
  return true;
}

static bool serve(const struct message *header, const char *payload) {
  struct message acknowledgement = {.type = DRIVER_ACKNOWLEDGE};
  char *address = (char *)(uintptr_t)header->first;
  switch (header->type) {
  case ANSWER_OUTPUT:
    output_print(payload, header->payload_bytes);
    return true;
  case ANSWER_COMPLAINT:
    complain("%.*s", (int)header->payload_bytes, payload);
    return true;
  case ANSWER_READ_HOST:
    acknowledgement.payload_bytes = host_memory_readable(address, header->second);
    return send_message(&acknowledgement, address);
  case ANSWER_MERGE_HOST:
    host_memory_merge(address, payload, payload + header->payload_bytes / 2, header->payload_bytes / 2);
    return true;
  case ANSWER_HOST_STACK: {
    void *addresses[256];
    acknowledgement.payload_bytes = (size_t)backtrace(addresses, sizeof addresses / sizeof *addresses) * sizeof *addresses;
    return send_message(&acknowledgement, addresses);
  }
  default:
    if (record)
      record(payload, header->payload_bytes);
    return header->type != ANSWER_CATCH_UP || send_message(&acknowledgement, NULL);
  }
}

static bool receive_and_serve(const struct message *header) {
  char *payload = malloc(header->payload_bytes + 1);
  bool served = payload && receive_all(payload, header->payload_bytes) && serve(header, payload);
  free(payload);
  return served;
}

/* Offscope cannot remove its folder when it is killed, so the first program to notice does. */
static void remove_folder(void) {
  static const char *const names[] = {DEVICE_SOCKET, "libcuda.so", "libcuda.so.1", "libhsa-runtime64.so", "libhsa-runtime64.so.1",
                                      "libamdhip64.so", "libamdhip64.so.5", "libamdhip64.so.6", "libamdhip64.so.7", ""};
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

void *connection_find_in_agent(const char *name) {
  return loader_dlsym()(RTLD_DEFAULT, name);
}

int connection_open(void) {
  pthread_mutex_lock(&lock);
  if (!owner) {
    owner = getpid();
    /* Offscope begins to listen just after it has started the program. */
    const char *folder = getenv(DEVICE_VARIABLE);
    for (int tries = 0; folder && (descriptor = connect_to_device()) < 0; tries++) {
      if (tries == 10000 || access(folder, F_OK) != 0) {
        remove_folder();
        break;
      }
      usleep(1000);
    }
    record = connection_find_in_agent("offscope_record_device");
    describe_caller = connection_find_in_agent("offscope_describe_caller");
  }
  pthread_mutex_unlock(&lock);
  return descriptor >= 0 ? SUCCESS : NO_DEVICE;
}

static bool exchange(struct call *call, struct message *header) {
  if (!send_message(header, call->sent))
    return false;
  while (receive_all(header, sizeof *header)) {
    if (header->type == ANSWER_RESULT)
      return header->payload_bytes <= call->received_bytes && receive_all(call->received, header->payload_bytes);
    if (!receive_and_serve(header))
      return false;
  }
  return false;
}

bool connection_is_own(void) {
  return owner == getpid();
}

uint64_t connection_describe_caller(void) {
  return (describe_caller ? describe_caller() : 0) | (host_memory_is_unified() ? CALLER_UNIFIED_MEMORY : 0);
}

int connection_call(struct call *call) {
  if (!connection_is_own())
    return INVALID_CONTEXT;
  struct message header = {call->request, 0, call->first, call->second, call->sent_bytes};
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

int connection_ask(struct call call, uint64_t *first, uint64_t *second) {
  int status = connection_call(&call);
  if (status == SUCCESS && first)
    *first = call.first;
  if (status == SUCCESS && second)
    *second = call.second;
  return status;
}
