package org.offscope.trace.memory;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The buffers of one rank that share an expression: one, unless it was mapped at several addresses or sizes.
 *
 * @param name null for those that have none
 * @param buffers the first {@link #LISTED} of them, in order of appearance
 */
public record Variable(@Nullable String name, int rank, List<Buffer> buffers, int bufferCount) {
    /** How many buffers of one variable are kept. */
    public static final int LISTED = 200;

    public Variable {
        buffers = List.copyOf(buffers);
    }
}
