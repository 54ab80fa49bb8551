#include "driver/queue.h"

#include "driver/connection.h"
#include "driver/output.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Besides null, the legacy stream and the thread's own have small numbers for handles. */
#define LAST_DEFAULT_STREAM 2

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t added = PTHREAD_COND_INITIALIZER, finished = PTHREAD_COND_INITIALIZER;
static struct work *first, **end = &first;
static _Atomic uint64_t added_count, finished_count;
static bool has_worker, is_busy;
static _Atomic int fault, known_fault;

/* With the lock, which it lets go of meanwhile. */
static void perform_first(void) {
  struct work *work = first;
  first = work->next;
  end = first ? end : &first;
  is_busy = true;
  pthread_mutex_unlock(&lock);
  queue_fail(work->perform(work));
  free(work);
  pthread_mutex_lock(&lock);
  is_busy = false;
  finished_count++;
  pthread_cond_broadcast(&finished);
}

static void *work_for_ever(void *unused) {
  output_defer_in_this_thread();
  pthread_mutex_lock(&lock);
  while (true) {
    if (first && !is_busy)
      perform_first();
    else
      pthread_cond_wait(&added, &lock);
  }
  return unused;
}

/* The program's signals are for its own threads. */
static bool start_worker(void) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  pthread_t worker;
  bool started = pthread_create(&worker, NULL, work_for_ever, NULL) == 0;
  sigprocmask(SIG_SETMASK, &before, NULL);
  return started;
}

int queue_add(struct stream *stream, struct work *work) {
  if (!work || !connection_is_own()) {
    free(work);
    return connection_is_own() ? OUT_OF_MEMORY : INVALID_CONTEXT;
  }
  pthread_mutex_lock(&lock);
  work->next = NULL;
  *end = work;
  end = &work->next;
  uint64_t ticket = ++added_count;
  if ((uintptr_t)stream > LAST_DEFAULT_STREAM)
    stream->ticket = ticket;
  bool is_looked_after = has_worker = has_worker || start_worker();
  pthread_mutex_unlock(&lock);
  pthread_cond_signal(&added);
  if (!is_looked_after)
    queue_await(ticket);
  return SUCCESS;
}

uint64_t queue_ticket(const struct stream *stream) {
  return (uintptr_t)stream > LAST_DEFAULT_STREAM ? stream->ticket : added_count;
}

bool queue_is_done(uint64_t ticket) {
  return finished_count >= ticket;
}

/* Whoever would wait anyway does the work itself, which is quicker than handing it over. */
void queue_await(uint64_t ticket) {
  if (!queue_is_done(ticket) && connection_is_own()) {
    pthread_mutex_lock(&lock);
    while (!queue_is_done(ticket)) {
      if (is_busy)
        pthread_cond_wait(&finished, &lock);
      else
        perform_first();
    }
    if (first)
      pthread_cond_signal(&added);
    pthread_mutex_unlock(&lock);
  }
  output_flush();
}

int queue_synchronize(uint64_t ticket) {
  queue_await(ticket);
  return queue_is_done(ticket) ? (known_fault = fault) : INVALID_CONTEXT;
}

void queue_fail(int status) {
  atomic_compare_exchange_strong(&fault, &(int){SUCCESS}, status);
}

int queue_fault(void) {
  return fault;
}

int queue_known_fault(void) {
  return known_fault;
}
