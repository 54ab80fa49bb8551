#include "host/line_table.h"

#include <stdio.h>
#include <string.h>

enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, SET_FILE, SET_COLUMN, CONST_ADD_PC = 8, FIXED_ADVANCE_PC };
enum { END_SEQUENCE = 1, SET_ADDRESS };
enum { CONTENT_PATH = 1, CONTENT_FOLDER };
enum { FORM_DATA2 = 5, FORM_STRING = 8, FORM_DATA1 = 0xb, FORM_STRP = 0xe, FORM_UDATA };
enum { FORM_DATA16 = 0x1e, FORM_LINE_STRP };

static const struct line_row FIRST_ROW = {.file = 1, .line = 1};

/* Past the end of a span, every read gives nothing. */
static struct span take(struct span *from, uint64_t bytes) {
  uint64_t left = (uint64_t)(from->end - from->at);
  struct span taken = {from->at, from->at + (bytes < left ? bytes : left)};
  from->at = taken.end;
  return taken;
}

static uint64_t fixed(struct span *from, unsigned bytes) {
  uint64_t value = 0;
  for (unsigned i = 0; i < bytes && from->at < from->end; i++)
    value |= (uint64_t)*from->at++ << 8 * i;
  return value;
}

static uint64_t leb128(struct span *from, bool is_signed) {
  uint64_t value = 0, byte;
  unsigned shift = 0;
  do {
    byte = fixed(from, 1);
    value |= (byte & 0x7f) << shift;
    shift += 7;
  } while (byte & 0x80 && shift < 64);
  return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static uint64_t number(struct span *from) {
  return leb128(from, false);
}

static const char *string(struct span *from) {
  const char *text = span_string(*from, 0);
  take(from, strlen(text) + 1);
  return text;
}

struct line_unit line_table_next_unit(struct span *section) {
  uint64_t length = fixed(section, 4);
  struct line_unit unit = {.offset_bytes = length == UINT32_MAX ? 8 : 4, .row = FIRST_ROW};
  struct span body = take(section, length == UINT32_MAX ? fixed(section, 8) : length);
  unit.version = (unsigned)fixed(&body, 2);
  take(&body, unit.version >= 5 ? 2 : 0); /* The sizes of an address and of a segment selector. */
  struct span header = take(&body, fixed(&body, unit.offset_bytes));
  unit.instruction_bytes = (unsigned)fixed(&header, 1);
  take(&header, unit.version >= 4 ? 2 : 1); /* Operations in an instruction, and whether rows start statements. */
  unit.line_base = (int8_t)fixed(&header, 1);
  unit.line_range = (unsigned)fixed(&header, 1);
  unit.first_special = (unsigned)fixed(&header, 1);
  unit.operand_counts = take(&header, unit.first_special - 1).at;
  unit.names = header;
  if (unit.version >= 2 && unit.version <= 5 && unit.line_range > 0 && header.at < header.end)
    unit.program = body;
  return unit;
}

/* Returns whether the instruction makes a row. */
static bool execute(struct line_unit *unit, unsigned opcode) {
  struct span *program = &unit->program;
  struct line_row *row = &unit->row;
  if (opcode >= unit->first_special) {
    row->address += (opcode - unit->first_special) / unit->line_range * unit->instruction_bytes;
    row->line += (uint64_t)(unit->line_base + (int)((opcode - unit->first_special) % unit->line_range));
    return true;
  }
  switch (opcode) {
  case EXTENDED: {
    struct span operands = take(program, number(program));
    uint64_t extended = fixed(&operands, 1);
    if (extended == SET_ADDRESS)
      row->address = fixed(&operands, 8);
    return row->ends_sequence = extended == END_SEQUENCE;
  }
  case ADVANCE_PC:
    row->address += number(program) * unit->instruction_bytes;
    break;
  case ADVANCE_LINE:
    row->line += leb128(program, true);
    break;
  case SET_FILE:
    row->file = number(program);
    break;
  case SET_COLUMN:
    row->column = number(program);
    break;
  case CONST_ADD_PC:
    row->address += (255 - unit->first_special) / unit->line_range * unit->instruction_bytes;
    break;
  case FIXED_ADVANCE_PC:
    row->address += fixed(program, 2);
    break;
  default:
    for (unsigned i = 0; i < unit->operand_counts[opcode - 1]; i++)
      number(program);
  }
  return opcode == COPY;
}

bool line_table_next_row(struct line_unit *unit) {
  if (unit->row.ends_sequence)
    unit->row = FIRST_ROW;
  while (unit->program.at < unit->program.end)
    if (execute(unit, *unit->program.at++))
      return true;
  return false;
}

/* A folder or a file of a unit's header. */
struct entry {
  const char *name;
  uint64_t folder;
};

/* Goes through a whole list of DWARF 2 to 4, which counts from 1. */
static struct entry old_entry(struct span *names, bool is_file, uint64_t wanted) {
  struct entry found = {"", 0};
  const char *name;
  for (uint64_t index = 1; *(name = string(names)); index++) {
    struct entry entry = {name, is_file ? number(names) : 0};
    for (int i = 0; is_file && i < 2; i++)
      number(names); /* The time and the size. */
    found = index == wanted ? entry : found;
  }
  return found;
}

static struct entry read_field(const struct line_unit *unit, const struct object_file *object, struct span *names,
                               uint64_t form) {
  switch (form) {
  case FORM_STRING:
    return (struct entry){string(names), 0};
  case FORM_STRP:
  case FORM_LINE_STRP: {
    struct span table = object_file_section_named(object, form == FORM_STRP ? ".debug_str" : ".debug_line_str");
    return (struct entry){span_string(table, fixed(names, unit->offset_bytes)), 0};
  }
  case FORM_UDATA:
    return (struct entry){"", number(names)};
  case FORM_DATA1:
  case FORM_DATA2:
    return (struct entry){"", fixed(names, form == FORM_DATA1 ? 1 : 2)};
  default:
    take(names, form == FORM_DATA16 ? 16 : UINT64_MAX);
    return (struct entry){"", 0};
  }
}

/* Goes through a whole list of DWARF 5, which counts from 0 and starts with the layout of its entries. */
static struct entry new_entry(const struct line_unit *unit, const struct object_file *object, struct span *names,
                              uint64_t wanted) {
  uint64_t fields = fixed(names, 1);
  struct span layout = *names;
  for (uint64_t i = 0; i < 2 * fields; i++)
    number(names);
  struct entry found = {"", 0};
  for (uint64_t index = 0, count = number(names); fields > 0 && index < count && names->at < names->end; index++) {
    struct span forms = layout;
    for (uint64_t i = 0; i < fields; i++) {
      uint64_t content = number(&forms);
      struct entry field = read_field(unit, object, names, number(&forms));
      found.name = index == wanted && content == CONTENT_PATH ? field.name : found.name;
      found.folder = index == wanted && content == CONTENT_FOLDER ? field.folder : found.folder;
    }
  }
  return found;
}

static struct entry next_list(const struct line_unit *unit, const struct object_file *object, struct span *names,
                              bool of_files, uint64_t wanted) {
  return unit->version >= 5 ? new_entry(unit, object, names, wanted) : old_entry(names, of_files, wanted);
}

bool line_table_path(const struct line_unit *unit, const struct object_file *object, uint64_t file, char *path,
                     size_t room) {
  struct span names = unit->names, folders = names;
  const char *compiled_in = next_list(unit, object, &names, false, 0).name;
  struct entry entry = next_list(unit, object, &names, true, file);
  const char *folder = entry.folder ? next_list(unit, object, &folders, false, entry.folder).name : "";
  if (*entry.name == '/')
    folder = "";
  if (*entry.name == '/' || *folder == '/')
    compiled_in = "";
  int length = snprintf(path, room, "%s%s%s%s%s", compiled_in, *compiled_in ? "/" : "", folder, *folder ? "/" : "",
                        entry.name);
  return *entry.name && (size_t)length < room;
}
