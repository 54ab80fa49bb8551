/* A lock for short sections that a forked child can reset, and that a signal handler cannot deadlock on. */
#pragma once

#include "common/system.h"

#include <sched.h>
#include <stdatomic.h>

#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

typedef _Atomic(const void *) lock;

/* Returns false if this thread has it already, as when a handler calls exit() in the middle of a record. */
static inline bool lock_take(lock *taken) {
  static THREAD_LOCAL char self;
  for (int tries = 0;; tries++) {
    const void *owner = NULL;
    if (atomic_compare_exchange_strong_explicit(taken, &owner, &self, memory_order_acquire, memory_order_relaxed))
      return true;
    if (owner == &self)
      return false;
    if (tries > 2000)
      sleep_micros(50);
    else if (tries > 100)
      sched_yield();
  }
}

static inline void lock_release(lock *taken) {
  atomic_store_explicit(taken, NULL, memory_order_release);
}
