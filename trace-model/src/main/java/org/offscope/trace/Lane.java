package org.offscope.trace;

/** Who did something. Each part is {@link #UNKNOWN} where the source does not tell. */
public record Lane(int rank, int device, int thread) {
    /** In place of a number that the source does not tell. */
    public static final int UNKNOWN = -1;
}
