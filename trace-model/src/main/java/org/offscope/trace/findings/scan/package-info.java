/** Internal: the one pass over a trace that every rule listens to, and what rules write their findings with. */
@NullMarked
package org.offscope.trace.findings.scan;

import org.jspecify.annotations.NullMarked;
