/* The bits of LIBOMPTARGET_INFO, as the user has set them. */
#pragma once

#include <stdint.h>

enum { INFO_LAUNCHES = 0x10, INFO_COPIES = 0x20 };

/* From the environment, or from the program's latest call of __tgt_set_info_flag. */
uint32_t info_flags(void);

void info_flags_set(uint32_t flags);
