/* What kernels print. As on a GPU, it reaches the standard output when the program waits for them. */
#pragma once

#include <stddef.h>

/* Marks the calling thread as one that the program does not know of. */
void output_defer_in_this_thread(void);

void output_print(const char *text, size_t bytes);

void output_flush(void);
