/** Internal: runs a grid, a wave of lanes at a time. It knows no instruction set: a front end gives it {@link Code}.
 *
 * <p>The outcome is defined by a simple order, however the work is spread over cores, sliced or stepped. Blocks run one
 * after another. The waves of a block take turns, and a turn ends with an instruction whose effect others can see. */
@NullMarked
package org.offscope.virtual.exec;

import org.jspecify.annotations.NullMarked;
