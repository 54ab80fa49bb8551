package org.offscope.trace.log.parser;

import org.offscope.trace.log.token.LineRole;

/**
 * Counts operations that look alike and that several kinds of line may tell of. The n-th mention by one kind is the
 * same operation as the n-th by another, whichever comes first and however far apart buffering has put them.
 */
final class MentionCounter {
    /** No other kind of line has mentioned the operation; {@link #add} its event. */
    static final int NEW = -1;

    /** It was mentioned before, but too long ago for its event to be known. */
    static final int FORGOTTEN = -2;

    private final int[] mentions = new int[LineRole.COUNT];
    private final int[] recent;
    private int count;

    MentionCounter(int remembered) {
        recent = new int[remembered];
    }

    /** Counts a mention and returns the event of the operation, {@link #NEW} or {@link #FORGOTTEN}. */
    int mention(LineRole lineRole) {
        int index = mentions[lineRole.ordinal()]++;
        if (index >= count) {
            return NEW;
        }
        return count - index <= recent.length ? recent[index % recent.length] : FORGOTTEN;
    }

    void add(int event) {
        recent[count++ % recent.length] = event;
    }
}
