package org.offscope.virtual.check;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.offscope.virtual.exec.Frame;

/** Which bytes of a wave's local memory have no values, and which words hold bad ones. */
final class LocalShadow {
    /** By byte, the lanes for which nothing has been written there. */
    private long[] unwritten = new long[256];

    /** By word of four bytes. */
    private final Map<Integer, Taint> taints = new HashMap<>();

    void clear() {
        taints.clear();
    }

    /** A new frame has no values in the compiler's part, and the rest of it counts as having them. */
    void open(long lanes, Frame frame) {
        if (unwritten.length < frame.localTop()) {
            unwritten = Arrays.copyOf(unwritten, 2 * frame.localTop());
        }
        int start = frame.localBase() + frame.code.unset().start();
        int end = frame.localBase() + frame.code.unset().end();
        for (int at = frame.localBase(); at < frame.localTop(); at++) {
            unwritten[at] = at >= start && at < end ? unwritten[at] | lanes : unwritten[at] & ~lanes;
        }
        if (!taints.isEmpty()) {
            for (int word = frame.localBase() / 4; word < frame.localTop() / 4; word++) {
                taints.computeIfPresent(word, (_, before) -> Taint.within(before, ~lanes));
            }
        }
    }

    boolean covers(long offset, int bytes) {
        return offset >= 0 && offset <= unwritten.length - bytes;
    }

    /** The lanes that have written none of these bytes. */
    long unwritten(int offset, int bytes) {
        long lanes = unwritten[offset];
        for (int at = offset + 1; lanes != 0 && at < offset + bytes; at++) {
            lanes &= unwritten[at];
        }
        return lanes;
    }

    /** Of 8 bytes, both halves must be bad. The other may be the member beside some padding. */
    @Nullable
    Taint taintAt(int offset, int bytes) {
        Taint low = taints.isEmpty() ? null : taints.get(offset / 4);
        return low == null || bytes < Long.BYTES ? low : Taint.within(low, Taint.lanesOf(taints.get(offset / 4 + 1)));
    }

    /** A bad value of one or two bytes makes them unwritten, so that its neighbours in the word stay sound. */
    void write(long lanes, int offset, int bytes, @Nullable Taint taint) {
        long blank =
                bytes < Integer.BYTES && taint != null && taint.origin().issue().kind() == Issue.Kind.UNINITIALIZED
                        ? taint.lanes() & lanes
                        : 0;
        for (int at = offset; at < offset + bytes; at++) {
            unwritten[at] = (unwritten[at] & ~lanes) | blank;
        }
        for (int word = offset / 4; (taint != null || !taints.isEmpty()) && word <= (offset + bytes - 1) / 4; word++) {
            taints.compute(word, (_, before) -> Taint.replace(before, lanes, bytes < Integer.BYTES ? null : taint));
        }
    }
}
