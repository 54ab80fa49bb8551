/* The second layer on LLVM 13 to 18 and GCC: wrappers around the functions that a runtime fetches from its plugins. */
#pragma once

/* Returns what the runtime should get for a plugin's function: a wrapper, or the function itself. `plugin` is the
 * handle that it came from, or null. */
void *plugins_wrap(void *plugin, const char *name, void *function);
