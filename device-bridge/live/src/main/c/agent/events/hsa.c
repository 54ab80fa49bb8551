#include "events/hsa.h"

#include "events/events.h"
#include "host/got.h"

#include <stdlib.h>
#include <string.h>

#define LIBRARY "libhsa-runtime64.so"

typedef uintptr_t word;

/* A queue by its doorbell, or the size of a kernel's arguments by its descriptor. The newest of a key comes first. */
struct known {
  struct known *next;
  uint64_t key;
  _Atomic word value;
};

#define BUCKETS 1024
static struct known *_Atomic queues, *_Atomic kernels[BUCKETS];

static void remember(struct known *_Atomic *list, uint64_t key, word value) {
  struct known *added = malloc(sizeof *added);
  if (!added)
    return;
  *added = (struct known){*list, key, value};
  while (!atomic_compare_exchange_weak(list, &added->next, added)) {
  }
}

static struct known *find(struct known *list, uint64_t key) {
  while (list && list->key != key)
    list = list->next;
  return list;
}

static struct known *_Atomic *bucket_of(uint64_t descriptor) {
  return &kernels[descriptor / 64 % BUCKETS];
}

static int (*real_queue_create)(word, uint32_t, uint32_t, word, word, uint32_t, uint32_t, struct hsa_queue **);
static int wrap_queue_create(word device, uint32_t size, uint32_t type, word callback, word data, uint32_t private_bytes,
                             uint32_t group_bytes, struct hsa_queue **queue) {
  int status = real_queue_create(device, size, type, callback, data, private_bytes, group_bytes, queue);
  if (status == HSA_SUCCESS)
    remember(&queues, (*queue)->doorbell, (word)*queue);
  return status;
}

static int (*real_queue_destroy)(struct hsa_queue *);
static int wrap_queue_destroy(struct hsa_queue *queue) {
  struct known *known = queue ? find(queues, queue->doorbell) : NULL;
  if (known)
    known->value = 0;
  return real_queue_destroy(queue);
}

static int (*real_executable_freeze)(word, word);
static int wrap_executable_freeze(word executable, word options) {
  agent.hsa_images++;
  return real_executable_freeze(executable, options);
}

static int (*real_executable_symbol_get_info)(word, int, void *);
static int wrap_executable_symbol_get_info(word symbol, int attribute, uint64_t *value) {
  int status = real_executable_symbol_get_info(symbol, attribute, value);
  uint32_t bytes;
  if (status == HSA_SUCCESS && attribute == SYMBOL_KERNEL_OBJECT &&
      real_executable_symbol_get_info(symbol, SYMBOL_KERNARG_BYTES, &bytes) == HSA_SUCCESS)
    remember(bucket_of(*value), *value, bytes);
  return status;
}

static void before_store(uint64_t signal, uint64_t index) {
  struct known *known = self.launch.kernel && !self.masked ? find(queues, signal) : NULL;
  const struct hsa_queue *queue = known ? (void *)known->value : NULL;
  const struct dispatch_packet *packet = queue ? &queue->ring[index % queue->size] : NULL;
  if (packet && packet->type == PACKET_DISPATCH) {
    struct known *kernel = find(*bucket_of(packet->kernel_object), packet->kernel_object);
    launch_dispatch(packet, kernel && packet->kernarg ? kernel->value : 0);
  }
}

#define WRAP_STORE(function)                                                                                           \
  static void (*real_##function)(uint64_t, uint64_t);                                                                  \
  static void wrap_##function(uint64_t signal, uint64_t value) {                                                       \
    before_store(signal, value);                                                                                       \
    real_##function(signal, value);                                                                                    \
  }

WRAP_STORE(signal_store_relaxed)
WRAP_STORE(signal_store_screlease)

#define ENTRY(function) {"hsa_" #function, wrap_##function, (void **)&real_##function}

static const struct wrapped wrapped[] = {ENTRY(queue_create),
                                         ENTRY(queue_destroy),
                                         ENTRY(executable_freeze),
                                         ENTRY(executable_symbol_get_info),
                                         ENTRY(signal_store_relaxed),
                                         ENTRY(signal_store_screlease),
                                         {0}};

bool hsa_wraps(const char *name) {
  return wrapped_named(wrapped, name)->name;
}

void *hsa_wrap(const char *name, void *function) {
  const struct wrapped *entry = wrapped_named(wrapped, name);
  if (!function || (*entry->real && *entry->real != function))
    return function;
  *entry->real = function;
  return entry->wrapper;
}

static void *replacement(const char *name) {
  return wrapped_replacement(wrapped, name);
}

void hsa_wrap_linked(const char *file_prefix) {
  if (!loader_path_of(LIBRARY))
    return;
  for (const struct wrapped *entry = wrapped; entry->name; entry++)
    hsa_wrap(entry->name, loader_find_in(LIBRARY, entry->name));
  got_replace(file_prefix, replacement);
}
