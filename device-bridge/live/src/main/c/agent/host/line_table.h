/* Runs the line programs of DWARF 2 to 5, as compilers write them for 64-bit hosts. A damaged one ends early. */
#pragma once

#include "host/object_file.h"

struct line_row {
  uint64_t address;
  uint64_t file, line, column;
  bool ends_sequence;
};

/* The line program of one compiled file, and where it has got to. */
struct line_unit {
  unsigned version, offset_bytes;
  unsigned instruction_bytes, line_range, first_special;
  int line_base;
  const unsigned char *operand_counts;
  struct span names, program;
  struct line_row row;
};

/* Takes the next unit off the front of a .debug_line section. One that cannot be read has no rows. */
struct line_unit line_table_next_unit(struct span *section);

/* Moves `row` on. Returns false at the unit's end. */
bool line_table_next_row(struct line_unit *unit);

/* Writes the path of a row's file. Returns whether it is known. */
bool line_table_path(const struct line_unit *unit, const struct object_file *object, uint64_t file, char *path,
                     size_t room);
