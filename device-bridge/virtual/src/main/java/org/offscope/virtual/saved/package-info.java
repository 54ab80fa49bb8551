/** Internal, shared with other modules: launches as bytes.
 *
 * <p>Version 2 is a series of big-endian frames for each loaded image. A frame has the version, its length, its number in the series
 * and the address of the image's code; then entries, each beginning with the ordinal of an {@link Entry}; then a CRC-32C. The
 * entries tell how memory differs from that of the launch before. Version 1 was one zlib stream for each launch. */
@NullMarked
package org.offscope.virtual.saved;

import org.jspecify.annotations.NullMarked;
