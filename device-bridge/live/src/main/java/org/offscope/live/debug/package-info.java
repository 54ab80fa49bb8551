/** Internal, shared with other modules: what a held target shows of its variables and calls, for the commands and the window alike. */
@NullMarked
package org.offscope.live.debug;

import org.jspecify.annotations.NullMarked;
