/** Internal: the tokens of one process to events, whatever their dialect. */
@NullMarked
package org.offscope.trace.log.parser;

import org.jspecify.annotations.NullMarked;
