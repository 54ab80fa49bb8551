package org.offscope.trace;

/**
 * What {@code --contents} saw in one range of mapped memory.
 *
 * @param item the map item it was taken for, or {@link Events#NONE} if it was taken as the program ended
 * @param value for a copy, the hash of its bytes, which is 0 if they all are; otherwise how many bytes differ
 * @param offset of the first byte that differs
 */
public record Sample(Kind kind, int item, int rank, long hostAddress, long bytes, long value, long offset) {
    /** What was seen. */
    public enum Kind {
        /** Copied into a new mapping. */
        SENT,
        /** Copied over other bytes. */
        SENT_CHANGED,
        /** Copied over the same bytes. */
        SENT_UNCHANGED,
        RECEIVED,
        /** Copied back over the same bytes. */
        RECEIVED_UNCHANGED,
        /** A clause asked for a copy to the device and made none, although the host had newer bytes. */
        STALE,
        /** The device changed bytes that never came back. */
        LOST,
        /** The item reaches outside this range, which is a static variable if the value is 1, and otherwise a heap block. */
        OVERRUN
    }
}
