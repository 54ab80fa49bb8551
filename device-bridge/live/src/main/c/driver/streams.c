/* The CUDA driver's streams, events and callbacks. */
#include "driver/connection.h"
#include "driver/queue.h"

#include <stdlib.h>

struct event {
  _Atomic uint64_t ticket, nanos; /* 0 nanos until it is first reached. */
};

struct step {
  struct work work;
  struct event *event;
  void (*function)(void *);
  void (*callback)(struct stream *, int, void *);
  struct stream *stream;
  void *data;
};

static int add(struct stream *stream, struct step step) {
  struct step *copy = malloc(sizeof *copy);
  if (copy)
    *copy = step;
  return queue_add(stream, (struct work *)copy);
}

static int query(uint64_t ticket) {
  return queue_is_done(ticket) ? queue_synchronize(ticket) : NOT_READY;
}

EXPORT int cuStreamCreate(struct stream **created) {
  *created = calloc(1, sizeof **created);
  return *created ? SUCCESS : OUT_OF_MEMORY;
}
SAME_AS(cuStreamCreate, cuStreamCreateWithPriority)

EXPORT int cuStreamDestroy_v2(struct stream *stream) {
  free(stream);
  return SUCCESS;
}
SAME_AS(cuStreamDestroy_v2, cuStreamDestroy)

EXPORT int cuStreamQuery(struct stream *stream) { return query(queue_ticket(stream)); }
EXPORT int cuStreamSynchronize(struct stream *stream) { return queue_synchronize(queue_ticket(stream)); }
EXPORT int cuCtxSynchronize(void) { return cuStreamSynchronize(NULL); }

/* The queue keeps the order already. The stream only has to stay busy for as long. */
EXPORT int cuStreamWaitEvent(struct stream *stream, struct event *event) {
  if (queue_ticket(stream) < event->ticket)
    stream->ticket = event->ticket;
  return SUCCESS;
}

static int call_function(struct work *work) {
  struct step *step = (struct step *)work;
  if (step->callback)
    step->callback(step->stream, queue_fault(), step->data);
  else
    step->function(step->data);
  return SUCCESS;
}

EXPORT int cuLaunchHostFunc(struct stream *stream, void (*function)(void *), void *data) {
  return add(stream, (struct step){.work.perform = call_function, .function = function, .data = data});
}

EXPORT int cuStreamAddCallback(struct stream *stream, void (*callback)(struct stream *, int, void *), void *data) {
  return add(stream, (struct step){.work.perform = call_function, .callback = callback, .stream = stream, .data = data});
}

EXPORT int cuEventCreate(struct event **created) {
  *created = calloc(1, sizeof **created);
  return *created ? SUCCESS : OUT_OF_MEMORY;
}

EXPORT int cuEventDestroy_v2(struct event *event) {
  if (!queue_is_done(event->ticket))
    return cuLaunchHostFunc(NULL, free, event);
  free(event);
  return SUCCESS;
}
SAME_AS(cuEventDestroy_v2, cuEventDestroy)

static int reach(struct work *work) {
  ((struct step *)work)->event->nanos = system_nanos(CLOCK_MONOTONIC);
  return SUCCESS;
}

EXPORT int cuEventRecord(struct event *event, struct stream *stream) {
  struct step step = {.work.perform = reach, .event = event};
  if (queue_is_done(queue_ticket(stream)) && queue_is_done(event->ticket))
    return reach(&step.work);
  int status = add(stream, step);
  event->ticket = queue_ticket(stream);
  return status;
}

EXPORT int cuEventQuery(struct event *event) { return query(event->ticket); }
EXPORT int cuEventSynchronize(struct event *event) { return queue_synchronize(event->ticket); }

/* It is the time that the simulation took. */
EXPORT int cuEventElapsedTime(float *millis, struct event *start, struct event *end) {
  if (!queue_is_done(start->ticket) || !queue_is_done(end->ticket))
    return NOT_READY;
  *millis = (float)(int64_t)(end->nanos - start->nanos) / 1e6f;
  return start->nanos && end->nanos ? SUCCESS : INVALID_HANDLE;
}
