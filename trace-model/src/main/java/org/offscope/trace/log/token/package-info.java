/** Internal: what one line of a log says, and the tools that a dialect reads it with. */
@NullMarked
package org.offscope.trace.log.token;

import org.jspecify.annotations.NullMarked;
