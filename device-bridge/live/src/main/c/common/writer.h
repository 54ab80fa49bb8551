/* Appends records to this process's one recording, through a shared mapping, so that a SIGKILL loses nothing.
 * Any number of threads and processes on one machine may append to the same file. */
#pragma once

#include "format.h"

#include <stdbool.h>
#include <stddef.h>

/* Gives an empty file its header. */
bool writer_begin_file(int descriptor, uint64_t run_token);

/* Whether a file is a recording that was begun with this token. */
bool writer_is_of_run(int descriptor, uint64_t run_token);

/* Takes over a descriptor of a recording. The path opens it again should the program close that descriptor. */
bool writer_open(int descriptor, const char *path);

/* An id that no other thread or process of this file gets. */
uint32_t writer_new_id(void);

struct open_record {
  _Atomic uint32_t *head;
  unsigned char *payload; /* Zeroed. Null once recording has stopped, as on a full disk. */
};

/* Claims the place of a record, without a lock or a system call unless the file must grow. */
struct open_record writer_begin(enum record_type type, size_t payload_bytes);

/* Marks a record whose payload has been filled in as whole. */
void writer_commit(struct open_record record);

/* Gives back the space after the last record, unless another process is writing. Appending may still follow. */
void writer_trim(void);

/* For the child of a fork. */
void writer_after_fork(void);
