#include "grid.h"

#include "events.h"
#include "got.h"
#include "late.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INFO_PLUGIN_KERNEL 0x10u

enum line { LINE_OTHER, LINE_PLUGIN_PREFIX, LINE_LAUNCH_INT, LINE_LAUNCH_LONG, LINE_LAUNCH_3D };

static void (*set_info_flag)(uint32_t);
static _Atomic bool user_wants_lines;
static THREAD_LOCAL bool body_follows;

RARE static enum line classify(const char *format) {
  if (strcmp(format, "Launching kernel %s with %d blocks and %d threads in %s mode\n") == 0)
    return LINE_LAUNCH_INT;
  if (strcmp(format, "Launching kernel %s with %lu blocks and %d threads in %s mode\n") == 0)
    return LINE_LAUNCH_LONG;
  if (strcmp(format, "Launching kernel %s with [%u,%u,%u] blocks and [%u,%u,%u] threads in %s mode\n") == 0)
    return LINE_LAUNCH_3D;
  return strstr(format, " device %d info: ") && !strstr(format, "omptarget") ? LINE_PLUGIN_PREFIX : LINE_OTHER;
}

/* The same two formats come with every launch, and they are constants of a library that stays loaded. */
static enum line line_of(const char *format) {
  static const char *_Atomic known[LINE_LAUNCH_3D + 1];
  for (enum line line = LINE_PLUGIN_PREFIX; line <= LINE_LAUNCH_3D; line++)
    if (known[line] == format)
      return line;
  enum line line = classify(format);
  known[line] = format;
  return line;
}

RARE static int parse_mode(const char *mode) {
  static const struct {
    const char *name;
    int flags;
  } modes[] = {{"Generic", 1}, {"SPMD", 2}, {"Generic-SPMD", 3}, {"BARE", 0}, {"SPMD-No-Loop", 6}};
  for (size_t i = 0; mode && i < sizeof modes / sizeof *modes; i++)
    if (strcmp(mode, modes[i].name) == 0)
      return modes[i].flags;
  return -1;
}

/* The name is a constant too. */
static int mode_flags(const char *mode) {
  static THREAD_LOCAL const char *latest;
  static THREAD_LOCAL int flags;
  if (mode != latest || !mode)
    flags = parse_mode(latest = mode);
  return flags;
}

static void record_launch_line(enum line line, va_list arguments) {
  uint64_t counts[2] = {1, 1};
  const char *kernel = va_arg(arguments, const char *);
  if (late_sees_launches())
    late_launch_line(kernel);
  if (!self.launch.kernel)
    return;
  for (int which = 0; which < 2; which++) {
    bool is_long = line == LINE_LAUNCH_LONG && which == 0;
    for (int dimension = 0; dimension < (line == LINE_LAUNCH_3D ? 3 : 1); dimension++)
      counts[which] *= is_long ? va_arg(arguments, uint64_t) : va_arg(arguments, unsigned);
  }
  record_grid(self.id, counts[0], counts[1], mode_flags(va_arg(arguments, const char *)));
}

/* The runtime prints a line as a prefix and then a body. */
EVERY_LAUNCH static int print(FILE *stream, const char *format, va_list arguments) {
  enum line line = line_of(format);
  bool of_plugin = body_follows || line == LINE_PLUGIN_PREFIX;
  body_follows = line == LINE_PLUGIN_PREFIX;
  int printed = 0;
  if (!of_plugin || user_wants_lines) {
    va_list copy;
    va_copy(copy, arguments);
    printed = vfprintf(stream, format, copy);
    va_end(copy);
  }
  if (line >= LINE_LAUNCH_INT)
    record_launch_line(line, arguments);
  return printed;
}

static int plain_fprintf(FILE *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int result = print(stream, format, arguments);
  va_end(arguments);
  return result;
}

static int checked_fprintf(FILE *stream, int level, const char *format, ...) {
  (void)level;
  va_list arguments;
  va_start(arguments, format);
  int result = print(stream, format, arguments);
  va_end(arguments);
  return result;
}

static int checked_vfprintf(FILE *stream, int level, const char *format, va_list arguments) {
  (void)level;
  return print(stream, format, arguments);
}

static bool replaced_any;

/* Compilers turn a body that has no arguments into this call. */
static size_t write_body(const void *bytes, size_t size, size_t count, FILE *stream) {
  bool hidden = body_follows && !user_wants_lines;
  body_follows = false;
  return hidden ? count : fwrite(bytes, size, count, stream);
}

static void *replacement(const char *name) {
  if (strcmp(name, "fwrite") == 0)
    return write_body;
  /* Which of these a runtime calls depends on how it was fortified. */
  static const struct {
    const char *name;
    void *function;
  } printers[] = {{"fprintf", plain_fprintf},
                  {"vfprintf", print},
                  {"__fprintf_chk", checked_fprintf},
                  {"__vfprintf_chk", checked_vfprintf}};
  for (size_t i = 0; i < sizeof printers / sizeof *printers; i++) {
    if (strcmp(name, printers[i].name) == 0) {
      replaced_any = true;
      return printers[i].function;
    }
  }
  return NULL;
}

bool grid_start(void) {
  uint32_t flags = mask_in_environment("LIBOMPTARGET_INFO");
  user_wants_lines = flags & INFO_PLUGIN_KERNEL;
  got_replace("libomptarget", replacement);
  /* With LIBOMPTARGET_DEBUG the lines take another way out. */
  if (replaced_any && !getenv("LIBOMPTARGET_DEBUG"))
    set_info_flag = loader_find(RUNTIME_LLVM, "__tgt_set_info_flag");
  if (set_info_flag)
    set_info_flag(flags | INFO_PLUGIN_KERNEL);
  return set_info_flag != NULL;
}

EXPORT void __tgt_set_info_flag(uint32_t flags) {
  ORIGINAL(RUNTIME_LLVM, __tgt_set_info_flag);
  user_wants_lines = flags & INFO_PLUGIN_KERNEL;
  original(set_info_flag ? flags | INFO_PLUGIN_KERNEL : flags);
}
