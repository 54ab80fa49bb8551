/** Internal, shared with other modules: where the time of a run went, by kernel, variable, line and rank. */
@NullMarked
package org.offscope.trace.timing;

import org.jspecify.annotations.NullMarked;
