/* The socket to the virtual device in Offscope. */
#pragma once

#include "common/system.h"
#include "protocol/driver.h"

/* Callers may pass more arguments than the original takes, which C's calling conventions allow. */
#define SAME_AS(original, name) EXPORT extern __typeof__(original) name __attribute__((alias(#original)));

/* A request, whose two numbers are replaced by the answer's. */
struct call {
  enum driver_request request;
  uint64_t first, second;
  const void *sent;
  size_t sent_bytes;
  void *received;
  size_t received_bytes; /* The room at first, and then what came. */
};

/* Connects, if this process has not yet. */
int connection_open(void);

/* As with a real driver, a forked child cannot use its parent's device. */
bool connection_is_own(void);

/* Waits for the answer, and meanwhile serves the device: its output, its records and its use of this process's memory. */
int connection_call(struct call *call);

/* As connection_call, for an answer's numbers. Either pointer may be null. */
int connection_ask(struct call call, uint64_t *first, uint64_t *second);

/* A symbol of the agent, or null without one. */
void *connection_find_in_agent(const char *name);

/* The calling thread, as a launch's second number describes it. */
uint64_t connection_describe_caller(void);
