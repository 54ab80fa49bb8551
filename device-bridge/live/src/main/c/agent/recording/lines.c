#include "recording/lines.h"

#include "common/lock.h"
#include "common/records.h"
#include "common/writer.h"
#include "host/object_file.h"

#include <stdlib.h>
#include <string.h>

/* A line program starts each stretch of code with this instruction and the address. */
static const char SET_ADDRESS[] = {0, 1 + sizeof(uint64_t), 2};

/* A stretch of code, and the unit of .debug_line that describes it. The id is 0 until that is recorded. */
struct stretch {
  uint64_t start, unit_offset, unit_bytes;
  uint32_t id;
};

static struct index {
  struct index *next;
  uintptr_t base;
  uint32_t strings_id;
  size_t count;
  struct stretch *stretches;
} *indexes;
static lock busy;

static void add_stretch(struct index *index, struct stretch stretch) {
  bool is_full = (index->count & (index->count - 1)) == 0;
  void *room = is_full ? realloc(index->stretches, (2 * index->count + 1) * sizeof stretch) : index->stretches;
  if (room) {
    index->stretches = room;
    index->stretches[index->count++] = stretch;
  }
}

/* A unit starts with its length. Returns 0 if it does not fit. */
static uint64_t unit_bytes(const unsigned char *unit, size_t room) {
  uint32_t narrow = 0;
  uint64_t wide = 0;
  if (room < sizeof narrow + sizeof wide)
    return 0;
  memcpy(&narrow, unit, sizeof narrow);
  memcpy(&wide, unit + sizeof narrow, sizeof wide);
  uint64_t length = narrow == UINT32_MAX ? wide : narrow, head = sizeof narrow + (narrow == UINT32_MAX ? sizeof wide : 0);
  return length <= room - head ? head + length : 0;
}

static void fill(struct index *index, struct span table) {
  uint64_t bytes;
  for (const unsigned char *unit = table.at; (bytes = unit_bytes(unit, (size_t)(table.end - unit))); unit += bytes) {
    const unsigned char *at = unit, *end = unit + bytes;
    while ((at = memmem(at, (size_t)(end - at), SET_ADDRESS, sizeof SET_ADDRESS)) &&
           (at += sizeof SET_ADDRESS) + sizeof(uint64_t) <= end) {
      struct stretch stretch = {0, (uint64_t)(unit - table.at), bytes, 0};
      memcpy(&stretch.start, at, sizeof stretch.start);
      /* The linker leaves the code that it discarded at address 0. */
      if (stretch.start != 0)
        add_stretch(index, stretch);
    }
  }
}

static uint32_t record_span(const unsigned char *at, size_t bytes) {
  uint32_t id = writer_new_id();
  record_debug_bytes(id, at, bytes);
  return id;
}

static struct index *index_of(const struct object_file *file, struct span table) {
  struct index *index = indexes;
  while (index && index->base != file->base)
    index = index->next;
  if (!index && (index = calloc(1, sizeof *index))) {
    struct span strings = object_file_section_named(file, ".debug_line_str");
    *index = (struct index){indexes, file->base, record_span(strings.at, (size_t)(strings.end - strings.at)), 0, NULL};
    fill(index, table);
    indexes = index;
  }
  return index;
}

/* Returns the id of the unit with the last stretch that starts at or before an address, or 0. */
static uint32_t record_unit(struct index *index, struct span table, uint64_t address) {
  struct stretch *end = index->stretches + index->count, *found = NULL;
  for (struct stretch *each = index->stretches; each < end; each++)
    if (each->start <= address && (!found || each->start > found->start))
      found = each;
  if (found && !found->id && found->unit_offset + found->unit_bytes <= (uint64_t)(table.end - table.at)) {
    uint32_t id = record_span(table.at + found->unit_offset, found->unit_bytes);
    for (struct stretch *each = index->stretches; each < end; each++)
      if (each->unit_offset == found->unit_offset)
        each->id = id;
  }
  return found ? found->id : 0;
}

void lines_record(uint32_t owner, const void *code, bool is_function) {
  if (!lock_take(&busy))
    return;
  struct object_file file = object_file_open(code);
  struct span table = object_file_section_named(&file, ".debug_line");
  uint64_t address = (uintptr_t)code - file.base - !is_function;
  struct index *index = table.at ? index_of(&file, table) : NULL;
  uint32_t unit = index && index->count ? record_unit(index, table, address) : 0;
  if (unit)
    record_code(owner, unit, index->strings_id, address, is_function);
  object_file_close(&file);
  lock_release(&busy);
}

void lines_forget(void) {
  if (!lock_take(&busy))
    return;
  for (struct index *index; (index = indexes); free(index)) {
    indexes = index->next;
    free(index->stretches);
  }
  lock_release(&busy);
}

void lines_after_fork(void) {
  /* Another thread may have been in the middle of an index. */
  if (busy)
    indexes = NULL;
  lock_release(&busy);
}
