package org.offscope.virtual.check;

import org.jspecify.annotations.Nullable;
import org.offscope.virtual.exec.Code;

/**
 * The lanes of a register or of a word of local memory whose values come from a bad read.
 *
 * @param computed those that are no longer a mere copy
 */
record Taint(long lanes, long computed, Origin origin) {
    /** A read of bytes that nobody wrote, or that the host has changed. It is told of for the first lane that made it. */
    record Origin(Issue issue, Code code, int index) {}

    static long lanesOf(@Nullable Taint taint) {
        return taint == null ? 0 : taint.lanes;
    }

    static @Nullable Taint within(@Nullable Taint taint, long lanes) {
        return (lanesOf(taint) & lanes) == 0 || taint == null
                ? null
                : (taint.lanes & ~lanes) == 0
                        ? taint
                        : new Taint(taint.lanes & lanes, taint.computed & lanes, taint.origin);
    }

    static @Nullable Taint either(@Nullable Taint one, @Nullable Taint other) {
        return one == null
                ? other
                : other == null ? one : new Taint(one.lanes | other.lanes, one.computed | other.computed, one.origin);
    }

    /** What a place holds once some lanes have written to it. */
    static @Nullable Taint replace(@Nullable Taint before, long lanes, @Nullable Taint written) {
        return either(within(written, lanes), within(before, ~lanes));
    }

    static @Nullable Taint compute(@Nullable Taint taint) {
        return taint == null ? null : new Taint(taint.lanes, taint.lanes, taint.origin);
    }
}
