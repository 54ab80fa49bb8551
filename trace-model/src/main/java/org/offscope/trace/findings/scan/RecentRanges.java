package org.offscope.trace.findings.scan;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.offscope.trace.memory.Buffer;

/**
 * A number for each range of memory that was seen lately. The oldest are forgotten, so that a run with ever new addresses
 * takes bounded memory. It holds no objects, since each would outlive a garbage collection and be copied.
 */
public final class RecentRanges {
    /** What {@link #get} gives for a range that is new or forgotten. */
    public static final long UNKNOWN = -1;

    /** At least this many ranges are remembered, and at most twice as many. */
    static final int REMEMBERED = 1 << 16;

    private static final int FIRST_LENGTH = 256;
    private static final long HASH_FACTOR = 0x9E3779B97F4A7C15L;

    /** Pairs of a key and its value, at most half of them taken, found by linear probing. Key 0 marks a free one. */
    private long[] newer = new long[FIRST_LENGTH];

    private long[] older = new long[2];
    private int size;

    /** A 64-bit fingerprint of a range on a device, and of what else tells it from others. */
    public static long keyOf(Buffer range, int device, @Nullable Object mark) {
        long key = mix(mix(0, range.hostAddress()), range.bytes());
        return mix(mix(mix(key, range.rank()), device), Objects.hashCode(mark)) | 1;
    }

    private static long mix(long hash, long value) {
        long product = (hash ^ value) * HASH_FACTOR;
        return product ^ product >>> Integer.SIZE;
    }

    public long get(long key) {
        int at = find(newer, key);
        if (newer[at] != 0) {
            return newer[at + 1];
        }
        at = find(older, key);
        return older[at] != 0 ? older[at + 1] : UNKNOWN;
    }

    public void put(long key, long value) {
        if (4 * size == newer.length) {
            makeRoom();
        }
        int at = find(newer, key);
        size += newer[at] == 0 ? 1 : 0;
        newer[at] = key;
        newer[at + 1] = value;
    }

    private void makeRoom() {
        long[] full = newer;
        newer = new long[size == REMEMBERED ? full.length : 2 * full.length];
        older = size == REMEMBERED ? full : older;
        size = 0;
        for (int at = 0; at < full.length && newer.length > full.length; at += 2) {
            if (full[at] != 0) {
                put(full[at], full[at + 1]);
            }
        }
    }

    private static int find(long[] pairs, long key) {
        int mask = pairs.length - 2;
        int at = (int) key & mask;
        while (pairs[at] != key && pairs[at] != 0) {
            at = (at + 2) & mask;
        }
        return at;
    }
}
