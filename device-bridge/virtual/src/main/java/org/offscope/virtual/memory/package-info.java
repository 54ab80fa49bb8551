/** Internal: the device's one address space, whose bytes lie off the heap. It knows no instruction set. */
@NullMarked
package org.offscope.virtual.memory;

import org.jspecify.annotations.NullMarked;
