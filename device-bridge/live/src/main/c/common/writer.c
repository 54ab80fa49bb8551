#include "writer.h"

#include "lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define SMALLEST_GROWTH (64u << 10)
#define LARGEST_GROWTH (4u << 20)
#define SMALLEST_MAPPING (64u << 20)
#define WORD 4

static struct {
  struct file_header *header;
  /* The file from its start. A larger mapping replaces it, but never unmaps it: other threads may be writing there. */
  unsigned char *_Atomic mapping;
  _Atomic uint64_t mapped;
  /* Up to here a record needs nothing but its claim on the header's end. */
  _Atomic uint64_t ready;

  lock busy; /* For the rest. */
  uint64_t dropped;
  int descriptor;
  uint64_t inode;
  bool inherited;
  char path[PATH_MAX];
} file;

bool writer_begin_file(int descriptor, uint64_t run_token) {
  struct file_header header = {.version = FORMAT_VERSION, .header_size = sizeof header, .run_token = run_token};
  memcpy(header.magic, FORMAT_MAGIC, sizeof header.magic);
  header.end = header.allocated = sizeof header;
  return pwrite(descriptor, &header, sizeof header, 0) == sizeof header;
}

bool writer_is_of_run(int descriptor, uint64_t run_token) {
  struct file_header header;
  return pread(descriptor, &header, sizeof header, 0) == sizeof header &&
         memcmp(header.magic, FORMAT_MAGIC, sizeof header.magic) == 0 && header.run_token == run_token;
}

/* Every writer holds a shared lock, and trimming needs the exclusive one. */
static void adopt(int descriptor) {
  file.descriptor = descriptor;
  while (flock(descriptor, LOCK_SH) != 0 && errno == EINTR) {
  }
}

bool writer_open(int descriptor, const char *path) {
  void *header = mmap(NULL, sizeof *file.header, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (header == MAP_FAILED)
    return false;
  snprintf(file.path, sizeof file.path, "%s", path);
  file.inode = inode_of(descriptor);
  adopt(descriptor);
  file.header = header;
  return true;
}

uint32_t writer_new_id(void) {
  return atomic_fetch_add(&file.header->last_id, 1) + 1;
}

/* A program may close descriptors that it did not open, and the number may then stand for a file of its own. */
static bool ensure_descriptor(void) {
  bool ours = inode_of(file.descriptor) == file.inode;
  if (ours && !file.inherited)
    return true;
  int fresh = ours ? reopen_descriptor(0, file.descriptor) : move_high(open(file.path, O_RDWR | O_CLOEXEC), true);
  if (inode_of(fresh) != file.inode) {
    close(fresh);
    errno = EBADF;
    return false;
  }
  /* A forked child's descriptor shares its parent's lock, so it gets one of its own under the same number. */
  if (ours && dup3(fresh, file.descriptor, O_CLOEXEC) >= 0) {
    close(fresh);
    fresh = file.descriptor;
  }
  adopt(fresh);
  file.inherited = false;
  return true;
}

static int allocate(uint64_t from, uint64_t to) {
  /* Growing past this limit would kill the program with SIGXFSZ. */
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && to > limit.rlim_cur)
    return EFBIG;
  int error;
  do
    error = posix_fallocate(file.descriptor, (off_t)from, (off_t)(to - from));
  while (error == EINTR);
  return error;
}

/* Blocks are reserved before they are written, since a write to a mapped hole on a full disk raises SIGBUS. */
static bool grow(uint64_t needed) {
  uint64_t allocated = file.header->allocated;
  if (allocated >= needed)
    return true;
  uint64_t step = needed < SMALLEST_GROWTH ? SMALLEST_GROWTH : needed < LARGEST_GROWTH ? needed : LARGEST_GROWTH;
  while ((errno = allocate(allocated, needed + step)) != 0) {
    if (step == 0)
      return false;
    step = step > 4096 ? step / 8 : 0;
  }
  uint64_t size = needed + step;
  while (allocated < size && !atomic_compare_exchange_weak(&file.header->allocated, &allocated, size)) {
  }
  return true;
}

static bool map_through(uint64_t needed) {
  if (needed <= file.mapped)
    return true;
  uint64_t size = needed < SMALLEST_MAPPING ? SMALLEST_MAPPING : 2 * needed;
  void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor, 0);
  if (mapping == MAP_FAILED)
    return false;
  madvise(mapping, size, MADV_DONTDUMP);
  if (file.mapping)
    madvise(file.mapping, file.mapped, MADV_DONTNEED);
  file.mapping = mapping;
  file.mapped = size;
  return true;
}

/* The file keeps what was written, so the program's memory stays flat however long the recording gets. */
static void drop_written_pages(void) {
  uint64_t end = file.header->end < file.mapped ? file.header->end : file.mapped;
  end -= end % LARGEST_GROWTH;
  if (end > file.dropped)
    madvise(file.mapping + file.dropped, end - file.dropped, MADV_DONTNEED);
  file.dropped = end;
}

static void stop(int error) {
  uint32_t running = 0;
  if (atomic_compare_exchange_strong(&file.header->stop_errno, &running, (uint32_t)error))
    complain("the recording ends here (%s); the program runs on.", strerror(error));
}

RARE static bool make_ready(uint64_t needed) {
  if (!lock_take(&file.busy))
    return false;
  int saved_errno = errno;
  bool ready = ensure_descriptor() && grow(needed);
  uint64_t allocated = file.header->allocated;
  ready = ready && map_through(allocated);
  if (ready) {
    drop_written_pages();
    file.ready = allocated;
  } else {
    stop(errno);
  }
  errno = saved_errno;
  lock_release(&file.busy);
  return ready;
}

static unsigned char *claim(uint64_t bytes) {
  uint64_t start = file.header->end;
  do {
    if (file.header->stop_errno || (start + bytes > file.ready && !make_ready(start + bytes)))
      return NULL;
  } while (!atomic_compare_exchange_weak(&file.header->end, &start, start + bytes));
  return file.mapping + start;
}

struct open_record writer_begin(enum record_type type, size_t bytes) {
  uint64_t words = (bytes + WORD - 1) / WORD;
  bool is_long = words >= RECORD_LONG_LENGTH;
  _Atomic uint32_t *head = (_Atomic uint32_t *)claim((1 + is_long + words) * WORD);
  if (!head)
    return (struct open_record){NULL, NULL};
  /* The length goes first, so that a reader can step over a record whose writer was killed in it. */
  uint32_t word = type | (uint32_t)(is_long ? RECORD_LONG_LENGTH : words) << RECORD_LENGTH_SHIFT;
  atomic_store_explicit(&head[0], word, memory_order_relaxed);
  if (is_long)
    head[1] = (uint32_t)words;
  atomic_signal_fence(memory_order_seq_cst);
  return (struct open_record){head, (unsigned char *)&head[1 + is_long]};
}

void writer_commit(struct open_record record) {
  uint32_t word = atomic_load_explicit(record.head, memory_order_relaxed);
  atomic_store_explicit(record.head, word | RECORD_COMPLETE, memory_order_release);
}

/* Another thread may have seen room that is about to go. Moving the end by one word of padding fails its claim, and
 * its next try waits for the lock. */
static void truncate_after_padding(void) {
  uint64_t end = file.header->end;
  do {
    if (end + WORD > file.header->allocated || !map_through(end + WORD))
      return;
  } while (!atomic_compare_exchange_weak(&file.header->end, &end, end + WORD));
  *(_Atomic uint32_t *)(file.mapping + end) = RECORD_PADDING | RECORD_COMPLETE;
  uint64_t allocated = atomic_exchange(&file.header->allocated, end + WORD);
  if (ftruncate(file.descriptor, (off_t)(end + WORD)) != 0)
    file.header->allocated = allocated;
}

void writer_trim(void) {
  if (!lock_take(&file.busy))
    return;
  if (ensure_descriptor()) {
    /* A failed attempt drops the shared lock, and another process may trim before it is back. */
    file.ready = 0;
    if (flock(file.descriptor, LOCK_EX | LOCK_NB) == 0)
      truncate_after_padding();
    adopt(file.descriptor);
  }
  lock_release(&file.busy);
}

void writer_after_fork(void) {
  file.ready = 0;
  file.inherited = true;
  lock_release(&file.busy);
}
