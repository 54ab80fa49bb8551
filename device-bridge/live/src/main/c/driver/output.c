#include "driver/output.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool defers;
/* The size of a GPU's buffer. What does not fit is printed early. */
static char deferred[1 << 20];
static _Atomic size_t deferred_bytes;

void output_defer_in_this_thread(void) {
  defers = true;
}

static void print_now(const char *text, size_t bytes) {
  fwrite(deferred, 1, deferred_bytes, stdout);
  deferred_bytes = 0;
  fwrite(text, 1, bytes, stdout);
  fflush(stdout);
}

void output_print(const char *text, size_t bytes) {
  pthread_mutex_lock(&lock);
  if (defers && bytes <= sizeof deferred - deferred_bytes) {
    memcpy(deferred + deferred_bytes, text, bytes);
    deferred_bytes += bytes;
  } else {
    print_now(text, bytes);
  }
  pthread_mutex_unlock(&lock);
}

void output_flush(void) {
  if (deferred_bytes > 0)
    output_print("", 0);
}
