#include "common/writer.h"

#include "common/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#define SMALLEST_GROWTH (64u << 10)
#define LARGEST_GROWTH (1u << 20)
#define WINDOW_BYTES (1u << 20)
/* MADV_POPULATE_WRITE of Linux 5.14, which older headers lack. */
#define POPULATE_FOR_WRITING 23

static struct {
  struct header *header;
  uint64_t run_token;
  /* Up to here the file has room. */
  _Atomic uint64_t ready;
  _Atomic uint32_t *lost;
  pthread_key_t thread_end;

  lock busy; /* For the rest. */
  int descriptor;
  uint64_t inode;
  bool inherited;
  char path[PATH_MAX];
} file;

/* Each thread maps only the part of the file that it writes, so a long recording takes no more of the program's
 * memory or address space than a short one. */
static THREAD_LOCAL struct {
  unsigned char *at;
  uint64_t from, to;
  uint64_t claimed; /* The end of this thread's latest record. */
} window;

bool writer_begin_file(int descriptor, uint64_t run_token) {
  struct header header = {.version = FORMAT_VERSION, .first_record = sizeof header, .run_token = run_token};
  memcpy(header.magic, FORMAT_MAGIC, sizeof header.magic);
  header.end = header.allocated = sizeof header;
  return fits_file_size_limit(sizeof header) && pwrite(descriptor, &header, sizeof header, 0) == sizeof header;
}

/* Every writer holds a shared lock, and trimming needs the exclusive one. */
static void adopt(int descriptor) {
  file.descriptor = descriptor;
  while (flock(descriptor, LOCK_SH) != 0 && errno == EINTR) {
  }
}

static void close_window(void *unused) {
  (void)unused;
  if (window.at)
    munmap(window.at, window.to - window.from);
  window.at = NULL;
  window.from = window.to = 0;
}

bool writer_open(int descriptor, const char *path, _Atomic uint32_t *lost) {
  struct header header;
  errno = EIO;
  if (pread(descriptor, &header, sizeof header, 0) != sizeof header)
    return false;
  void *mapped = mmap(NULL, sizeof header, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (mapped == MAP_FAILED || (errno = pthread_key_create(&file.thread_end, close_window)) != 0)
    return false;
  snprintf(file.path, sizeof file.path, "%s", path);
  file.inode = inode_of(descriptor);
  file.run_token = header.run_token;
  file.lost = lost;
  adopt(descriptor);
  file.header = mapped;
  return true;
}

uint32_t writer_new_id(void) {
  return atomic_fetch_add(&file.header->last_id, 1) + 1;
}

static bool cut_off(void *mapping, size_t bytes) {
  return mmap(mapping, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
}

/* The file is somebody else's now. With a header of its own, this process never touches it again. */
RARE static bool abandon_file(void) {
  int saved_errno = errno;
  bool abandoned = cut_off(file.header, sizeof *file.header);
  if (abandoned)
    file.header->stop_errno = ESTALE;
  if (!atomic_exchange(file.lost, true))
    complain("the recording ends here, as its file was emptied or overwritten, or its disk failed; the program runs on.");
  errno = saved_errno;
  return abandoned;
}

bool writer_absorb_fault(const void *address) {
  if ((uintptr_t)address - (uintptr_t)window.at < window.to - window.from)
    return cut_off(window.at, window.to - window.from) && abandon_file();
  return file.header && (uintptr_t)address - (uintptr_t)file.header < sizeof *file.header && abandon_file();
}

/* Whether records may still be added at `end`, which was just read from the header. A file that was copied over has
 * another token, or if it is an earlier copy of this one, an earlier end. */
static bool is_open_at(uint64_t end) {
  bool ours = file.header->run_token == file.run_token && end >= window.claimed;
  if (!ours && file.header->stop_errno != ESTALE)
    abandon_file();
  return ours && !file.header->stop_errno;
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
  if (!fits_file_size_limit(to))
    return errno;
  int error;
  do
    error = posix_fallocate(file.descriptor, (off_t)from, (off_t)(to - from));
  while (error == EINTR);
  return error;
}

/* Blocks are reserved before they are written, so that a full disk ends the recording at a whole record. */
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

static bool move_window(uint64_t start, uint64_t end) {
  if (end <= window.to)
    return true;
  close_window(NULL);
  uint64_t from = start - start % (uint64_t)getpagesize(), to = end + WINDOW_BYTES;
  void *at = mmap(NULL, to - from, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor, (off_t)from);
  if (at == MAP_FAILED)
    return false;
  madvise(at, to - from, MADV_DONTDUMP);
  /* One call costs less than a fault for each page. It is for long recordings, and may fail. */
  if (from >= WINDOW_BYTES)
    madvise(at, to - from, POPULATE_FOR_WRITING);
  pthread_setspecific(file.thread_end, at);
  window.at = at;
  window.from = from;
  window.to = to;
  return true;
}

static void stop(int error) {
  uint32_t running = 0;
  if (atomic_compare_exchange_strong(&file.header->stop_errno, &running, (uint32_t)error))
    complain("the recording ends here (%s); the program runs on.", strerror(error));
}

/* Growing or trimming a file that was cut short would hide the cut behind zeros. */
static bool is_intact(void) {
  uint64_t allocated = file.header->allocated;
  bool intact = !*file.lost && (uint64_t)lseek(file.descriptor, 0, SEEK_END) >= allocated;
  if (!intact)
    abandon_file();
  return intact;
}

RARE static bool make_ready(uint64_t start, uint64_t end) {
  if (!lock_take(&file.busy))
    return false;
  int saved_errno = errno;
  bool ready = ensure_descriptor() && is_intact() && grow(end) && move_window(start, end);
  if (ready)
    file.ready = file.header->allocated;
  else
    stop(errno);
  errno = saved_errno;
  lock_release(&file.busy);
  return ready;
}

int writer_reserve(uint64_t bytes) {
  if (!lock_take(&file.busy))
    return EBUSY;
  errno = (int)file.header->stop_errno ?: ESTALE;
  bool has_room = !file.header->stop_errno && ensure_descriptor() && is_intact() && grow(file.header->end + bytes);
  lock_release(&file.busy);
  return has_room ? 0 : errno;
}

int writer_open_scratch(void) {
  char link[32], path[PATH_MAX + sizeof ".XXXXXX"] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", file.descriptor);
  int descriptor = readlink(link, path, PATH_MAX) > 0 ? mkostemp(strcat(path, ".XXXXXX"), O_CLOEXEC) : -1;
  if (descriptor >= 0)
    unlink(path);
  return descriptor < 0 ? -1 : move_high(descriptor, true);
}

static unsigned char *claim(uint64_t bytes) {
  uint64_t start = file.header->end;
  do {
    uint64_t end = start + bytes;
    if (!is_open_at(start) || ((end > file.ready || end > window.to) && !make_ready(start, end)))
      return NULL;
  } while (!atomic_compare_exchange_weak(&file.header->end, &start, start + bytes));
  window.claimed = start + bytes;
  return window.at + (start - window.from);
}

struct open_record writer_begin(enum record_type type, size_t bytes) {
  uint64_t words = (bytes + WORD_BYTES - 1) / WORD_BYTES;
  bool is_long = words >= HEAD_LONG_LENGTH;
  _Atomic uint32_t *head = (_Atomic uint32_t *)claim((1 + is_long + words) * WORD_BYTES);
  if (!head)
    return (struct open_record){NULL, NULL};
  /* The length goes first, so that a reader can step over a record whose writer was killed in it. */
  uint32_t word = type | (uint32_t)(is_long ? HEAD_LONG_LENGTH : words) << HEAD_LENGTH_SHIFT;
  atomic_store_explicit(&head[0], word, memory_order_relaxed);
  if (is_long)
    head[1] = (uint32_t)words;
  atomic_signal_fence(memory_order_seq_cst);
  return (struct open_record){head, (unsigned char *)&head[1 + is_long]};
}

void writer_commit(struct open_record record) {
  uint32_t word = atomic_load_explicit(record.head, memory_order_relaxed);
  atomic_store_explicit(record.head, word | HEAD_COMPLETE, memory_order_release);
}

/* Another thread may have seen room that is about to go. Moving the end by one word of padding fails its claim, and
 * its next try waits for the lock. */
static void truncate_after_padding(void) {
  uint64_t end = file.header->end;
  do {
    if (!is_open_at(end) || end + WORD_BYTES > file.header->allocated || !move_window(end, end + WORD_BYTES))
      return;
  } while (!atomic_compare_exchange_weak(&file.header->end, &end, end + WORD_BYTES));
  *(_Atomic uint32_t *)(window.at + (end - window.from)) = RECORD_PADDING | HEAD_COMPLETE;
  uint64_t allocated = atomic_exchange(&file.header->allocated, end + WORD_BYTES);
  if (!*file.lost && ftruncate(file.descriptor, (off_t)(end + WORD_BYTES)) != 0)
    file.header->allocated = allocated;
}

void writer_trim(void) {
  if (!lock_take(&file.busy))
    return;
  if (ensure_descriptor() && is_intact()) {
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
