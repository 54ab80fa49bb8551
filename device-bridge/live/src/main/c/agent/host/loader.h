/* Finds the functions that the agent stands in front of, and the objects that addresses belong to. */
#pragma once

#include "common/system.h"

#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>

enum runtime { RUNTIME_LLVM, RUNTIME_GCC };

/* A sanitizer that is starting up calls dlsym and sigaction, and cannot check them or serve string functions yet. */
#define BEFORE_SANITIZERS __attribute__((no_sanitize("address", "undefined")))

typedef void *dlsym_function(void *, const char *);
typedef void *dlopen_function(const char *, int);

/* The system's functions, behind the agent's own of those names. */
dlsym_function *loader_dlsym(void);
dlopen_function *loader_dlopen(void);

/* The definition after the agent's in the search order, or null. */
void *loader_next(const char *name);

/* Declares `next` in a wrapper of one of the C library's functions. */
#define NEXT(function)                                                                                                 \
  static void *_Atomic cached;                                                                                         \
  if (!cached)                                                                                                         \
    cached = loader_next(#function);                                                                                   \
  __typeof__(function) *next = cached

/* The path of the loaded object whose file name starts with a prefix, and a symbol of it. Null if there is none. */
const char *loader_path_of(const char *prefix);
void *loader_find_in(const char *prefix, const char *name);

/* A function of an offload runtime itself, or null. It is found even in a library opened with RTLD_LOCAL. */
void *loader_find(enum runtime runtime, const char *name);

/* What a wrapped entry point forwards to. Ends the program as the loader would if there is none. */
RARE void *loader_original(enum runtime runtime, const char *name);

/* Declares `original` in a wrapper: the function of the same name and type behind it. */
#define ORIGINAL(runtime, function)                                                                                    \
  static void *_Atomic cached;                                                                                         \
  if (!cached)                                                                                                         \
    cached = loader_original(runtime, #function);                                                                      \
  __typeof__(function) *original = cached

/* The executable or library that holds an address. The executable's name is empty. */
bool loader_object_at(const void *address, struct dl_phdr_info *object);

bool starts_with(const char *text, const char *prefix);

/* A path without its folders. */
const char *base_name(const char *path);

/* The name for people of the object that holds an address. */
const char *loader_owner_of(const void *address);
