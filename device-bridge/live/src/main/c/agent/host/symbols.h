/* Names addresses from the symbol table in the file of a loaded executable or library. */
#pragma once

#include <stdint.h>

#define SYMBOL_BYTES 2048

struct symbol {
  uintptr_t start, end;
  char name[SYMBOL_BYTES];
};

/* The function or variable that holds an address. If there is none, the name is empty and the range is the gap. */
void symbols_find(const void *address, struct symbol *found);

/* The name of what starts at an address. Without one it is the object's name and an offset. */
void symbols_name(const void *address, char name[SYMBOL_BYTES]);
