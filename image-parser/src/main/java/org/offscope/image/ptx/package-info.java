/** Internal, shared with other modules: the syntax of PTX, and its text and lines out of a cubin. */
@NullMarked
package org.offscope.image.ptx;

import org.jspecify.annotations.NullMarked;
