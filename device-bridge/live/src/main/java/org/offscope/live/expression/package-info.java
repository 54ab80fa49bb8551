/** Internal, shared with other modules: the debugger's expressions, in the syntax of C and of Fortran. They know no device; a {@link Scope} gives them names and memory. */
@NullMarked
package org.offscope.live.expression;

import org.jspecify.annotations.NullMarked;
