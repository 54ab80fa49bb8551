/* Saves a launch of a real GPU in the recording, with all that the virtual device needs to run it again. */
#pragma once

#include "device/modules.h"
#include "device/reach.h"

enum progress { PROGRESS_DONE, PROGRESS_BUSY, PROGRESS_FAILED };

struct dispatch;

/* What differs between the vendors. */
struct driver {
  /* Fills in what follows `symbol`. Returns null, or why the launch cannot be captured. */
  const char *(*describe)(struct dispatch *dispatch);
  /* Of the work that was queued before the launch or, with `own`, of the launch. */
  enum progress (*poll)(const struct dispatch *dispatch, bool own);
  /* Where a variable of the module lies, or 0. It may correct the size. */
  uint64_t (*find)(const struct dispatch *dispatch, struct variable *variable);
  bool (*read)(void *to, uint64_t from, size_t bytes);
};

/* A launch as the driver gets it. Each vendor's own structure begins with one. */
struct dispatch {
  const struct driver *driver;
  const char *symbol;
  struct module *module;
  uint64_t base; /* Where an AMD image was loaded. */
  struct {
    uint32_t grid[3], block[3], shared_bytes;
  } shape;
  uint64_t stack_bytes, heap_bytes;
  const void *arguments;
  size_t argument_bytes;

  /* The rest is this file's, and starts as zeros. */
  uint32_t id;
  bool is_saved;
  struct reach reach;
};

/* Around the call that hands it to the device. They do nothing for a launch that is not chosen. */
void capture_before(struct dispatch *dispatch);
void capture_after(struct dispatch *dispatch);

/* Captures the launch that this thread is held at, or writes why not. */
RARE void capture_on_request(char *reason, size_t room);

/* Says so if nothing matched the choice. */
void capture_at_exit(void);
