/** Internal, shared with other modules: DWARF, of device images and of host programs. */
@NullMarked
package org.offscope.image.dwarf;

import org.jspecify.annotations.NullMarked;
