/* Names for GCC, which passes none to its runtime: a mapped address may lie in a variable that has a symbol. */
#pragma once

#include <stdint.h>

/* Looks from now on at the variables of the executable or library that holds this code. */
void variables_add_object(const void *code);

/* Records the variable that holds an address, unless there is none or it is known. Quick for the heap and the stack. */
void variables_notice(uintptr_t address);

/* A library is going away. */
void variables_forget(void);
