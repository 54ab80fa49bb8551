/** Internal: the front end for PTX. It links an image and decodes its functions into operations on waves of 32 lanes.
 *
 * <p>A register is an array with a value for each lane, and its bits above the type are undefined. A predicate is an array of
 * one mask. */
@NullMarked
package org.offscope.virtual.ptx;

import org.jspecify.annotations.NullMarked;
