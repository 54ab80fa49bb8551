/* --contents: around each construct, hashes what it copies and looks for changes that one side never gets.
 *
 * It works from the map clauses and asks the runtime what is present, so it needs neither OMPT nor a plugin's calls.
 * Every function does nothing unless CONTENTS_VARIABLE is set. */
#pragma once

#include "recording/thread.h"

void contents_start(void);

/* More libraries may have been loaded. */
void contents_follow_libraries(void);

/* After region_begin, and before the runtime sees the construct. `mappers` may be null. */
void contents_enter(struct region *region, const struct site_description *site, const struct item *items,
                    void *const *mappers);

/* The launch of this thread's region has returned. */
RARE void contents_after_launch(struct watch *watch);

/* The runtime is about to free device memory. */
void contents_before_release(void);

/* Only for a region that has a watch. */
RARE void contents_leave(struct region *region, bool fell_back);

/* A "declare target" variable, before the program has changed it. */
void contents_add_global(const void *host, size_t bytes);

/* A library is going away, and the runtime may go with it. */
void contents_forget(void);

void contents_after_fork(void);
