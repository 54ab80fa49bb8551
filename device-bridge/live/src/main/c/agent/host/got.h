/* Redirects the calls that loaded objects make to a function of another object. */
#pragma once

/* Returns the function to call in place of the one with a name, or null to leave it. */
typedef void *got_replacement(const char *name);

/* Rewrites the global offset tables of the objects whose file name starts with a prefix, never the agent's own. */
void got_replace(const char *file_prefix, got_replacement *replacement);

/* A driver's function that the agent stands in front of. A table of them ends with a null name. */
struct wrapped {
  const char *name;
  void *wrapper;
  void **real;
};

/* The entry of a name, or else the last. */
const struct wrapped *wrapped_named(const struct wrapped *table, const char *name);

/* Notes the real function of a name, and returns what to call in its place. That of a second library is left alone. */
void *wrapped_adopt(const struct wrapped *table, const char *name, void *function);

/* The wrapper of a name, once its real function is known; otherwise null. */
void *wrapped_replacement(const struct wrapped *table, const char *name);
