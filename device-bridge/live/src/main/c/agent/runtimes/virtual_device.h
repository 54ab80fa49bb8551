/* What the agent does for the stand-in driver of the virtual device. */
#pragma once

#include "runtimes/llvm.h"

/* Shows the images to the stand-in driver, before the runtime reads them. */
void virtual_device_prepare(const struct llvm_descriptor *descriptor);
