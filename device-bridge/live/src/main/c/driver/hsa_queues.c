/* HSA's signals and queues. A packet is done when the store to its doorbell returns. */
#include "driver/hsa.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define EXCEPTION 0x1016

enum condition { EQUAL, UNEQUAL, LESS };

typedef bool handler(int64_t value, void *data);
typedef void complaint(int status, struct hsa_queue *queue, void *data);

struct signal {
  _Atomic int64_t value;
  struct queue *rung; /* Null unless it is a doorbell. */
  handler *waiting;   /* It is called when the value meets the condition. */
  enum condition condition;
  int64_t compared;
  void *data;
};

struct queue {
  struct hsa_queue public;
  struct signal doorbell;
  _Atomic uint64_t written, read;
  complaint *on_error;
  void *data;
};

struct memory_fault {
  uint64_t type, agent, address;
  uint32_t reasons;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int (*on_fault)(const struct memory_fault *, void *);
static void *fault_data;

static bool meets(int64_t value, enum condition condition, int64_t compared) {
  return condition == EQUAL ? value == compared : condition == UNEQUAL ? value != compared : (value < compared) == (condition == LESS);
}

/* With the lock, which it gives up. Whoever waits for the signal may then destroy it. */
static void announce(struct signal *signal) {
  struct signal seen = *signal;
  bool is_due = seen.waiting && meets(seen.value, seen.condition, seen.compared);
  signal->waiting = is_due ? NULL : seen.waiting;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&lock);
  if (is_due)
    seen.waiting(seen.value, seen.data);
}

EXPORT int hsa_signal_create(int64_t value, uint32_t count, const uint64_t *agents, struct signal **made) {
  (void)count, (void)agents;
  if ((*made = calloc(1, sizeof **made)))
    (*made)->value = value;
  return *made ? HSA_SUCCESS : HSA_OUT_OF_RESOURCES;
}

EXPORT int hsa_amd_signal_create(int64_t value, uint32_t count, const uint64_t *agents, uint64_t attributes, struct signal **made) {
  (void)attributes;
  return hsa_signal_create(value, count, agents, made);
}

EXPORT int hsa_signal_destroy(struct signal *signal) {
  free(signal);
  return HSA_SUCCESS;
}

EXPORT int64_t hsa_signal_load_scacquire(const struct signal *signal) {
  return signal->value;
}

EXPORT void hsa_signal_subtract_screlease(struct signal *signal, int64_t value) {
  pthread_mutex_lock(&lock);
  signal->value -= value;
  announce(signal);
}

/* A wait with a limit may end at any time, and this one ends at once. */
EXPORT int64_t hsa_signal_wait_scacquire(const struct signal *signal, enum condition condition, int64_t compared, uint64_t limit) {
  pthread_mutex_lock(&lock);
  while (!meets(signal->value, condition, compared) && limit == UINT64_MAX)
    pthread_cond_wait(&changed, &lock);
  int64_t value = signal->value;
  pthread_mutex_unlock(&lock);
  return value;
}

EXPORT int hsa_amd_signal_async_handler(struct signal *signal, enum condition condition, int64_t compared, handler *call, void *data) {
  pthread_mutex_lock(&lock);
  *signal = (struct signal){signal->value, NULL, call, condition, compared, data};
  announce(signal);
  return HSA_SUCCESS;
}

void signals_await(const uint64_t *signals, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (signals[i])
      hsa_signal_wait_scacquire((void *)(uintptr_t)signals[i], EQUAL, 0, UINT64_MAX);
}

void signal_complete(uint64_t signal) {
  if (signal)
    hsa_signal_subtract_screlease((void *)(uintptr_t)signal, 1);
}

EXPORT int hsa_amd_register_system_event_handler(int (*call)(const struct memory_fault *, void *), void *data) {
  on_fault = call;
  fault_data = data;
  return HSA_SUCCESS;
}

/* As ROCm does, it tells the runtime, and ends the program if that has not. */
_Noreturn static void fail(struct queue *queue, int status, uint64_t address) {
  if (status == ILLEGAL_ADDRESS && on_fault)
    on_fault(&(struct memory_fault){0, AGENT_GPU, address, 1}, fault_data);
  else if (queue->on_error)
    queue->on_error(status == CONNECTION_LOST ? HSA_OUT_OF_RESOURCES : EXCEPTION, &queue->public, queue->data);
  abort();
}

static void perform(struct queue *queue, const struct dispatch_packet *packet) {
  if (packet->type == PACKET_BARRIER_AND) {
    signals_await((const uint64_t *)packet + 1, 5);
  } else {
    const struct kernel *kernel = packet->type == PACKET_DISPATCH ? executable_kernel_at(packet->kernel_object) : NULL;
    uint64_t address = 0;
    int status = kernel ? dispatch_run(kernel, packet, 0, &address) : INVALID_VALUE;
    if (status != SUCCESS)
      fail(queue, status, address);
  }
  uint64_t signal = packet->signal;
  queue->read++;
  signal_complete(signal);
}

EXPORT void hsa_signal_store_relaxed(struct signal *signal, int64_t value) {
  if (signal->rung) {
    perform(signal->rung, &signal->rung->public.ring[(uint64_t)value % signal->rung->public.size]);
    return;
  }
  pthread_mutex_lock(&lock);
  signal->value = value;
  announce(signal);
}
SAME_AS(hsa_signal_store_relaxed, hsa_signal_store_screlease)

EXPORT int hsa_queue_create(uint64_t agent, uint32_t size, uint32_t type, complaint *on_error, void *data, uint32_t private_bytes,
                            uint32_t group_bytes, struct queue **made) {
  (void)agent, (void)private_bytes, (void)group_bytes;
  struct queue *queue = calloc(1, sizeof *queue + size * sizeof(struct dispatch_packet));
  if (!queue)
    return HSA_OUT_OF_RESOURCES;
  *queue = (struct queue){{type, 1, (void *)(queue + 1), (uintptr_t)&queue->doorbell, size, 0, 0}, {.rung = queue}, 0, 0, on_error, data};
  *made = queue;
  return HSA_SUCCESS;
}

EXPORT int hsa_queue_destroy(struct queue *queue) {
  free(queue);
  return HSA_SUCCESS;
}

EXPORT uint64_t hsa_queue_add_write_index_relaxed(struct queue *queue, uint64_t count) {
  return atomic_fetch_add(&queue->written, count);
}

EXPORT uint64_t hsa_queue_load_read_index_scacquire(const struct queue *queue) {
  return queue->read;
}
