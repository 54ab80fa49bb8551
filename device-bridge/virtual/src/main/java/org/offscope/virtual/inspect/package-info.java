/** Internal, shared with other modules: a running kernel in the terms of its source, by the DWARF of its image. */
@NullMarked
package org.offscope.virtual.inspect;

import org.jspecify.annotations.NullMarked;
