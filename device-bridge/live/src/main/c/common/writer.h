/* Appends records to this process's one recording, through a shared mapping, so that a SIGKILL loses nothing.
 * Any number of threads and processes on one machine may append to the same file. */
#pragma once

#include "protocol/recording.h"

#include <stdbool.h>
#include <stddef.h>

/* Gives an empty file its header. */
bool writer_begin_file(int descriptor, uint64_t run_token);

/* Takes over a descriptor of a recording. The path opens it again should the program close that descriptor. `lost` is
 * shared by the file's writers; the first to find the file emptied or overwritten sets it and says so. */
bool writer_open(int descriptor, const char *path, _Atomic uint32_t *lost);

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

/* Makes room for so many more bytes, or returns why not. Unlike a record that does not fit, that ends nothing. */
int writer_reserve(uint64_t bytes);

/* A new file without a name on the recording's disk, or -1. */
int writer_open_scratch(void);

/* For a handler of SIGBUS. If the address is the recording's, ends the recording so that the access can be repeated,
 * and returns true. */
bool writer_absorb_fault(const void *address);

/* Gives back the space after the last record, unless another process is writing. Appending may still follow. */
void writer_trim(void);

/* For the child of a fork. */
void writer_after_fork(void);
