/** Internal: the front end for AMD's gfx90a and gfx942. It loads a code object, and makes an operation of each instruction. */
@NullMarked
package org.offscope.virtual.gfx9;

import org.jspecify.annotations.NullMarked;
