#include "device/choice.h"

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A kernel's `choices` has a bit for each place that means it, and these. */
#define MOST_PLACES 30
#define MATCHED (1u << 30)
#define GIVEN_UP (1u << 31)

static struct {
  _Atomic bool is_read;
  const char *text;
  bool has_fault;
  int count;
  struct place {
    const char *name; /* A function, or with a line also a file. Null for all. */
    int64_t line, launch;
  } places[MOST_PLACES];
} chosen;

/* Cuts a number and what leads up to it off the end of a text. Returns 0 if they are not there. */
static int64_t cut_number(char *text, const char *lead) {
  size_t end = strlen(text), digits = end, length = strlen(lead);
  while (digits > 0 && isdigit((unsigned char)text[digits - 1]))
    digits--;
  if (digits == end || digits < length || strncmp(text + digits - length, lead, length) != 0)
    return 0;
  text[digits - length] = '\0';
  return parse_decimal(&(const char *){text + digits});
}

static void read_variable(void) {
  const char *text = getenv(CAPTURE_CHOICE_VARIABLE);
  char *rest = text && *text && !agent_has_virtual_device() ? strdup(text) : NULL;
  chosen.text = rest ? text : NULL;
  for (char *each; (each = strsep(&rest, ";")) && chosen.count < MOST_PLACES;) {
    if (strcmp(each, "fault") == 0) {
      chosen.has_fault = true;
    } else if (*each && strcmp(each, CAPTURE_NONE) != 0) {
      int64_t launch = cut_number(each, " launch "), line = cut_number(each, ":");
      chosen.places[chosen.count++] = (struct place){strcmp(each, "all") == 0 ? NULL : each, line, launch};
    }
  }
  chosen.is_read = true;
}

bool choice_is_made(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!chosen.is_read)
    pthread_once(&once, read_variable);
  return chosen.text;
}

bool choice_has_fault(void) {
  return choice_is_made() && chosen.has_fault;
}

const char *choice_of_launches(void) {
  return choice_is_made() && chosen.count > 0 ? chosen.text : NULL;
}

/* Whether `end` is all of a path or a qualified name, or its last parts. */
static bool ends_with(const char *whole, const char *end) {
  size_t spare = strlen(whole) - strlen(end);
  return strlen(whole) >= strlen(end) && strcmp(whole + spare, end) == 0 && (spare == 0 || strchr("/:", whole[spare - 1]));
}

/* A symbol has its function's name plain or mangled. LLVM adds a prefix and the line, GCC a suffix, and Fortran more. */
static bool names_function(const char *symbol, const char *function) {
  const char *name = strrchr(function, ':') ? strrchr(function, ':') + 1 : function;
  char plain[512], mangled[256];
  const char *start = symbol;
  for (int i = 0; i < 6 && start && starts_with(symbol, "__omp_offloading_"); i++)
    start = strchr(start, '_') ? strchr(start, '_') + 1 : NULL;
  snprintf(plain, sizeof plain, "%s", strstr(symbol, "_MOD_") ? strstr(symbol, "_MOD_") + strlen("_MOD_") : start ?: symbol);
  cut_number(plain, "_l");
  plain[strcspn(plain, "$.")] = '\0';
  snprintf(mangled, sizeof mangled, "%zu%s", strlen(name), name);
  return strcmp(symbol, function) == 0 || (starts_with(plain, "_Z")   ? strstr(plain, mangled) != NULL
                                           : starts_with(plain, "_Q") ? strcmp(strrchr(plain, 'P') ? strrchr(plain, 'P') + 1 : "", name) == 0
                                                                      : strcmp(plain, name) == 0 || (starts_with(plain, name) && strcmp(plain + strlen(name), "_") == 0));
}

static bool is_at(const struct place *place, const char *symbol, const char *location) {
  char text[PATH_MAX], *rest = text;
  snprintf(text, sizeof text, "%s", symbol);
  int64_t line = cut_number(text, "_l");
  snprintf(text, sizeof text, "%s", location ?: ";unknown");
  strsep(&rest, ";");
  const char *file = strsep(&rest, ";") ?: "unknown", *function = strsep(&rest, ";") ?: "", *stated = rest ?: "";
  bool in_function = ends_with(function, place->name) || names_function(symbol, place->name);
  if (!place->line)
    return in_function;
  const char *wanted = starts_with(place->name, "./") ? place->name + 2 : place->name;
  return (place->line == line || place->line == parse_decimal(&stated)) &&
         (in_function || ends_with(file, wanted) || ends_with(wanted, file) || strcmp(file, "unknown") == 0);
}

enum wish choice_of(const char *symbol) {
  struct kernel *kernel = self.launch.kernel;
  if (!kernel->choices) {
    const struct site *site = self.region ? self.region->site : NULL;
    uint32_t bits = MATCHED;
    for (int i = 0; i < chosen.count; i++)
      bits |= (uint32_t)(!chosen.places[i].name || is_at(&chosen.places[i], symbol, site ? site->location : NULL)) << i;
    kernel->choices |= bits;
  }
  if (kernel->choices & GIVEN_UP)
    return WISH_NONE;
  for (int i = 0; i < chosen.count; i++)
    if (kernel->choices >> i & 1 && (!chosen.places[i].launch || (uint64_t)chosen.places[i].launch == self.launch.number))
      return WISH_ALWAYS;
  return chosen.has_fault ? WISH_IF_FAULT : WISH_NONE;
}

void choice_give_up(struct kernel *kernel) {
  kernel->choices |= GIVEN_UP;
}
