/* Records when LLVM's nowait constructs are reached and waited for. The entry points see them only once they run. */
#pragma once

/* Redirects the calls of the objects that are loaded now. */
void tasks_follow(void);

void tasks_after_fork(void);
