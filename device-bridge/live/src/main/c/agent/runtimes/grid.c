#include "runtimes/grid.h"

#include "device/info_flags.h"
#include "host/got.h"
#include "recording/thread.h"
#include "runtimes/late_launches.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum line { LINE_OTHER, LINE_PLUGIN_PREFIX, LINE_CORE_PREFIX, LINE_LAUNCH_INT, LINE_LAUNCH_LONG, LINE_LAUNCH_3D };

static void (*set_info_flag)(uint32_t);

/* The runtime prints a line as a prefix and then a body. Up to LLVM 22 the launch line has a plugin's prefix, as only
 * the lines of INFO_LAUNCHES do. Later it has the prefix of all the others, which therefore waits for its body. */
static THREAD_LOCAL struct {
  enum line line;
  const char *format;
  int device;
} prefix;

/* Releases add to the end of the launch line. */
RARE static enum line classify(const char *format) {
  if (starts_with(format, "Launching kernel %s with %d blocks and %d threads in %s mode"))
    return LINE_LAUNCH_INT;
  if (starts_with(format, "Launching kernel %s with %lu blocks and %d threads in %s mode"))
    return LINE_LAUNCH_LONG;
  if (starts_with(format, "Launching kernel %s with [%u,%u,%u] blocks and [%u,%u,%u] threads in %s mode"))
    return LINE_LAUNCH_3D;
  const char *rest = strstr(format, " device %d info: ");
  if (!rest || strchr(format, '%') < rest || rest[strlen(" device %d info: ")])
    return LINE_OTHER;
  return strstr(format, "omptarget") ? LINE_CORE_PREFIX : LINE_PLUGIN_PREFIX;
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
  } modes[] = {{"BARE", 0},         {"Generic", 1},      {"SPMD", 2},               {"Generic-SPMD", 3},
               {"SPMD-Generic", 3}, {"SPMD-No-Loop", 6}, {"SPMD-Big-Jump-Loop", 7}, {"XTeam-Reductions", 8}};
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

/* Returns whether a body is to be printed, and then has printed its prefix. */
static bool admit_body(FILE *stream, enum line body) {
  bool of_launches = prefix.line == LINE_PLUGIN_PREFIX || (prefix.line == LINE_CORE_PREFIX && body >= LINE_LAUNCH_INT);
  bool admitted = !of_launches || info_flags() & INFO_LAUNCHES;
  if (admitted && prefix.line != LINE_OTHER)
    fprintf(stream, prefix.format, prefix.device);
  prefix.line = LINE_OTHER;
  return admitted;
}

EVERY_LAUNCH static int print(FILE *stream, const char *format, va_list arguments) {
  enum line line = line_of(format);
  if (line == LINE_PLUGIN_PREFIX || line == LINE_CORE_PREFIX) {
    prefix = (__typeof__(prefix)){line, format, va_arg(arguments, int)};
    return 0;
  }
  int printed = 0;
  if (admit_body(stream, line)) {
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

/* Compilers turn a body that has no arguments, or is one string, into these calls. */
static size_t write_body(const void *bytes, size_t size, size_t count, FILE *stream) {
  return admit_body(stream, LINE_OTHER) ? fwrite(bytes, size, count, stream) : count;
}

static int put_body(const char *text, FILE *stream) {
  return admit_body(stream, LINE_OTHER) ? fputs(text, stream) : 0;
}

static void *replacement(const char *name) {
  if (strcmp(name, "fwrite") == 0)
    return write_body;
  if (strcmp(name, "fputs") == 0)
    return put_body;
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
  got_replace("libomptarget", replacement);
  /* With LIBOMPTARGET_DEBUG the lines take another way out. */
  if (replaced_any && !getenv("LIBOMPTARGET_DEBUG"))
    set_info_flag = loader_find(RUNTIME_LLVM, "__tgt_set_info_flag");
  if (set_info_flag)
    set_info_flag(info_flags() | INFO_LAUNCHES);
  return set_info_flag != NULL;
}

EXPORT void __tgt_set_info_flag(uint32_t flags) {
  ORIGINAL(RUNTIME_LLVM, __tgt_set_info_flag);
  info_flags_set(flags);
  original(set_info_flag ? flags | INFO_LAUNCHES : flags);
}
