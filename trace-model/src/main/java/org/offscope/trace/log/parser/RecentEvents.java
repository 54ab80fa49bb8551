package org.offscope.trace.log.parser;

import org.offscope.trace.Events;
import org.offscope.trace.log.token.Line;

/**
 * The event that each {@link Line#shared() shared} line made last. It is kept apart from the lines, which the
 * tokenizers' cores read, so that the parser never writes to memory that those have cached.
 */
final class RecentEvents {
    private static final int SLOTS = 1 << 12;

    /** A line's key in the upper half and its event in the lower. */
    private final long[] slots = new long[SLOTS];

    /** An event that holds what the line says and nothing else, or {@link Events#NONE}. */
    int of(Line line) {
        long slot = slots[line.key() & (SLOTS - 1)];
        boolean known = line.key() != Line.NO_KEY && (int) (slot >>> Integer.SIZE) == line.key();
        return known ? (int) slot : Events.NONE;
    }

    void remember(Line line, int event) {
        if (line.key() != Line.NO_KEY) {
            slots[line.key() & (SLOTS - 1)] = (long) line.key() << Integer.SIZE | event;
        }
    }
}
