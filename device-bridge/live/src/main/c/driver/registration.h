/* The driver is preloaded, and sees what a program registers with LLVM's runtime before that runtime does. */
#pragma once

/* The compute capability of the program's images, such as 80, which the device then has. */
int registration_capability(void);

/* Where the device is to be an AMD one, its name with the features of the program's images, such as gfx90a:xnack+. Otherwise null. */
const char *registration_amd_isa(void);
