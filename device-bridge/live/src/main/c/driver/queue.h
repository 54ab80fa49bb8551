/* The work that the device has yet to do. All streams share one queue, which a thread of the driver works through. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* It is the start of a block from malloc, which the queue frees. Any result but SUCCESS is the device's fault. */
struct work {
  struct work *next;
  int (*perform)(struct work *);
};

/* A ticket stands for all work that was added before it was given. A stream keeps its latest. */
struct stream {
  _Atomic uint64_t ticket;
};

/* `work` is null where there was no room for it. The stream may be one of the default ones. */
int queue_add(struct stream *stream, struct work *work);

uint64_t queue_ticket(const struct stream *stream);
bool queue_is_done(uint64_t ticket);

/* Waits, and tells nothing of a fault. */
void queue_await(uint64_t ticket);

/* Waits, and returns the device's fault. */
int queue_synchronize(uint64_t ticket);

/* A fault is for good. The first is kept. */
void queue_fail(int status);
int queue_fault(void);

/* The fault, once a synchronisation has returned it. */
int queue_known_fault(void);
