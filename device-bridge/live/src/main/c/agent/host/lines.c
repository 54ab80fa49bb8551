#include "host/lines.h"

#include "common/lock.h"
#include "host/line_table.h"

#include <stdio.h>
#include <stdlib.h>

/* A stretch of code that one unit describes. */
struct sequence {
  uint64_t start, end, unit_offset;
};

/* A large program's table is run through once, and after that only the unit that matters. */
static struct index {
  struct index *next;
  uintptr_t base;
  size_t count;
  struct sequence *sequences;
} *indexes;
static lock busy;

static void add_sequence(struct index *index, struct sequence sequence) {
  bool is_full = (index->count & (index->count - 1)) == 0;
  void *room = is_full ? realloc(index->sequences, (2 * index->count + 1) * sizeof sequence) : index->sequences;
  if (room) {
    index->sequences = room;
    index->sequences[index->count++] = sequence;
  }
}

static void fill(struct index *index, struct span table) {
  for (struct span rest = table; rest.at < rest.end;) {
    struct sequence sequence = {UINT64_MAX, 0, (uint64_t)(rest.at - table.at)};
    for (struct line_unit unit = line_table_next_unit(&rest); line_table_next_row(&unit);) {
      sequence.start = sequence.start == UINT64_MAX ? unit.row.address : sequence.start;
      sequence.end = unit.row.address;
      /* The linker leaves the code that it discarded at address 0. */
      if (unit.row.ends_sequence && sequence.start != 0)
        add_sequence(index, sequence);
      sequence.start = unit.row.ends_sequence ? UINT64_MAX : sequence.start;
    }
  }
}

static const struct sequence *sequence_at(uintptr_t base, struct span table, uint64_t address) {
  struct index *index = indexes;
  while (index && index->base != base)
    index = index->next;
  if (!index && (index = calloc(1, sizeof *index))) {
    *index = (struct index){.next = indexes, .base = base};
    fill(index, table);
    indexes = index;
  }
  for (size_t i = 0; index && i < index->count; i++)
    if (index->sequences[i].start <= address && address < index->sequences[i].end)
      return &index->sequences[i];
  return NULL;
}

/* Several rows may share an address. A function's own is the first of them, and an instruction's the last. */
static struct line_row row_at(struct line_unit *unit, const struct sequence *sequence, uint64_t address, bool first) {
  struct line_row found = {0};
  bool starts = true, inside = false;
  while (line_table_next_row(unit)) {
    inside |= starts && unit->row.address == sequence->start;
    starts = unit->row.ends_sequence;
    if (inside && (unit->row.address > address || (first && found.address == address)))
      break;
    found = unit->row;
  }
  return found;
}

const char *lines_locate(const void *code, bool is_function, char location[LOCATION_BYTES]) {
  *location = '\0';
  if (!lock_take(&busy))
    return location;
  struct object_file file = object_file_open(code);
  struct span table = object_file_section_named(&file, ".debug_line");
  uint64_t address = (uintptr_t)code - file.base - !is_function;
  const struct sequence *sequence = table.at ? sequence_at(file.base, table, address) : NULL;
  if (sequence && sequence->unit_offset < (uint64_t)(table.end - table.at)) {
    table.at += sequence->unit_offset;
    struct line_unit unit = line_table_next_unit(&table);
    struct line_row row = row_at(&unit, sequence, address, is_function);
    static char path[PATH_MAX];
    if (row.line && line_table_path(&unit, &file, row.file, path, sizeof path))
      snprintf(location, LOCATION_BYTES, ";%s;;%u;%u;;", path, (unsigned)row.line, (unsigned)row.column);
  }
  object_file_close(&file);
  lock_release(&busy);
  return location;
}

void lines_forget(void) {
  if (!lock_take(&busy))
    return;
  for (struct index *index; (index = indexes); free(index)) {
    indexes = index->next;
    free(index->sequences);
  }
  lock_release(&busy);
}

void lines_after_fork(void) {
  /* Another thread may have been in the middle of an index. */
  if (busy)
    indexes = NULL;
  lock_release(&busy);
}
