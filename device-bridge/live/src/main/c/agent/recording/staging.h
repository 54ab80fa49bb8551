/* Holds one capture in a scratch file until it is whole and wanted, so that the recording gets all of it or nothing. */
#pragma once

#include "common/records.h"

/* Takes the file for a capture, and forgets what it had. False if this thread has it already. staging_end must follow. */
bool staging_begin(uint32_t id);

/* These two return 0 or an errno, which is EDQUOT past `limit` bytes of this process's captures. */
int staging_add(uint64_t limit, enum capture_part part, uint64_t first, uint64_t second, const void *bytes, size_t size);
int staging_commit(void);

/* With `for_fault`, what was added stays until the next capture begins. */
void staging_end(bool for_fault);

/* The program or its device has failed, so what has stayed goes into the recording. A signal handler may call it. */
void staging_after_fault(void);

void staging_after_fork(void);
