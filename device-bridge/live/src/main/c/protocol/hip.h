/* What the stand-in HIP runtime tells the agent, which exports one of these as offscope_hip. */
#pragma once

#include "common/records.h"
#include "protocol/hsa.h"

#include <stdbool.h>

struct hip_recorder {
  void (*add_image)(const void *bundle, size_t bytes);
  void (*add_kernel)(const void *key, const char *symbol);
  /* Each returns whether its end must follow. */
  bool (*begin_launch)(const void *key, const struct dispatch_packet *packet, size_t kernarg_bytes);
  bool (*begin_operation)(const struct operation *operation);
  void (*end_launch)(void);
  void (*end_operation)(const void *allocated, bool queued);
};
