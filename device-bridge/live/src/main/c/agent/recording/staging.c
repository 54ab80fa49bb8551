#include "recording/staging.h"

#include "common/lock.h"
#include "common/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A record takes no more than this, with its bytes. */
struct head {
  uint64_t part, first, second, size, spare;
};

static struct {
  lock busy;
  int descriptor;
  uint64_t inode; /* 0 without a file. */
  uint32_t id;
  uint64_t bytes, committed;
  bool awaits_fault;
  char *piece;
} staged;

bool staging_begin(uint32_t id) {
  if (!lock_take(&staged.busy))
    return false;
  staged.id = id;
  staged.bytes = 0;
  staged.awaits_fault = false;
  return true;
}

/* A program may close descriptors that it did not open. */
static bool has_file(void) {
  return staged.inode && inode_of(staged.descriptor) == staged.inode;
}

static bool append(const void *bytes, size_t size) {
  errno = ENOSPC; /* For a short write. */
  bool whole = pwrite(staged.descriptor, bytes, size, (off_t)staged.bytes) == (ssize_t)size;
  staged.bytes += size;
  return whole;
}

int staging_add(uint64_t limit, enum capture_part part, uint64_t first, uint64_t second, const void *bytes, size_t size) {
  struct head head = {part, first, second, size, 0};
  uint64_t end = staged.bytes + sizeof head + size;
  if (staged.committed + end > limit || size > CAPTURE_PIECE_BYTES)
    return EDQUOT;
  if (staged.bytes == 0 && !has_file()) {
    if (!(staged.piece = staged.piece ?: malloc(CAPTURE_PIECE_BYTES)) || (staged.descriptor = writer_open_scratch()) < 0)
      return errno;
    staged.inode = inode_of(staged.descriptor);
  }
  return fits_file_size_limit(end) && append(&head, sizeof head) && append(bytes, size) ? 0 : errno;
}

int staging_commit(void) {
  int error = has_file() ? writer_reserve(staged.bytes) : EBADF;
  struct head head;
  for (uint64_t at = 0; !error && at < staged.bytes; at += sizeof head + head.size) {
    if (pread(staged.descriptor, &head, sizeof head, (off_t)at) != sizeof head || head.size > CAPTURE_PIECE_BYTES ||
        pread(staged.descriptor, staged.piece, head.size, (off_t)(at + sizeof head)) != (ssize_t)head.size)
      return EIO;
    record_capture(staged.id, (enum capture_part)head.part, head.first, head.second, staged.piece, head.size);
  }
  staged.committed += error ? 0 : staged.bytes;
  return error;
}

void staging_end(bool for_fault) {
  staged.awaits_fault = for_fault;
  if (!for_fault && has_file()) {
    close(staged.descriptor);
    staged.inode = 0;
  }
  lock_release(&staged.busy);
}

void staging_after_fault(void) {
  if (!lock_take(&staged.busy))
    return;
  int error = staged.awaits_fault ? staging_commit() : 0;
  if (error)
    complain("the last launch was not captured (%s).", strerror(error));
  else if (staged.awaits_fault)
    complain("the last launch was captured, so the recording holds the program's data; 'offscope replay' runs it again.");
  staging_end(false);
}

void staging_after_fork(void) {
  staging_end(false);
}
