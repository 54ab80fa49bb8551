/** Internal: PTX as it is written: its text and line tables out of a cubin, and its syntax. */
@NullMarked
package org.offscope.virtual.ptx;

import org.jspecify.annotations.NullMarked;
