/** Shared with the device bridge alone: 64-bit little-endian ELF, as far as device images and their host files need it. */
@NullMarked
package org.offscope.image.elf;

import org.jspecify.annotations.NullMarked;
