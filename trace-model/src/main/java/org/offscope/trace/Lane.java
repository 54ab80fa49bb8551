package org.offscope.trace;

import java.util.StringJoiner;

/** Who did something. Each part is {@link #UNKNOWN} where the source does not tell. */
public record Lane(int rank, int device, int thread) {
    /** In place of a number that the source does not tell. */
    public static final int UNKNOWN = -1;

    /** Such as {@code rank 1, device 0}; empty if nothing is known. */
    public String describe() {
        StringJoiner parts = new StringJoiner(", ");
        if (rank != UNKNOWN) {
            parts.add("rank " + rank);
        }
        if (device != UNKNOWN) {
            parts.add("device " + device);
        }
        if (thread != UNKNOWN) {
            parts.add("thread " + thread);
        }
        return parts.toString();
    }
}
