package org.offscope.trace.memory;

import org.jspecify.annotations.Nullable;
import org.offscope.trace.EventKind;
import org.offscope.trace.LaneSource;

/** What one process's source has shown so far. A missing line means something only if its kind is printed at all. */
final class SourceCoverage {
    private static final int DOUBT_LASTS_REGIONS = 16;

    /** As {@link EventKind#mask} gives them. */
    private long kinds;

    /** While above 0, threads lately shared one lane, so a line may belong to another construct than the last. */
    private int doubtfulRegions;

    /** The thread behind the latest event; null in a log. */
    @Nullable
    LaneSource source;

    void add(EventKind kind) {
        kinds |= 1L << kind.ordinal();
    }

    void addAll(SourceCoverage other) {
        kinds |= other.kinds;
        source = other.source;
        doubtfulRegions = Math.max(doubtfulRegions, other.doubtfulRegions);
    }

    boolean has(EventKind kind) {
        return kind.isIn(kinds);
    }

    /** A construct begins; {@code interrupts} says whether the last of its lane had not reached its kernel. */
    void beginRegion(boolean interrupts) {
        doubtfulRegions = interrupts && has(EventKind.LAUNCH) ? DOUBT_LASTS_REGIONS : Math.max(0, doubtfulRegions - 1);
    }

    /** Whether a real device gets several variables in one allocation and one copy, so that clauses must tell them apart. */
    boolean mergesVariables() {
        return source != null && source.mergesVariables() && has(EventKind.ALLOCATE);
    }

    boolean threadsInterleave() {
        return doubtfulRegions > 0;
    }

    boolean tellsCopies() {
        return has(EventKind.COPY_TO_DEVICE) || has(EventKind.COPY_FROM_DEVICE);
    }
}
