/* Records a HIP program on the virtual device. A real HIP runtime is not followed. */
#include "protocol/hip.h"

#include "device/holds.h"
#include "events/events.h"
#include "events/start.h"

static void add_image(const void *bundle, size_t bytes) {
  if (!agent_has_virtual_device() || !start_recording())
    return;
  agent_process();
  record_image(loader_owner_of(bundle), bundle, bytes);
  agent.layer = LAYER_HIP;
  agent.followed_images++;
  holds_before_load();
}

static void add_kernel(const void *key, const char *symbol) {
  if (agent.layer == LAYER_HIP)
    registry_add_kernel(key, symbol);
}

static bool begin_launch(const void *key, const struct dispatch_packet *packet, size_t kernarg_bytes) {
  bool began = agent.layer == LAYER_HIP && launch_begin(&(struct submission){.deferred = registry_kernel(key)});
  if (began) {
    launch_packet(packet, kernarg_bytes);
    launch_dispatch(NULL);
  }
  return began;
}

static bool begin_operation(const struct operation *operation) {
  bool is_recorded = agent.layer == LAYER_HIP && thread_is_recorded();
  if (is_recorded)
    operation_begin(operation);
  return is_recorded;
}

EXPORT const struct hip_recorder offscope_hip = {add_image, add_kernel, begin_launch, begin_operation, launch_end, operation_end};
