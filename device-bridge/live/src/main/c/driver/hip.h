/* What the parts of the stand-in HIP runtime share. All its work is done within the call that asks for it. */
#pragma once

#include "driver/connection.h"
#include "protocol/hip.h"

/* Its other result codes are the CUDA driver's. */
enum { HIP_INVALID_CONFIGURATION = 9, HIP_INVALID_SYMBOL = 13, HIP_NO_BINARY = 209 };

/* Null without an agent. */
const struct hip_recorder *hip_recorder(void);

/* Keeps an error for hipGetLastError. */
int hip_result(int status);

EXPORT int hipGetSymbolAddress(uint64_t *address, const void *key);
